import base64
import os
import subprocess
from dataclasses import replace

import pytest

from earbench.client import Client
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


def test_an_empty_install_says_what_to_do_next(open_tab, start_server):
    tab = open_tab(start_server().url)
    tab.visit()
    expect(tab.panel("Nothing is stored yet")).to_contain_text("earbench submit")
    assert tab.serious_violations() == []
    assert not any("plotly.min.js" in url for url in tab.requests)


def test_search_narrows_both_lists_and_lives_in_the_address(tab):
    tab.visit()
    tab.page.get_by_role("searchbox").fill("BANDWIDTH")
    expect(tab.panel("Studies").get_by_role("rowheader")).to_have_text([PAPER])
    expect(tab.panel("Series")).to_be_hidden()
    assert tab.page.url.endswith("?search=BANDWIDTH")


def test_progress_shows_until_a_worker_has_scored_the_study(open_tab, start_server, noisy_pairs):
    server = start_server(EARBENCH_RUN_BATCHES="false")
    with Client(server.url) as client:
        client.submit("waiting", noisy_pairs[:2], measures=["lsd"])
    home, study = open_tab(server.url), open_tab(server.url)
    home.visit()
    study.visit(address("studies", "waiting"))
    for tab in (home, study):
        expect(tab.page.locator("main")).to_contain_text("0 of 2 done")

    start_server("worker")
    for tab in (home, study):
        expect(tab.page.get_by_role("progressbar")).to_have_count(0)
    expect(study.panel("Conditions")).to_contain_text("lsd")


def test_a_new_study_appears_by_itself_and_its_page_counts_what_failed(
    open_tab, start_server, noisy_pairs, tmp_path
):
    server = start_server()
    tab = open_tab(server.url)
    tab.visit()
    (tmp_path / "notes.wav").write_bytes(b"no audio here")
    pairs = [noisy_pairs[0], replace(noisy_pairs[1], degraded=tmp_path / "notes.wav")]
    with Client(server.url) as client:
        client.wait(client.submit("fresh", pairs, measures=["lsd"]))
    tab.panel("Studies").get_by_role("link", name="fresh").click()
    expect(tab.page.locator("main")).to_contain_text("of 2 items, has 1 failed")
    tab.settle()
    expect(tab.page.get_by_role("alert")).to_have_count(0)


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

    panel.get_by_role("button", name="Import").click()
    expect(tab.panel("Conditions")).to_contain_text("3.50")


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


def test_a_read_token_signs_in_and_never_enters_an_address(open_tab, start_server, noisy_pairs):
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

    with tab.page.expect_popup() as opened:
        tab.page.evaluate("() => { open(location.href); }")
    expect(opened.value.get_by_role("button", name="Sign out")).to_be_visible()
    tab.page.get_by_role("button", name="Sign out").click()
    for page in (tab.page, opened.value):
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
