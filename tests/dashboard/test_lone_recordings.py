import pytest

from tests.dashboard.helpers import address
from tests.scoring.helpers import needs

expect = pytest.importorskip("playwright.sync_api").expect


def test_one_file_is_scored_shown_and_played(tab, noisy_pairs):
    needs("plcmos")
    tab.visit()
    tab.page.locator("input[name=degraded]").set_input_files(noisy_pairs[1].degraded)
    tab.page.get_by_label("Keep in study").fill("alone")
    tab.page.get_by_role("button", name="Score", exact=True).click()

    expect(tab.panel("Scores")).to_contain_text("PLCMOS")
    expect(tab.panel("Diagnostics")).to_contain_text("Noise floor")
    expect(tab.panel("Listen").locator("canvas")).to_have_count(1)
    expect(tab.page.get_by_role("radio", name="Reference")).to_have_count(0)
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.locator(".clock")).not_to_contain_text("0:00.00 /")

    tab.visit(address("studies", "alone"))
    expect(tab.page.locator("main")).to_contain_text("plcmos")
