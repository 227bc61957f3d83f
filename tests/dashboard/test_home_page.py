import base64
import os
import shutil
import subprocess
from dataclasses import replace

import pytest

from earbench.client import Client
from earbench.tables.pairs import match_folders
from tests.conditions.helpers import needs_ffmpeg
from tests.dashboard.helpers import LOSSY_ITEM, PAPER, SPEECH, address, write_table

expect = pytest.importorskip("playwright.sync_api").expect

DROP = """(zone, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of files) {
        const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name));
    }
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def drop(zone, files):
    zone.evaluate(DROP, [(name, base64.b64encode(data).decode()) for name, data in files.items()])


def drop_from_disk(zone, *paths):
    """As from a file manager, which alone can drop a folder."""
    zone.scroll_into_view_if_needed()
    box, browser = zone.bounding_box(), zone.page.context.new_cdp_session(zone.page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        browser.send("Input.dispatchDragEvent", event)
    browser.detach()


def test_search_takes_words_apart_and_narrows_both_lists(user):
    user.visit("#/")
    user.click("Search studies", "input")
    user.press(*" paper BAND ")
    user.wait_for("document.querySelectorAll('tbody tr').length === 1")
    assert user.texts("tbody th") == [PAPER]
    assert user.value_of("location.hash") == "#/?search=paper+BAND"


def test_pages_follow_an_install_from_empty_to_scored(
    open_tab, start_server, noisy_pairs, tmp_path
):
    server = start_server(EARBENCH_RUN_BATCHES="false")
    home, study = open_tab(server.url), open_tab(server.url)
    home.visit()
    expect(home.panel("Studies")).to_contain_text("earbench submit")
    assert home.serious_violations() == []
    assert not any("plotly.min.js" in url for url in home.requests)

    (tmp_path / "notes.wav").write_bytes(b"no audio here")
    pairs = [noisy_pairs[0], replace(noisy_pairs[1], degraded=tmp_path / "notes.wav")]
    with Client(server.url) as client:
        client.submit("waiting", pairs, measures=["lsd"])
    study.visit(address("studies", "waiting"))
    for tab in (home, study):
        expect(tab.page.locator("main")).to_contain_text("0 of 2 done")

    start_server("worker")
    for tab in (home, study):
        expect(tab.page.get_by_role("progressbar")).to_have_count(0)
    expect(study.panel("Conditions")).to_contain_text("lsd")
    expect(study.page.locator("main")).to_contain_text("of 2 items, has 1 failed")


def test_a_verdict_is_renewed_after_a_cut_in_the_network(tab, demo, noisy_pairs):
    def submit(study, pairs):
        demo.client.wait(demo.client.submit(study, pairs, measures=["lsd"], series="followed"))

    submit("followed/1", noisy_pairs[:2])
    submit("followed/2", noisy_pairs[:1])
    tab.expects_refusals = True
    tab.visit("#/?search=followed")
    expect(tab.panel("Series")).to_contain_text("Undecided")

    tab.page.context.set_offline(True)
    submit("followed/2", noisy_pairs[:2])
    expect(tab.page.get_by_text("This page may be out of date")).to_be_visible()
    tab.page.context.set_offline(False)
    expect(tab.panel("Series")).to_contain_text("Pass")
    expect(tab.page.get_by_text("This page may be out of date")).to_be_hidden()


def test_a_study_is_deleted_only_when_confirmed(tab, demo, tmp_path):
    (tmp_path / "table.csv").write_bytes(ratings(4))
    demo.client.import_table("doomed", tmp_path / "table.csv", scale="acr")
    tab.visit("#/?search=doomed")
    button = tab.page.get_by_role("button", name="Delete doomed")
    tab.page.once("dialog", lambda dialog: dialog.dismiss())
    button.click()
    tab.settle()
    assert demo.client.study("doomed").items == 2

    tab.page.once("dialog", lambda dialog: dialog.accept())
    button.click()
    expect(tab.panel("Studies")).to_contain_text("No study matches.")


def test_folders_are_paired_and_scored_as_by_submit(tab, demo, noisy_pairs, tmp_path):
    files = {
        "refs/f/a_1.wav": noisy_pairs[0].reference,
        "refs/f/a_2.wav": noisy_pairs[3].reference,
        "light/f/a_1_dec.wav": noisy_pairs[0].degraded,
        "light/f/a_2_dec.wav": noisy_pairs[3].degraded,
        "heavy/f/a_1.wav": noisy_pairs[2].degraded,
    }
    for path, source in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, tmp_path / path)
    (tmp_path / "refs/f/a_1.txt").write_text("what is said\n", encoding="utf-8-sig")
    refs, light, heavy = (tmp_path / name for name in ("refs", "light", "heavy"))

    tab.expects_refusals = True
    tab.visit()
    drop_from_disk(tab.page.locator(".drop-zone").first, refs)
    expect(tab.panel("Score a pair")).to_contain_text("That is a folder")
    panel = tab.panel("Score folders")
    panel.locator("[type=file]").last.set_input_files(light)
    expect(panel).to_contain_text("2 recordings")
    drop_from_disk(panel.locator(".drop-zone").first, light, refs, heavy)
    expect(panel).to_contain_text("3 pairs")
    expect(panel).to_contain_text("heavy lacks 1 of the files")

    panel.get_by_label("Study").fill(" folders ")
    panel.get_by_text("Measures, channels").click()
    panel.get_by_label("Measures").fill("lsd")
    panel.get_by_role("button", name="Score the folders").click()
    expect(tab.panel("Items").get_by_role("rowheader")).to_have_count(3)
    pairs = match_folders(refs, {"light": light, "heavy": heavy}, warn=print)
    assert {item.name for item in demo.client.items("folders")} == {pair.item for pair in pairs}
    assert demo.client.preview("folders", pairs).items == 0


def test_two_dropped_files_are_scored_and_replace_no_earlier_pair(tab, demo, noisy_pairs):
    pair = noisy_pairs[0]
    files = {"out.wav": pair.degraded.read_bytes(), "clean.wav": pair.reference.read_bytes()}
    for _ in range(2):
        tab.visit()
        drop(tab.page.locator(".drop-zone").first, files)
        tab.page.get_by_label("Keep in study").fill("dropped")
        tab.page.get_by_role("button", name="Score", exact=True).click()
        expect(tab.panel("Scores")).to_contain_text("RMS log-spectral distance")

    items = list(demo.client.items("dropped"))
    assert [item.reference.name for item in items] == ["clean.wav", "clean.wav"]


def test_a_file_that_is_not_audio_is_named(tab, noisy_pairs):
    tab.expects_refusals = True
    tab.visit()
    files = {"clean.wav": noisy_pairs[0].reference.read_bytes(), "notes.wav": b"no audio here"}
    drop(tab.page.locator(".drop-zone").first, files)
    tab.page.get_by_role("button", name="Score", exact=True).click()
    expect(tab.page.get_by_role("alert")).to_contain_text("notes.wav")
    expect(tab.page.get_by_role("alert")).to_contain_text("declare “Sample rate in Hz”, “Encoding”")


def test_a_table_is_previewed_before_anything_is_stored(tab, demo, tmp_path):
    rows = [{"condition": "a", "who": listener, "vote": 3 + listener % 2} for listener in range(4)]
    tab.expects_refusals = True
    tab.visit()
    panel = tab.panel("Import a table")
    panel.locator("[type=file]").set_input_files(write_table(tmp_path / "panel-1.csv", rows))
    panel.get_by_text("Columns, sheet and stored votes").click()
    panel.get_by_label("Roles of columns").fill("who=listener")
    panel.get_by_label("Sheet").focus()

    expect(panel.get_by_role("row", name="who")).to_contain_text("listener")
    expect(panel).to_contain_text("ACR (inferred)")
    assert list(demo.client.studies(search="panel-1")) == []
    assert tab.serious_violations() == []

    asked_before = len(tab.requests)
    panel.get_by_role("button", name="Import").click()
    expect(tab.panel("Conditions")).to_contain_text("3.50")
    assert not any("dry_run=true" in url for url in tab.requests[asked_before:])


def ratings(mos):
    return f"item,mos\na,{mos}\nb,2\n".encode()


def test_no_import_replaces_stored_values_without_asking(tab, demo, tmp_path):
    (tmp_path / "kept.csv").write_bytes(ratings(4))
    demo.client.import_table("kept", tmp_path / "kept.csv", scale="acr")
    tab.visit()
    panel = tab.panel("Import a table")
    panel.get_by_label("Scale").select_option("acr")
    study = panel.get_by_label("Into study")
    for name in ("kept", "another"):
        drop(panel.locator(".drop-zone"), {f"{name}.csv": ratings(1)})
        expect(study).to_have_value(name)

    study.fill("kept")
    with tab.page.expect_event("dialog") as asked:
        study.press("Enter")
    assert asked.value.message == "Replace 1 rating in kept?"
    asked.value.dismiss()
    tab.settle()
    assert demo.client.item("kept", "a").ratings[0].mos == 4

    tab.page.once("dialog", lambda dialog: dialog.accept())
    panel.get_by_role("button", name="Import").click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("kept")
    assert demo.client.item("kept", "a").ratings[0].mos == 1


def test_a_table_that_was_saved_again_is_named_and_old_errors_go(tab, tmp_path):
    tab.expects_refusals = True
    table = tmp_path / "mended.csv"
    table.write_bytes(ratings("four"))
    tab.visit()
    panel = tab.panel("Import a table")
    panel.get_by_label("Scale").select_option("acr")
    panel.locator("[type=file]").set_input_files(table)
    expect(panel.get_by_role("alert")).to_contain_text("four")
    panel.get_by_role("button", name="Import").click()
    expect(panel.get_by_role("alert")).to_have_count(2)

    table.write_bytes(ratings(4))
    os.utime(table, (0, 0))
    panel.get_by_role("button", name="Try again").click()
    expect(panel).to_contain_text("mended.csv has changed")
    drop(panel.locator(".drop-zone"), {table.name: table.read_bytes()})
    expect(panel).to_contain_text("Preview of 2 rows")
    expect(panel.get_by_role("alert")).to_have_count(0)


def test_the_reference_of_two_dropped_files_is_told_by_name_and_a_third_is_refused(tab):
    tab.visit()
    zone = tab.page.locator(".drop-zone").first
    for reference, degraded in [
        ("speech.wav", "speech_cleaned.wav"),
        ("speech_clean.wav", "speech.wav"),
        ("ref1.wav", "out.wav"),
        ("clean.wav", "clean_opus.wav"),
    ]:
        for names in ((reference, degraded), (degraded, reference)):
            drop(zone, dict.fromkeys(names, b"x"))
            expect(zone.locator("span")).to_have_text(reference)
    drop(zone, dict.fromkeys("abc", b"x"))
    expect(zone).to_contain_text("3 files were dropped")


def test_json_lines_are_imported_with_a_direction(tab, demo):
    tab.visit()
    panel = tab.panel("Import a table")
    drop(panel.locator(".drop-zone"), {"mine.jsonl": b'{"key": "a", "score:mine": 0.3}\n'})
    expect(panel).to_contain_text("The direction of mine is unknown")
    expect(panel).to_contain_text("with “Scores where more is better” or")
    panel.get_by_text("Columns, sheet and stored votes").click()
    panel.get_by_label("Scores where less is better").fill("mine")
    panel.get_by_role("button", name="Import").click()
    expect(tab.panel("Conditions")).to_be_visible()
    assert "score:mine↓" in b"".join(demo.client.export("mine", "scores")).decode()


@needs_ffmpeg
def test_a_browsers_recording_is_scored_and_shown(tab, noisy_pairs):
    pytest.importorskip("av", reason="needs the extra `media`")
    reference = noisy_pairs[0].reference
    encode = ["ffmpeg", "-v", "error", "-i", reference, "-f", "webm", "-"]
    webm = subprocess.run(encode, capture_output=True, check=True).stdout
    tab.visit()
    files = {"clean.wav": reference.read_bytes(), "call.webm": webm}
    drop(tab.page.locator(".drop-zone").first, files)
    tab.page.get_by_role("button", name="Score", exact=True).click()
    expect(tab.panel("Scores")).to_contain_text("RMS log-spectral distance")
    assert tab.download(tab.panel("Listen"), "The degraded file") == webm


def test_a_read_token_signs_in_gets_no_forms_and_never_enters_an_address(
    open_tab, start_server, noisy_pairs
):
    secret = "a-secret-that-is-long-enough"
    server = start_server(EARBENCH_ADMIN_TOKEN=secret)
    with Client(server.url, secret) as client:
        pair = noisy_pairs[0]
        client.evaluate(
            pair.reference, pair.degraded, measures=["lsd"], study=SPEECH, item=LOSSY_ITEM
        )
        token = client.request("POST", "/v1/tokens", json={"name": "viewer", "role": "read"})
    token = token.json()["token"]
    tab = open_tab(server.url)
    tab.expects_refusals = True
    tab.visit(address("studies", SPEECH, "items", LOSSY_ITEM))
    assert tab.serious_violations() == []

    field = tab.page.get_by_label("Token")
    field.fill("wrong")
    field.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("unknown")
    field.fill(token)
    field.press("Enter")
    expect(tab.panel("Listen")).to_contain_text("substituted")
    assert tab.download(tab.panel("Listen"), "The reference file") == pair.reference.read_bytes()
    assert not any(token in url for url in [*tab.requests, tab.page.url])

    for fragment in (address("studies", SPEECH, "listen"), "#/"):
        tab.visit(fragment)
        expect(tab.page.locator("main")).to_contain_text(SPEECH)
        expect(tab.page.locator("main :is(form, button)")).to_have_count(0)

    with tab.page.expect_popup() as opened:
        tab.page.evaluate("() => { open(location.href); }")
    expect(opened.value.get_by_role("button", name="Sign out")).to_be_visible()
    tab.page.get_by_role("button", name="Sign out").click()
    for page in (tab.page, opened.value):
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
