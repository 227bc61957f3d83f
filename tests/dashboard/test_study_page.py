import xml.etree.ElementTree as ElementTree

import pytest

from earbench import Study
from earbench.cli.sources import pairs_in_manifest
from tests.dashboard.helpers import PAPER, address, write_table
from tests.study.helpers import systems

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_falling_measure_agrees_and_a_reversed_one_misleads(tab, demo, tmp_path):
    rows = [
        {
            "item": f"{level}-{take}",
            "condition": f"level {level}",
            "mos": 1 + 0.6 * level + 0.05 * take,
            "score:lsd": 9 - level - 0.1 * (take % 2),
            "score:stoi": 0.9 - 0.1 * level + 0.01 * (take % 3),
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
    tab.page.get_by_role("combobox", name="Panel").select_option("old")
    expect(tab.panel("Conditions")).to_contain_text("3.70")
    assert tab.page.url.endswith("?panel=old&scale=sig")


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


def test_every_table_and_figure_can_be_downloaded(tab):
    tab.visit(address("studies", PAPER))
    tables = ("Agreement with", "Scores against", "Wrongly ranked", "Measures against")
    for title in tables:
        assert b"polqa_swb" in tab.download(tab.panel(title), "JSON")
    assert b"WB clean" in tab.download(tab.panel("Conditions").last, "CSV")
    assert b"WB clean" in tab.download(tab.panel("Items"), "All scores as CSV")
    assert tab.download(tab.panel("Scores against"), "Figure as PNG").startswith(b"\x89PNG")
    drawing = ElementTree.fromstring(tab.download(tab.panel("Measures against"), "Figure as SVG"))
    assert "pesq_wb" in "".join(drawing.itertext())


def test_a_large_study_sends_a_sample_and_a_page(tab, demo, tmp_path):
    rows = [
        {"item": at, "condition": at % 250, "mos": 1 + at % 5, "score:lsd": 9 - at % 5 + at % 3}
        for at in range(3000)
    ]
    demo.client.import_table("large", write_table(tmp_path / "table.csv", rows))
    tab.visit(address("studies", "large"))
    expect(tab.panel("Scores against")).to_contain_text("500 of 3,000 are drawn")
    expect(tab.panel("Conditions").last).to_contain_text("1\N{EN DASH}100 of 250")
    tab.panel("Items").get_by_role("button", name="Next").click()
    expect(tab.panel("Items").get_by_role("rowheader").first).to_have_text("25")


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
