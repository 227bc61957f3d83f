"""`earbench report`. A tab whose origin is the file fails on a request for anything else."""

import re

import pytest

from tests.dashboard.helpers import (
    PAPER,
    REGRESSED,
    SERIES,
    address,
    write_long_pair,
    write_stereo_pair,
)

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def open_report(open_tab, demo, cli, monkeypatch, tmp_path):
    def write_and_open(*arguments):
        monkeypatch.setenv("EARBENCH_URL", demo.url)
        file = tmp_path / "reports" / "study.html"
        assert cli("report", *arguments, "--output", file).code == 0
        tab = open_tab(file.as_uri())
        tab.visit()
        return tab

    return write_and_open


def test_every_choice_that_a_listening_test_offers_is_answered(open_report):
    tab = open_report(PAPER, "--where", "family=abe")
    expect(tab.page.locator(".filters")).to_contain_text("family=abe")
    expect(tab.panel("Agreement with").get_by_role("row", name="pesq_wb")).to_contain_text("0.82")
    assert b"pesq_wb" in tab.download(tab.panel("Agreement with"), "CSV")
    assert tab.download(tab.panel("Scores against"), "Figure as PNG").startswith(b"\x89PNG")

    tab.page.get_by_role("radio", name="Items").press("ArrowRight")
    tab.panel("Agreement with").get_by_role("link", name="polqa_swb").click()
    expect(tab.panel("Scores against")).to_contain_text("polqa_swb (MOS-LQO")
    tab.panel("Items").get_by_role("button", name="MOS", exact=True).click()
    expect(tab.panel("Items").get_by_role("rowheader").first).to_have_text("ABE2C")
    tab.settle()
    expect(tab.page.get_by_role("alert")).to_have_count(0)
    assert tab.serious_violations() == []


def test_a_ci_run_has_its_verdict_its_trend_and_the_audio_that_was_asked_for(open_report):
    tab = open_report(REGRESSED, "--audio", "1")
    tab.page.get_by_role("link", name="Trend").click()
    expect(tab.panel("Runs").get_by_role("rowheader")).to_have_count(6)
    tab.panel("Runs").get_by_role("link", name="Regression").click()

    tab.panel("Worst items").get_by_role("link").first.click()
    expect(tab.panel("Listen")).to_contain_text("substituted")
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.locator(".clock")).not_to_contain_text("0:00.00 /")
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_it_takes_the_gates_policy_and_holds_no_audio_unless_asked(open_report, tmp_path):
    policy = tmp_path / "gate.toml"
    policy.write_text("defaults = false\n[measures.lsd]\nmargin = 99\nitem_margin = 99\n")
    tab = open_report(REGRESSED, "--policy", policy)
    expect(tab.page.locator(".verdict")).to_contain_text("Pass")
    tab.page.get_by_role("link", name="Trend").click()
    expect(tab.page.locator(".page-heading")).to_contain_text("gate.toml")
    tab.visit(address("studies", REGRESSED, "items", "john-1, 64 kbit/s"))
    expect(tab.panel("Listen")).to_contain_text("holds no audio")


def test_an_item_that_the_filter_leaves_out_gives_no_audio(open_report, demo):
    worst = demo.client.compare(REGRESSED).worst[0].item
    other = "96 kbit/s" if "96" not in worst else "64 kbit/s"
    tab = open_report(REGRESSED, "--where", f"condition={other}", "--audio", "1")
    tab.visit(address("studies", REGRESSED, "items", worst))
    expect(tab.panel("Listen")).to_contain_text("holds no audio")


def test_another_baseline_has_no_trend_and_the_item_that_failed_is_marked(open_report, demo):
    study, baseline = f"{SERIES}/v5-lost-frames", f"{SERIES}/v1-first"
    [failed] = [row.item for row in demo.client.compare(study, baseline).worst if row.broken]
    tab = open_report(study, "--baseline", baseline, "--audio", "1")
    expect(tab.page.locator(".verdict")).to_contain_text(f"Against {baseline}")
    expect(tab.page.locator("a[href*='/series/']")).to_have_count(0)
    expect(tab.panel("Items").get_by_role("rowheader", name="Audio")).to_have_text(
        f"{failed} Audio"
    )


def test_an_unknown_study_writes_nothing(demo, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("EARBENCH_URL", demo.url)
    result = cli("report", "absent", "--output", tmp_path / "report.html")
    assert result.code == 2
    assert "absent" in result.err
    assert not (tmp_path / "report.html").exists()


def test_a_report_plays_and_shows_both_channels(open_report, demo, speech, tmp_path):
    files = write_stereo_pair(tmp_path, speech)
    demo.client.evaluate(*files, measures=["snr"], study="stereo", item="a")
    tab = open_report("stereo", "--audio", "1")
    tab.visit(address("studies", "stereo", "items", "a") + "?channel=1&play=1")
    expect(tab.page.get_by_role("radio", name="Right")).to_be_checked()
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.locator(".clock")).not_to_contain_text("0:00.00 /")
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_a_long_item_plays_as_far_as_the_report_holds_it(open_report, demo, speech, tmp_path):
    files = write_long_pair(tmp_path, speech, seconds=61, rate=8000)
    demo.client.evaluate(*files, measures=["snr"], study="long report", item="a")
    tab = open_report("long report", "--audio", "1")
    tab.visit(address("studies", "long report", "items", "a"))
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.locator(".clock")).to_contain_text(re.compile(r"^0:0[1-9]"))
    expect(tab.page.get_by_role("alert")).to_have_count(0)
