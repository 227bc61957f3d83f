from dataclasses import replace

import numpy as np
import pytest
import soundfile

from tests.dashboard.helpers import REGRESSED, SERIES, address

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_worst_item_of_a_regression_is_a_click_from_listening(tab):
    tab.visit(address("series", SERIES))
    tab.panel("Runs").get_by_role("link", name="Regression").last.click()
    expect(tab.page.locator(".verdict")).to_contain_text("v3-less-noise")
    tab.panel("Changes").get_by_role("link", name="quality").click()
    expect(tab.panel("quality against bit rate")).to_be_visible()

    tab.panel("Worst items by quality").get_by_role("link").first.click()
    expect(tab.page.get_by_role("button", name="Play")).to_be_enabled()


def test_another_baseline_can_be_named(tab):
    tab.visit(address("studies", f"{SERIES}/v1-first", "compare"))
    expect(tab.page.locator(".verdict")).to_contain_text("Undecided")
    box = tab.page.get_by_role("combobox", name="Baseline")
    box.fill(f"{SERIES}/v2-tidied")
    box.press("Enter")
    expect(tab.page.locator(".verdict")).to_contain_text("No regression in 24 items")
    assert b"<testsuite" in tab.download(tab.page.locator(".verdict"), "JUnit XML")


def test_a_run_is_pinned_only_once_confirmed(tab, demo, noisy_pairs):
    for study in ("pinned-1", "pinned-2"):
        batch = demo.client.submit(study, noisy_pairs[:3], measures=["lsd"], series="pins")
        demo.client.wait(batch)
    tab.visit(address("series", "pins"))
    pin = tab.page.get_by_role("button", name="Pin pinned-1")
    tab.page.once("dialog", lambda dialog: dialog.dismiss())
    pin.click()
    assert demo.client.series("pins").pinned is None

    tab.page.once("dialog", lambda dialog: dialog.accept())
    pin.click()
    expect(tab.page.get_by_role("button", name="Unpin pinned-1")).to_be_focused()
    assert demo.client.series("pins").pinned == "pinned-1"


def test_a_study_in_a_series_leads_with_its_verdict(tab):
    tab.visit(address("studies", REGRESSED))
    expect(tab.page.locator(".verdict")).to_contain_text("Regression")


def test_verdicts_change_without_a_reload_and_a_silent_file_is_the_worst(
    open_tab, demo, noisy_pairs, tmp_path
):
    def submit(study, pairs):
        demo.client.wait(demo.client.submit(study, pairs, measures=["lsd"], series="live"))

    first, *others = noisy_pairs[:3]
    soundfile.write(tmp_path / "silent.wav", np.zeros(32000), 16000)
    submit("live-1", [first, *others])
    submit("live-2", [replace(first, degraded=tmp_path / "silent.wav"), *others])
    compare, series = open_tab(demo.url), open_tab(demo.url)
    compare.visit(address("studies", "live-2", "compare"))
    series.visit(address("series", "live"))
    expect(compare.panel("Worst items").first.get_by_role("row").nth(1)).to_contain_text("silent")
    expect(series.page.locator(".verdict").first).to_contain_text("Regression")

    submit("live-2", [first, *others])
    for tab in (compare, series):
        expect(tab.page.locator(".verdict").first).to_contain_text("Pass")
