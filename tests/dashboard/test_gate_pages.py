from dataclasses import replace

import numpy as np
import pytest
import soundfile

from tests.dashboard.helpers import REGRESSED, SERIES, address, write_table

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


@pytest.fixture
def submit(demo, request):
    """Adds a run to a series that is named after the test, and gives the series' address."""

    def add_run(study, pairs, **labels):
        series = request.node.name
        batch = demo.client.submit(study, pairs, measures=["lsd"], series=series, **labels)
        demo.client.wait(batch)
        return address("series", series)

    return add_run


@pytest.fixture
def silenced(tmp_path):
    soundfile.write(tmp_path / "silent.wav", np.zeros(32000), 16000)
    return lambda pair: replace(pair, degraded=tmp_path / "silent.wav")


def test_pinning_asks_first_names_what_it_withdraws_and_shows_a_refusal(
    tab, demo, submit, silenced, noisy_pairs, request
):
    def accepted():
        return [run.study for run in demo.client.trend(request.node.name).items if run.accepted]

    pair = noisy_pairs[0]
    submit("pinned-1", [pair])
    submit("pinned-2", [pair])
    tab.visit(submit("pinned-3", [silenced(pair)]))
    tab.expects_refusals = True
    dialog = tab.page.get_by_role("dialog")

    def pin(study, answer):
        tab.page.get_by_role("button", name=f"Pin {study}").click()
        question = dialog.inner_text()
        dialog.get_by_role("button", name=answer).click()
        return question

    assert "no longer" not in pin("pinned-3", "Pin")
    expect(dialog.get_by_role("alert")).to_contain_text("pinned-3 cannot be a baseline")
    expect(dialog.get_by_role("alert")).to_be_in_viewport()
    assert tab.serious_violations() == []
    tab.page.keyboard.press("Escape")

    pin("pinned-2", "Pin")
    expect(tab.page.get_by_role("button", name="Unpin pinned-2")).to_be_focused()
    assert "accepted, such as pinned-2, no longer will be" in pin("pinned-1", "Cancel")
    assert accepted() == ["pinned-2"]
    pin("pinned-1", "Pin")
    expect(tab.page.get_by_role("button", name="Unpin pinned-1")).to_be_visible()
    assert accepted() == ["pinned-1"]


def test_a_read_token_is_offered_no_pin(tab):
    tab.page.route("**/v1/caller", lambda route: route.fulfill(json={"role": "read"}))
    tab.visit(address("series", SERIES))
    expect(tab.panel("Runs").get_by_role("rowheader")).to_have_count(6)
    expect(tab.panel("Runs")).not_to_contain_text("Pin")


def test_long_names_stay_distinct_and_hide_neither_a_pin_nor_a_branch(tab, submit, noisy_pairs):
    branches = {"0412": "main", "0413": "feature/a-new-long-term-predictor", "0414": "main"}
    for day, branch in branches.items():
        name = f"nightly-build-of-the-wideband-codec-2027{day}-linux-x86_64-release"
        series = submit(name, noisy_pairs[:1], branch=branch)
    tab.visit(series)
    labels = tab.page.locator("earbench-chart").first.locator(".xtick")
    expect(labels).to_have_text([f"2027{day}" for day in branches])
    pin = tab.page.get_by_role("button", name="Pin").first.bounding_box()
    assert pin["x"] + pin["width"] < 1280

    picker = tab.page.get_by_role("combobox", name="Branch")
    picker.select_option("main")
    expect(tab.panel("Runs").get_by_role("rowheader")).to_have_count(2)
    expect(picker.get_by_role("option")).to_have_text(["All", "main", branches["0413"]])


def test_no_worst_item_is_skipped_and_each_that_is_counted_is_linked(tab, demo, tmp_path):
    losses = np.random.default_rng(0).permutation(np.linspace(1, 2, 30))
    for study, scores in {"counted before": np.full(45, 4.0), "counted": 4 - losses}.items():
        rows = [
            {"item": f"i{at}", "condition": "a" if score < 2.4 else "b", "score:quality": score}
            if study == "counted"
            else {"item": f"i{at}", "score:quality": score}
            for at, score in enumerate(scores)
        ]
        demo.client.import_table(study, write_table(tmp_path / "scores.csv", rows))
    tab.visit(address("studies", "counted", "compare") + "?baseline=counted+before")
    worst_first = [f"i{at}" for at in np.argsort(-losses)]

    def linked(within):
        return within.locator("a[href*='/items/']")

    expect(linked(tab.panel("Worst items").first)).to_have_text(worst_first)
    expect(linked(tab.panel("Worst items by").locator("th"))).to_have_text(worst_first[:10])
    missing = tab.page.locator(".notice", has_text="Missing")
    expect(linked(missing)).to_have_text([f"i{at}" for at in range(30, 45)])
    missing.get_by_text("5 more").click()
    linked(missing).last.click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("i44")


def test_a_study_in_a_series_leads_with_its_verdict(tab):
    tab.visit(address("studies", REGRESSED))
    expect(tab.page.locator(".verdict")).to_contain_text("Regression")


@pytest.mark.parametrize("page", ["compare", "trend"])
def test_a_verdict_changes_without_a_reload_even_after_a_cut_in_the_network(
    tab, submit, silenced, noisy_pairs, page
):
    first, second = noisy_pairs[:2]
    submit(f"{page}-1", [first, second])
    trend = submit(f"{page}-2", [silenced(first), second])
    tab.visit(trend if page == "trend" else address("studies", "compare-2", "compare"))
    verdict = tab.page.locator(".verdict").first
    expect(verdict).to_contain_text("Regression")
    for worst in tab.panel("Worst items").all():
        expect(worst.get_by_role("row").nth(1)).to_contain_text("silent", ignore_case=True)
    assert tab.panel("Worst items").count() == (2 if page == "compare" else 0)

    tab.expects_refusals = True
    tab.page.context.set_offline(True)
    submit(f"{page}-2", [first, second])
    expect(tab.page.get_by_text("may be out of date")).to_be_visible()
    tab.page.context.set_offline(False)
    expect(verdict).to_contain_text("Pass")
