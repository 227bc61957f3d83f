"""What holds on every page. The `tab` fixtures also fail on any console error."""

import pytest

from earbench.client import LocalPair
from tests.dashboard.helpers import (
    LOSSY_ITEM,
    PAPER,
    REGRESSED,
    SERIES,
    SPEECH,
    address,
    write_table,
)

expect = pytest.importorskip("playwright.sync_api").expect

# The address of each page, something real on it, and a request that it cannot do without.
PAGES = {
    # Other tests' studies may fill the first page of the list.
    "home": ("#/?search=demo", PAPER, "**/v1/studies?*offset*"),
    "study": (address("studies", PAPER), "0.90 to 0.98", "**/correlations?*"),
    "item": (address("studies", SPEECH, "items", LOSSY_ITEM), "substituted", "**/spectrograms"),
    "compare": (address("studies", REGRESSED, "compare"), "Equal quality takes", "**/comparison"),
    "trend": (address("series", SERIES), "What has added up since", "**/trend?*"),
}
# The share of its chart's width that is left to the data.
NARROWEST_PLOT = """Math.min(1, ...[
    ...document.querySelectorAll("earbench-chart:has(.scatterlayer .trace)"),
].map((chart) => chart.querySelector(".nsewdrag").getBBox().width / chart.clientWidth))"""
MARKUP = '<script>alert(1)</script><img src=x onerror=alert(1)><a href="//x.invalid">%2F&lt;#?'


@pytest.mark.parametrize("name", PAGES)
def test_it_shows_the_demo_in_each_browser(user, name):
    fragment, something_real, _ = PAGES[name]
    user.visit(fragment)
    user.wait_for_text("main", something_real)
    assert user.texts("[role=alert]") == []
    assert user.value_of("document.documentElement.scrollWidth <= innerWidth")
    assert user.value_of(NARROWEST_PLOT) > 0.7


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
@pytest.mark.parametrize("name", PAGES)
def test_it_fits_the_screen_and_satisfies_axe(tab, name, width, scheme):
    tab.look(width, scheme)
    tab.visit(PAGES[name][0])
    assert tab.page.evaluate("() => document.documentElement.scrollWidth") <= width
    assert tab.page.evaluate(NARROWEST_PLOT) > 0.7
    assert tab.serious_violations() == []


@pytest.mark.parametrize("name", PAGES)
def test_it_shows_loading_then_a_failure_that_can_be_retried(tab, name):
    fragment, something_real, needed = PAGES[name]
    page, held = tab.page, []
    tab.expects_refusals = True
    page.route(needed, lambda route: held.append(route))
    with page.expect_request(needed):
        page.goto(tab.origin + fragment)
    expect(page.get_by_role("status").first).to_have_text("Loading…")

    problem = {"detail": "The database cannot be reached."}
    held[0].fulfill(status=503, json=problem, content_type="application/problem+json")
    page.unroute(needed)
    tab.settle()
    expect(page.get_by_role("alert").first).to_contain_text(problem["detail"])

    for _ in range(page.get_by_role("alert").count()):
        page.get_by_role("button", name="Try again").first.click()
        tab.settle()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("main")).to_contain_text(something_real)


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        (address("studies", "absent"), "absent"),
        (address("studies", PAPER, "items", "absent"), "absent"),
        (address("studies", "absent", "compare"), "absent"),
        (address("series", "absent"), "absent"),
        ("#/nowhere", "no page at this address"),
    ],
)
def test_it_says_what_does_not_exist(tab, fragment, message):
    tab.expects_refusals = True
    tab.visit(fragment)
    expect(tab.page.get_by_role("alert")).to_contain_text(message)


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        ("#/?search=nothing-like-this", "No study matches."),
        (address("studies", PAPER) + "?where=family%3Dnone", "No item passes the filters."),
        (address("studies", PAPER, "items", "WB clean"), "This item has no audio."),
        (address("studies", PAPER, "compare"), "This study is in no series."),
        (address("series", SERIES) + "?branch=none", "No run matches."),
    ],
)
def test_it_says_when_there_is_nothing_to_show(tab, fragment, message):
    tab.visit(fragment)
    expect(tab.page.locator("main")).to_contain_text(message)
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_names_stay_text_in_pages_charts_and_reports(
    tab, open_tab, demo, noisy_pairs, cli, monkeypatch, tmp_path
):
    pairs = [
        LocalPair(f"{MARKUP}{at}", pair.reference, pair.degraded, f"{MARKUP}{at % 3}")
        for at, pair in enumerate(noisy_pairs[:6])
    ]
    rows = [
        {"item": pair.item, "mos": 4 - at % 3, MARKUP: at % 2, "score:mine": at}
        for at, pair in enumerate(pairs)
    ]
    for study in ("before", "<script>"):
        labels = {"series": MARKUP, "commit": "<b>x", "branch": MARKUP}
        demo.client.wait(demo.client.submit(study, pairs, measures=["lsd"], **labels))
    demo.client.import_table("<script>", write_table(tmp_path / "ratings.csv", rows))
    monkeypatch.setenv("EARBENCH_URL", demo.url)
    assert cli("report", "<script>", "-o", tmp_path / "report.html").code == 0

    for each in (tab, open_tab((tmp_path / "report.html").as_uri())):
        for fragment in (
            "#/",
            address("studies", "<script>", "items", pairs[0].item),
            address("studies", "<script>", "compare"),
            address("series", MARKUP),
            address("studies", "<script>"),
        ):
            each.visit(fragment)
            expect(each.page.locator("main")).to_contain_text(MARKUP)
            expect(each.page.locator("main :is(script, img, b, svg a)")).to_have_count(0)
            expect(each.page.get_by_role("alert")).to_have_count(0)
        expect(each.page.get_by_role("heading", level=1)).to_have_text("<script>")
        expect(each.page.locator(".legendtext").first).to_have_text(f"{MARKUP}0")
