import json
from importlib.resources import files

import pytest

TABLES = files("earbench") / "demo" / "tables"


@pytest.fixture
def imported(client, cli):
    return cli("import", TABLES / "bandwidth-extension-acr.csv", "--study", "bwe")


def test_import_says_which_scale_it_took(imported):
    assert imported.code == 0
    assert "22 ratings" in imported.out
    assert "Scale: ACR (inferred" in imported.out


def test_correlate_prints_a_table_or_the_http_document(imported, cli, http):
    assert "0.816 [0.014, 0.979]" in cli("correlate", "bwe", "--where", "family=abe").out
    printed = cli("correlate", "bwe", "--level", "condition", "--mapping", "cubic", "--json").out
    document = http.get("/v1/studies/bwe/correlations?level=condition&mapping=cubic").json()
    assert json.loads(printed) == document


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("mos bwe --by family --format markdown", "| abe | 3.003 |"),
        ("test-conditions bwe --reference ABE1a --where family=abe", "better"),
        ("test-conditions bwe --reference ABE1b --margin 0.1 --confidence 99", "undecided"),
        ("test-pairs bwe --where family=abe --over talkers", "share a letter"),
        ("correlate bwe --anchors ABE1a --anchors ABE1b", "anchors (ABE1a, ABE1b) are left out"),
        ("test-measures bwe", "williams"),
        ("wrong-pairs bwe --measures pesq_wb", "pesq_wb has 20 of 207 pairs wrong"),
        ("intercorrelate bwe --format csv", "measure,score:pesq_wb,score:polqa_swb"),
        ("agreement pesq_wb bwe", "0.920"),
        ("export bwe ratings", "ABE1a,ABE1a,acr,,2.58,,,0.16"),
        ("rate bwe ABE1a -1.5 --scale ccr", "CCR\t-1.5"),
    ],
)
def test_commands(imported, cli, command, expected):
    assert expected in cli(*command.split()).out


def test_commands_on_votes(client, cli, tmp_path):
    (tmp_path / "t.csv").write_text("clip,who,vote\na,[bold]x,4\na,y,2\n")
    mapping = ["--column", "clip=item", "--column", "who=listener"]
    assert cli("import", tmp_path / "t.csv", "--study", "s", *mapping).code == 0
    assert "[bold]x" in cli("listeners", "s").out
    assert cli("delete-votes", "s", "--listener", "y").out == "Deleted 1 votes.\n"


def test_terms_of_reference_come_from_a_table(imported, cli, tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("condition,reference,requirement\nABE1a,ABE1b,NWT\nABE2C,ABE1b,BT\n")
    printed = cli("test-requirements", "bwe", terms, "--confidence", "99", "--json").out
    found = [(term["outcome"], term["confidence"]) for term in json.loads(printed)["terms"]]
    assert found == [("fail", 99), ("pass", 99)]


def test_p835(client, cli):
    cli("import", TABLES / "enhancement-p835.csv", "--study", "e")
    assert "0.725" in cli("p835", "e").out


def test_predictor_commands(imported, cli):
    fit = ["--study", "bwe", "--measures", "pesq_wb,polqa_swb", "--group-by", "family"]
    fitted = cli("predictor", "fit", "bands", *fit)
    assert "No better than polqa_swb alone" in fitted.out
    assert cli("predictor", "show", "bands").out == fitted.out
    assert "pesq_wb,polqa_swb" in cli("predictor", "list").out
    assert cli("predictor", "delete", "bands").code == 0


def test_errors_exit_with_2_and_print_nothing_else(client, cli):
    failed = cli("correlate", "missing", "--json")
    assert (failed.code, failed.out) == (2, "")
    assert "no study named 'missing'" in failed.err
