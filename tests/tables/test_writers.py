import csv
import io

from earbench.tables import read_table
from earbench.tables.writers import (
    Figure,
    ResultTable,
    csv_text,
    to_csv,
    to_latex,
    to_markdown,
    to_text,
)


def table_of(name):
    return ResultTable("Title", [{"name": name, "r": Figure(-0.5, (-0.75, 0.25)), "empty": None}])


def test_a_formula_stays_text_in_csv_and_is_read_back_unchanged():
    names = ["=1+1", "@SUM(A1)", "-5 dB", "-5", "<script>"]
    text = csv_text({"item": names, "score:x": [-1.5] * len(names)})
    cells = list(csv.reader(io.StringIO(text)))[1:]
    assert [row[0] for row in cells] == ["'=1+1", "'@SUM(A1)", "'-5 dB", "-5", "<script>"]
    assert cells[0][1] == "-1.5"
    assert [item.name for item in read_table(text.encode(), "t.csv").items] == names


def test_csv_gives_an_interval_two_columns():
    assert to_csv(table_of("a")).split() == ["name,r,r_low,r_high,empty", "a,-0.5,-0.75,0.25,"]


def test_markdown_escapes_markup_and_drops_empty_columns():
    lines = to_markdown(table_of("<b>a|b</b> *pesq_wb*")).splitlines()
    assert lines[2] == "| name | r |"
    assert lines[4] == r"| &lt;b&gt;a\|b&lt;/b&gt; \*pesq_wb\* | -0.500 [-0.750, 0.250] |"


def test_markdown_mentions_nobody_and_links_nowhere():
    text = to_markdown(table_of("@ann https://www.example.org"))
    assert "@&#8288;ann https:&#8288;//www&#8288;.example.org" in text


def test_latex_escapes_commands():
    assert r"\textbackslash{}input\{x\} 5\% \& a\_b & " in to_latex(table_of(r"\input{x} 5% & a_b"))


def test_latex_sets_minus_signs_in_numbers_only():
    table = ResultTable("t", [{"name": "opus-6", "r": Figure(-0.5, (-0.7, 0.1))}])
    assert r"opus-6 & $-$0.500 [$-$0.700, 0.100] \\" in to_latex(table)


def test_text_holds_no_control_codes():
    assert "a [2Jb" in to_text(table_of("a\x1b[2Jb"))


def test_a_part_with_nothing_but_the_names_of_its_rows_is_left_out():
    rows = [{"measure": "lsd", "n": 0, "rmse": None}]
    table = ResultTable("Title", rows, [["measure", "n"], ["measure", "rmse"]])
    assert to_text(table).count("lsd") == 1
