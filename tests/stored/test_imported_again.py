"""What happens to stored values when a table, or a plan, comes again."""

import random
from dataclasses import replace
from urllib.parse import quote

import pytest

from earbench.errors import ConflictError

MONDAY = "item,vote\na,1\na,2\na,3\na,4\n"


def votes_in(client):
    return sum(rating.votes for item in client.items("s") for rating in item.ratings)


@pytest.mark.parametrize(
    "tuesday",
    ["a,3\na,4\n", "a,3\na,4\nb,2\nb,5\n", "a,1\na,2\na,3\na,4\na,5\n", "a,4\na,3\na,2\na,1\n"],
)
def test_new_anonymous_votes_are_never_dropped(client, import_text, tuesday):
    import_text("s", MONDAY)
    try:
        import_text("s", "item,vote\n" + tuesday)
    except ConflictError:
        import_text("s", "item,vote\n" + tuesday, existing="add")
    assert votes_in(client) == 4 + tuesday.count("\n")

    for again in (MONDAY, "item,vote\n" + tuesday, b"".join(client.export("s", "votes")).decode()):
        assert import_text("s", again).votes == 0


@pytest.mark.parametrize("dry_run", [True, False])
def test_an_import_counts_the_values_that_it_replaces(client, import_text, dry_run):
    import_text("s", "item,mos,score:x\na,1,10\nb,2,20\nc,3,30\n")
    again = import_text("s", "item,mos,score:x\na,1,11\nb,5,21\nc,,\nd,4,40\n", dry_run=dry_run)

    assert (again.ratings_replaced, again.scores_replaced) == (1, 2)
    assert client.item("s", "b").ratings[0].mos == (2 if dry_run else 5)
    assert import_text("s", "item,vote\na,3\ne,3\n", dry_run=dry_run).ratings_replaced == 1


def test_the_command_says_so(client, import_text, cli, tmp_path):
    import_text("s", "item,mos,score:x\na,1,10\n")
    (tmp_path / "again.csv").write_text("item,mos,score:x\na,2,11\n")
    ran = cli("import", tmp_path / "again.csv", "--study", "s", "--dry-run")
    assert "1 stored rating and 1 stored score" in ran.out


def test_a_submission_counts_the_scores_that_it_replaces(client, noisy_pairs):
    first = client.wait(client.submit("s", noisy_pairs[:2], measures=["snr", "lsd"]))
    client.rate("s", noisy_pairs[0].item, 4)
    changed = [replace(noisy_pairs[0], degraded=noisy_pairs[2].degraded), noisy_pairs[1]]

    foreseen = client.preview("s", changed)
    assert (foreseen.items, foreseen.scores, foreseen.rated_items) == (1, 2, 1)
    assert client.item("s", noisy_pairs[0].item).scores
    assert client.submit("s", changed, measures=["snr"]).replaced == foreseen
    assert first.replaced is None


def test_a_plan_run_again_says_what_it_replaces(client, cli, noisy_pairs, tmp_path):
    (tmp_path / "speech").mkdir()
    (tmp_path / "speech" / "a.wav").write_bytes(noisy_pairs[0].reference.read_bytes())
    arguments = ["--speech", tmp_path / "speech", "--out", tmp_path / "out", "--jobs", 1]

    def run(chain, *more):
        plan = tmp_path / "plan.toml"
        plan.write_text(f'measures = ["snr"]\n[[condition]]\nname = "a"\nchain = "{chain}"\n')
        ran = cli("experiment", plan, *arguments, *more)
        assert ran.code == 0, ran.err
        return ran.out + ran.err

    assert "replace" not in run("noise:20") + run("noise:20")
    assert "replaces 1 stored score" in run("noise:10", "--dry-run")
    assert "replaces 1 stored score" in run("noise:10")


def test_any_name_survives_an_export_and_an_import(client, import_text, noisy_pairs):
    chance = random.Random(0)
    names = {" a", "a ", "a", "'a", "'=a", "=a", "' a'", "a\N{NO-BREAK SPACE}b", "a b", "''"}
    names |= {"".join(chance.choices("' =a-", k=chance.randint(1, 5))) + end for end in "a' " * 30}
    names = {name for name in names if name.strip()}
    pairs = [replace(noisy_pairs[0], item=name, condition=name) for name in names]
    client.wait(client.submit("s", pairs, measures=["snr"]))

    for exported in [b"".join(client.export("s", "scores", kind)) for kind in ("csv", "json")]:
        assert import_text("s", exported.decode()).new_items == 0
    assert {(item.name, item.condition) for item in client.items("s")} == {(n, n) for n in names}


def test_search_ignores_the_case_of_any_letter(client, http, import_text):
    import_text("Été.Кодек", "item,mos\nÜbung (1),3\nubung,3\n")
    path = f"/v1/studies/{quote('Été.Кодек')}"
    http.patch(path, json={"series": "Ωμέγα"})

    assert [study.name for study in client.studies(search="éTÉ.кодек")] == ["Été.Кодек"]
    assert [series.name for series in client.all_series(search="ωΜΈ")] == ["Ωμέγα"]
    assert http.get(f"{path}/items", params={"search": "üBUNG ("}).json()["total"] == 1
    assert not list(client.studies(search="é.é"))


@pytest.mark.parametrize("size", [1e-170, 1e-310])
def test_a_column_of_extreme_size_is_correlated_like_any_other(client, import_text, size):
    values = [(n, 1 + n / 3, 1 + (n * 7 % 5) + n) for n in range(12)]
    rows = "".join(f"{n},{mos},{x},{x * size}\n" for n, mos, x in values)
    import_text("s", "item,mos,score:usual,score:extreme\n" + rows)

    found = client.correlations("s").measures
    assert found["extreme"].pearson == pytest.approx(found["usual"].pearson)
    for analysis in ("intercorrelations", "wrong-pairs", "measure-tests"):
        client.analysis("s", analysis)
