import pytest

from earbench.dashboard.assets import own_files


def test_the_policy_allows_only_the_services_own_scripts(http):
    policy = http.get("/").headers["content-security-policy"].split("; ")
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy)


def test_plotly_is_compressed_and_sent_once(http):
    first = http.get("/static/dashboard/plotly.min.js")
    assert "plotly.js v" in first.text[:100]
    assert first.num_bytes_downloaded < len(first.content) / 2
    again = http.get(first.url, headers={"If-None-Match": first.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert http.get(first.url, headers={"Accept-Encoding": "identity"}).content == first.content


@pytest.mark.parametrize("name", ["..%2Fassets.py", "%2E%2E/report.html", "scripts", "absent.js"])
def test_only_the_dashboards_files_are_served(http, name):
    assert http.get(f"/static/dashboard/{name}").status_code == 404


def test_the_page_links_the_style_sheets_that_a_report_takes_in_the_same_order(http):
    page = http.get("/").text
    places = [page.index(name) for name in own_files() if name.startswith("styles/")]
    assert places == sorted(places)
