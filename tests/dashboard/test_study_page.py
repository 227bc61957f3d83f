import csv
import io
import xml.etree.ElementTree as ElementTree

import pytest

from earbench import Study
from earbench.cli.sources import pairs_in_manifest
from tests.dashboard.helpers import PAPER, address, write_table
from tests.study.helpers import systems

expect = pytest.importorskip("playwright.sync_api").expect


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_falling_measure_agrees_and_a_reversed_one_misleads(tab, demo, tmp_path):
    rows = [
        {
            "item": f"{level}-{take}",
            "condition": f"level {level}",
            "mos": 1 + 0.6 * level + 0.05 * take,
            "score:lsd": 9 - level - 0.1 * (take % 2),
            "score:stoi": 0.0031 - 0.00001 * level + 0.000001 * (take % 3),
        }
        for level in range(6)
        for take in range(4)
    ]
    demo.client.import_table("two measures", write_table(tmp_path / "table.csv", rows))
    tab.visit(address("studies", "two measures"))

    expect(tab.panel("Agree best").get_by_role("listitem")).to_have_text(
        ["lsd↓r 1.000 of 15 pairs wrong"]
    )
    expect(tab.panel("Mislead here")).to_contain_text("stoi prefers “level 0” to “level 5”")
    tab.panel("Mislead here").get_by_role("link", name="stoi").press("Enter")
    expect(tab.panel("Wrongly ranked")).to_contain_text("stoi reverses 15 of the 15 pairs")
    expect(tab.panel("Wrongly ranked")).to_contain_text("0.00305 vs 0.00310")

    lsd, _ = rows_in(tab.download(tab.panel("Agreement with"), "CSV"))
    assert (round(float(lsd["r"]), 2), lsd["reading"], lsd["better"]) == (1, "agrees", "lower")
    lsd, _ = rows_in(tab.download(tab.panel("Measures against"), "CSV"))
    expect(tab.panel("Measures against")).to_contain_text("\N{MINUS SIGN}1.00")
    assert round(float(lsd["score:stoi"]), 2) == -1


def test_choices_live_in_the_address_and_keep_the_focus(tab):
    tab.visit(address("studies", PAPER))
    tags = tab.page.get_by_role("combobox", name="Filter")
    tags.focus()
    tags.select_option("family=abe")
    pesq = tab.panel("Agreement with listeners").get_by_role("row", name="pesq_wb")
    expect(pesq).to_contain_text("0.82")
    expect(tags).to_be_focused()
    tab.page.get_by_role("radio", name="Items").press("ArrowRight")
    expect(tab.panel("Agreement with listeners")).to_contain_text("over 6 conditions")

    tab.page.reload()
    expect(tab.panel("Agreement with listeners")).to_contain_text("over 6 conditions")
    expect(tab.panel("Items").get_by_role("rowheader")).to_have_count(6)
    tab.page.get_by_role("button", name="family = abe").click()
    expect(tab.panel("Agreement with listeners")).to_contain_text("over 16 conditions")


def test_scale_and_panel_choose_the_ratings(tab, demo, tmp_path):
    rows = [
        {"condition": "a", "panel": "young", "mos": 2.1, "mos_sig": 3.1, "mos_bak": 4.1},
        {"condition": "a", "panel": "old", "mos": 2.7, "mos_sig": 3.7, "mos_bak": 4.7},
    ]
    demo.client.import_table("panels", write_table(tmp_path / "table.csv", rows))
    tab.visit(address("studies", "panels"))
    tab.page.get_by_role("combobox", name="Scale").select_option("sig")
    expect(tab.panel("Conditions")).to_contain_text("3.40")
    expect(tab.page.locator(".page-heading")).to_contain_text("SIG ratings")
    expect(tab.panel("Conditions")).to_contain_text("“Panel” chooses one")
    tab.page.get_by_role("combobox", name="Panel").select_option("old")
    expect(tab.panel("Conditions")).to_contain_text("3.70")
    assert tab.page.url.endswith("?panel=old&scale=sig")
    [rating] = rows_in(tab.download(tab.panel("Items"), "Chosen ratings as CSV"))
    assert rating["mos"] == "3.7"


def test_mushra_shows_medians_and_says_what_it_left_out(tab, demo, tmp_path):
    rows = [
        {"condition": condition, "listener": listener, "vote": vote - 4 * listener, "score:stoi": s}
        for condition, vote, s in (("reference", 100, 1.0), ("codec", 60, 0.8))
        for listener in range(5)
    ]
    demo.client.import_table("medians", write_table(tmp_path / "table.csv", rows))
    tab.visit(address("studies", "medians"))
    expect(tab.panel("Conditions").last).to_contain_text("52.0 (48.0 to 56.0)")
    expect(tab.panel("Conditions").last).to_contain_text("5 listeners.")
    expect(tab.panel("Agreement with listeners")).to_contain_text("(reference) are left out")
    expect(tab.panel("Wrongly ranked")).to_contain_text("The order was not checked")
    tab.page.get_by_label("Keep reference and anchors").check()
    expect(tab.panel("Wrongly ranked")).to_contain_text("stoi reverses none")


def test_a_conditions_two_means_and_intervals_are_explained(tab, demo, tmp_path):
    rows = [
        {"item": item, "condition": item[0], "listener": who, "vote": vote + who, "score:stoi": s}
        for item, vote, s in (("a1", 1, 0.5), ("a2", 3, ""), ("b1", 3, 0.8), ("b2", 2, 0.7))
        for who in range(3)
    ]
    demo.client.import_table("two means", write_table(tmp_path / "table.csv", rows), scale="acr")
    tab.visit(address("studies", "two means") + "?level=condition")
    expect(tab.panel("Scores against")).to_contain_text("have both a rating and stoi")
    table = tab.panel("Conditions").last
    expect(table).to_contain_text("P.1401's, which the scatter draws")
    _, point = rows_in(tab.download(tab.panel("Scores against"), "CSV"))
    expect(table.get_by_role("row", name="b 2")).to_contain_text(f"± {float(point['ci95']):.2f}")


def test_a_point_opens_its_item(tab):
    tab.visit(address("studies", PAPER) + "?colour=%3D")
    first = tab.panel("Scores against listeners").locator(".point").first
    first.hover(force=True)
    expect(tab.page.locator(".hovertext")).to_contain_text("NB MNRU 6 dB")
    first.click(force=True)
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("NB MNRU 6 dB")


def test_going_back_from_an_item_finds_the_same_place(tab):
    tab.visit(address("studies", PAPER))
    link = tab.panel("Items").get_by_role("link", name="WB MNRU 5 dB")
    link.click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("WB MNRU 5 dB")
    tab.page.go_back()
    expect(link).to_be_in_viewport()


def test_the_order_and_the_filter_come_back_from_an_item(user):
    user.visit(address("studies", PAPER) + "?where=family%3Dabe")
    items = '[aria-label="Scores of each item"]'
    user.click("pesq_wb", f"{items} button")
    user.wait_for(f"!!document.querySelector('{items} [aria-sort=descending]')")
    user.click("Measure", '[aria-label="Measures by agreement"] button')
    user.settle()
    before = user.value_of("location.hash"), user.texts("tbody th")
    assert "sort=-score%3Apesq_wb" in before[0]

    user.click("", f"{items} a")
    user.wait_for_text(".trail", PAPER)
    user.click(PAPER, ".trail a")
    user.wait_for_text("h1", PAPER)
    user.settle()
    assert (user.value_of("location.hash"), user.texts("tbody th")) == before


def test_typing_goes_on_through_a_search(tab):
    tab.visit(address("studies", PAPER))
    tab.page.get_by_role("searchbox").focus()
    for typed, count in (("mnru ", 10), ("WB 45", 1)):
        tab.page.keyboard.type(typed)
        expect(tab.panel("Items").get_by_role("rowheader")).to_have_count(count)
    assert len(rows_in(tab.download(tab.panel("Items"), "Chosen scores as CSV"))) == 1


def test_every_download_follows_the_filter_and_names_it(tab):
    tab.visit(address("studies", PAPER) + "?where=family%3Dabe&measure=polqa_swb")
    for title in ("Agreement with", "Scores against", "Summary", "Measures against"):
        assert "family=abe" in tab.download(tab.panel(title), "Markdown").decode()
    for title in ("Scores against", "Conditions"):
        rows = rows_in(tab.download(tab.panel(title).last, "CSV"))
        assert [row["filter"] for row in rows] == ["family=abe"] * 6
    with tab.page.expect_download() as started:
        assert len(rows_in(tab.download(tab.panel("Items"), "Chosen scores as CSV"))) == 6
    assert started.value.suggested_filename.endswith("-scores family=abe.csv")

    assert tab.download(tab.panel("Scores against"), "Figure as PNG").startswith(b"\x89PNG")
    drawing = ElementTree.fromstring(tab.download(tab.panel("Scores against"), "Figure as SVG"))
    for part in (PAPER, "polqa_swb", "family=abe"):
        assert part in "".join(drawing.itertext())


def test_a_large_studys_outlier_is_drawn_and_can_be_reached(tab, demo, tmp_path):
    rows = [
        {"item": at, "condition": at % 250, "mos": 1 + at % 5, "score:lsd": 9 - at % 5 + at % 3}
        for at in range(2100)
    ]
    rows[1234]["score:lsd"] = 20
    demo.client.import_table("large", write_table(tmp_path / "table.csv", rows))
    tab.visit(address("studies", "large"))
    expect(tab.panel("Scores against")).to_contain_text("2,000 of 2,100 are drawn: 1 outlier,")
    assert tab.page.evaluate(
        "document.querySelector('.drawing').data[0].customdata.includes('1234')"
    )
    expect(tab.panel("Conditions").last).to_contain_text("1\N{EN DASH}100 of 250")

    items = tab.panel("Items")
    items.get_by_role("button", name="Next").click()
    expect(items.get_by_role("rowheader").first).to_have_text("25")
    items.get_by_role("button", name="lsd").click()
    expect(items.get_by_role("rowheader").first).to_have_text("1234")

    tab.page.get_by_role("combobox", name="Filter").select_option(label="Type any condition…")
    tab.page.keyboard.type("249\n")
    expect(items).to_contain_text("8 of 2,100 are chosen")


def test_a_page_that_a_cut_left_empty_fills_by_itself_and_sees_an_import(tab, demo, tmp_path):
    def import_rating(mos):
        table = write_table(tmp_path / "table.csv", [{"item": "a", "mos": mos}])
        demo.client.import_table("renewed", table, scale="acr")

    import_rating(2.25)
    tab.expects_refusals = True
    tab.visit("#/nowhere")
    tab.page.context.set_offline(True)
    tab.visit(address("studies", "renewed"))
    expect(tab.page.get_by_role("alert")).to_contain_text("did not answer")
    tab.page.context.set_offline(False)
    expect(tab.panel("Items")).to_contain_text("2.25")
    import_rating(4.75)
    expect(tab.panel("Items")).to_contain_text("4.75")


def test_pesq_is_seen_to_mislead_on_neural_codecs_without_a_click(tab, demo, data_dir):
    pytest.importorskip("pesq")
    manifest = data_dir / "rated" / "neural-codecs-mushra" / "manifest.csv"
    measures = ["pesq_wb", "lsd", "cepstral_distance", "snr"]
    demo.client.wait(demo.client.submit("neural", pairs_in_manifest(manifest), measures=measures))
    demo.client.import_table("neural", manifest)
    tab.visit(address("studies", "neural"))

    misleading, agreeing = tab.panel("Mislead here"), tab.panel("Agree best")
    expect(misleading.get_by_role("listitem").first).to_contain_text("pesq_wb")
    expect(agreeing).to_contain_text("lsd")
    for card in (misleading, agreeing):
        expect(card).to_be_in_viewport(ratio=1)
    expect(tab.panel("Scores against").locator(".scatterlayer .point")).to_have_count(112)


def test_a_study_leads_with_its_systems_and_tests_them(tab, demo):
    demo.client.save_study(Study.from_frame(systems(old=0, new=0.5).drop(columns="mos"), "systems"))
    tab.visit(address("studies", "systems"))
    expect(tab.panel("Summary").get_by_role("img", name="Mean quality")).to_contain_text("new")
    tab.page.get_by_role("combobox", name="Test against").select_option("old")
    [change] = [
        r.change for r in demo.client.summary("systems", against="old").rows[:2] if r.paired
    ]
    row = tab.panel("Summary").get_by_role("row", name="quality")
    expect(row).to_contain_text(f"+{change:.2f}")
    tab.expects_refusals = True
    tab.page.get_by_role("combobox", name="Filter").select_option("condition=new")
    expect(row).to_have_count(0)
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_conditions_sort_across_their_pages(tab, demo, tmp_path):
    rows = [
        {"item": n, "condition": f"c{n}", "mos": 1 + n / 40, "score:lsd": n % 110 or ""}
        for n in range(120)
    ]
    demo.client.import_table("many", write_table(tmp_path / "table.csv", rows), scale="acr")
    tab.visit(address("studies", "many") + "?groups=100")
    table = tab.page.get_by_role("region", name="Means of each group")
    names = table.locator("tbody th")
    for heading, first in (("MOS", "c119"), ("Condition", "c0"), ("lsd", "c109")):
        table.get_by_role("button", name=heading).click()
        tab.settle()
        expect(names.first).to_have_text(first)
    by_name = demo.client.mos("many", sort="-name", offset=109, limit=2).groups
    assert [group.name for group in by_name] == ["c10", "c9"]
    assert demo.client.mos("many", sort="score:lsd").groups[-1].name == "c110", "it has no score"
