import numpy as np
import pytest
import soundfile

from tests.dashboard.helpers import address

expect = pytest.importorskip("playwright.sync_api").expect

RATE = 16_000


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
