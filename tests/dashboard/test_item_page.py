"""What an item's page shows. What it plays is in test_playback.py."""

import io

import numpy as np
import pytest
import soundfile

from tests.dashboard.helpers import LOSSY_ITEM, SPEECH, address, write_long_pair, write_table

expect = pytest.importorskip("playwright.sync_api").expect

RATE = 16_000
LOSSY = address("studies", SPEECH, "items", LOSSY_ITEM)


def test_the_marked_errors_and_the_sub_scores_are_those_that_were_scored(tab, demo):
    scores = demo.client.item(SPEECH, LOSSY_ITEM).scores
    counts, parts = scores["phone_accuracy"].details, scores["quality"].details
    tab.visit(LOSSY)
    said = tab.page.get_by_role("list", name="Phones in the reference")
    expect(said.locator(".hit")).to_have_count(counts["hits"])
    expect(said.locator(".substitution")).to_have_count(counts["substitutions"])
    expect(tab.page.locator(".phone.insertion")).to_have_count(counts["insertions"])

    rows = tab.panel("Scores").get_by_role("row")
    for name in ("noisiness", "colouration", "discontinuity", "distortion", "naturalness"):
        shown = tab.page.locator(f"tr:has(.sub-score:text-is({name!r})) td").first.inner_text()
        assert float(shown) == pytest.approx(parts[name], abs=0.0051)
    expect(rows.filter(has_text="Main fault")).to_contain_text("discontinuity")


def test_the_downloaded_spectrograms_have_axes(tab):
    images = pytest.importorskip("PIL.Image")
    tab.visit(LOSSY)
    png = tab.download(tab.panel("Listen"), "Spectrograms as PNG")
    is_ink = np.asarray(images.open(io.BytesIO(png)).convert("L")) < 128
    rows, columns = (np.flatnonzero(is_ink.mean(axis) > 0.5) for axis in (1, 0))
    assert is_ink[rows[0] : rows[-1], : columns[0] - 20].sum() > 1000, "frequencies on the left"
    assert is_ink[rows[-1] + 20 :].sum() > 1000, "times below"


def test_events_are_listed_marked_and_jumped_to(tab, demo, speech, tmp_path):
    faulty = np.pad(np.column_stack([speech, speech]), ((RATE // 5, 0), (0, 0)))
    faulty[:800, 0] = np.random.default_rng(0).normal(scale=0.2, size=800)
    faulty[RATE // 5 + RATE, 0] += 0.9
    faulty[RATE // 5 + 2 * RATE :][:3200, 1] += 0.1 * np.sin(np.arange(3200))
    files = tmp_path / "reference.wav", tmp_path / "faulty.wav"
    for file, samples in zip(files, (speech, faulty), strict=True):
        soundfile.write(file, samples, RATE, "FLOAT")
    demo.client.evaluate(*files, measures=["quality"], study="events", item="faulty")

    tab.visit(address("studies", "events", "items", "faulty"))
    expect(tab.panel("Scores").get_by_role("columnheader", name="Right")).to_be_visible()
    expect(tab.panel("Diagnostics")).to_contain_text("Change in balance")
    kinds, marks = tab.panel("Events").locator("tbody th"), tab.page.locator(".lane.events button")
    expect(kinds).to_have_text(["outside speech", "click", "tone"])
    expect(marks).to_have_count(2)
    lane, click = tab.page.locator(".lane.events .plot").bounding_box(), marks.last.bounding_box()
    share = (click["x"] - lane["x"]) / lane["width"]
    assert share == pytest.approx(RATE / len(speech), abs=0.01)
    assert tab.serious_violations() == []

    tab.page.get_by_role("button", name="Go to tone").click()
    expect(tab.page.get_by_role("radio", name="Right")).to_be_checked()
    expect(tab.page.locator(".clock")).to_contain_text("0:01.2")
    expect(marks).to_have_count(1)
    assert "start_s=1.2" in tab.page.url


def test_scores_appear_without_a_reload(tab, demo, speech, tmp_path):
    files = write_long_pair(tmp_path, speech, 2)
    demo.client.import_table(
        "late", write_table(tmp_path / "t.csv", [{"item": "a", "mos": 3}]), scale="acr"
    )
    tab.visit(address("studies", "late", "items", "a"))
    expect(tab.panel("Scores")).to_contain_text("no scores yet")
    demo.client.evaluate(*files, measures=["lsd"], study="late", item="a")
    expect(tab.panel("Scores")).to_contain_text("lsd")
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.locator(".clock")).to_contain_text("/ 0:02.00")
