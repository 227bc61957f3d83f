from dataclasses import replace
from xml.etree import ElementTree

from markdown_it import MarkdownIt

from earbench.gate.reports import as_junit, as_markdown, as_text
from tests.gate.helpers import conditions, event, items, judge, quality

AWKWARD = "<script>|[a](b) *x* `y` &amp; ]]>"


def test_junit_has_a_failure_for_a_regression_and_an_error_for_a_gap():
    root = ElementTree.fromstring(as_junit(judge(items(), items(19, shift=-0.5))))
    assert (root.get("failures"), root.get("errors")) == ("1", "1")
    assert int(root.get("tests")) == len(root.findall(".//testcase"))
    assert root.find(".//testcase[failure]").get("classname") == "earbench.quality"
    assert root.find(".//testcase[error]").get("name") == "missing"


def test_names_stay_text():
    old, new = (items(prefix=AWKWARD, condition=AWKWARD, shift=pesq) for pesq in (0, -0.5))
    found = judge(old, new)
    assert ElementTree.fromstring(as_junit(found)).find(".//testcase").get("name") == AWKWARD
    assert AWKWARD in as_text(found)
    page = MarkdownIt("commonmark").enable("table").render(as_markdown(found))
    cells = ElementTree.fromstring(f"<page>{page}</page>").findall(".//tbody/tr[1]/td")
    assert (cells[1].text, cells[-1].text) == (AWKWARD, "REGRESSION")
    assert not any(tag in page for tag in ("<script", "<a ", "<em", "<code"))


def test_control_codes_reach_neither_the_terminal_nor_the_xml():
    found = judge(items(prefix="\x1b[2J\n"), items(prefix="\x1b[2J\n", shift=-2))
    assert "\x1b" not in as_text(found)
    assert ElementTree.fromstring(as_junit(found)).get("failures") == "1"


def test_a_long_report_keeps_what_failed_and_fits_a_comment():
    def many(loss):
        names = [f"{number:*>490}" for number in range(70)]
        return [
            each
            for name in names
            for each in items(2, prefix=name, condition=name, shift=loss * (name == names[-1]))
        ]

    markdown = as_markdown(judge(many(0), many(-2)))
    assert len(markdown) < 65_536
    assert "REGRESSION" in next(row for row in markdown.splitlines() if row.startswith("| quality"))


def test_every_report_leads_with_the_verdict_and_says_where_and_why():
    old = [each.scoring(quality=quality(4.5, discontinuity=4.6)) for each in items()]
    found = judge(
        old, [old[0].scoring(quality=quality(1.7, [event()], discontinuity=2.1)), *old[1:]]
    )
    where = "0: new burst at 2.00 s; quality 4.5 to 1.7, discontinuity 4.6 to 2.1."
    assert found.summary.startswith(f"Regression. 19 files identical, 1 changed. {where}")
    assert str(found).startswith(found.summary)
    assert as_markdown(found).startswith(f"**{found.summary}**")
    assert found._repr_html_().startswith(f"<p><b>{found.summary}")
    assert ElementTree.fromstring(as_junit(found)).find(".//failure").get("message") == where


def test_the_worst_items_of_all_conditions_are_named_and_the_rest_counted():
    losses = {"a": [-0.2 - number / 100 for number in range(30)], "b": [-0.15] * 10}
    new = conditions(**losses)
    new[-1] = replace(new[-1], diagnostics={"silent": True})
    found = judge(conditions(a=[0] * 30, b=0), new)
    assert [each.item for each in found.worst] == ["b/9", *(f"a/{n}" for n in range(29, 10, -1))]
    assert (found.worst[0].reason, found.worst[0].broken, found.more_worst) == ("silent.", True, 20)
    assert found.more_worst_items[:11] == [f"a/{n}" for n in range(10, -1, -1)]
    assert len(found.more_worst_items) == 20
    for report in (as_text, as_markdown, as_junit):
        assert "and 30 more" in report(found)


def test_a_finding_names_all_of_its_items():
    found = judge(items(40), items(10))
    assert len(found.findings[0].items) == 30
    assert "19, and 20 more." in as_text(found)
