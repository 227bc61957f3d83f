from xml.etree import ElementTree

from markdown_it import MarkdownIt

from earbench.gate.reports import as_junit, as_markdown, as_text
from tests.gate.helpers import items

AWKWARD = "<script>|[a](b) *x* `y` &amp; ]]>"


def test_junit_has_a_failure_for_a_regression_and_an_error_for_a_gap(studies):
    root = ElementTree.fromstring(as_junit(studies.judge(items(), items(19, pesq=-0.5))))
    assert root.attrib == {"tests": "7", "failures": "1", "errors": "1"}
    assert root.find(".//testcase[failure]").get("classname") == "earbench.pesq_wb"
    assert root.find(".//testcase[error]").get("name") == "missing"


def test_names_stay_text(studies):
    old, new = (items(prefix=AWKWARD, condition=AWKWARD, pesq=pesq) for pesq in (0, -0.5))
    found = studies.judge(old, new)
    assert ElementTree.fromstring(as_junit(found)).find(".//testcase").get("name") == AWKWARD
    assert AWKWARD in as_text(found)
    page = MarkdownIt("commonmark").enable("table").render(as_markdown(found))
    cells = ElementTree.fromstring(f"<page>{page}</page>").findall(".//tbody/tr[1]/td")
    assert (cells[1].text, cells[-1].text) == (AWKWARD, "REGRESSION")
    assert not any(tag in page for tag in ("<script", "<a ", "<em", "<code"))


def test_control_codes_reach_neither_the_terminal_nor_the_xml(studies):
    found = studies.judge(items(prefix="\x1b[2J\n"), items(prefix="\x1b[2J\n", pesq=-2))
    assert "\x1b" not in as_text(found)
    assert ElementTree.fromstring(as_junit(found)).get("failures") == "1"


def test_a_long_report_keeps_what_failed_and_fits_a_comment(studies):
    def many(loss):
        names = [f"{number:*>490}" for number in range(70)]
        return [
            each
            for name in names
            for each in items(2, prefix=name, condition=name, pesq=loss * (name == names[-1]))
        ]

    markdown = as_markdown(studies.judge(many(0), many(-2)))
    assert len(markdown) < 65_536
    assert "REGRESSION" in markdown.splitlines()[4]
