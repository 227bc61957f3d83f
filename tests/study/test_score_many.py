import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import earbench
from earbench.errors import InputError

MEASURES = ["lsd", "quality", "stoi"]


@pytest.fixture(scope="module")
def folders(noisy_pairs, tmp_path_factory):
    root = tmp_path_factory.mktemp("folders")
    for pair in noisy_pairs:
        for folder, file in (("speech", pair.reference), (pair.tags["snr"], pair.degraded)):
            (root / folder).mkdir(exist_ok=True)
            shutil.copy(file, root / folder / pair.reference.name)
    return root


@pytest.fixture(scope="module")
def study(folders):
    degraded = {"30": folders / "30", "15": folders / "15"}
    return earbench.score_many(folders / "speech", degraded, measures=MEASURES, name="s")


def test_arrays_give_the_scores_of_each_pair_alone_and_a_bad_one_keeps_its_place(speech):
    references = np.stack([speech[:24000], speech[20000:44000], speech[:24000]])
    degraded = references + np.random.default_rng(0).normal(0, 0.01, references.shape)
    degraded[1, 5] = np.nan
    with pytest.warns(UserWarning, match=r"1 of 3 items could not be scored. 1: .*NaN"):
        frame = earbench.score_many(references, degraded[:, None], 16000, "stoi").to_frame()
    alone = [earbench.score(references[n], degraded[n], 16000, "stoi") for n in (0, 2)]
    assert frame.item.tolist() == ["0", "1", "2"]
    assert frame.stoi[[0, 2]].tolist() == [each.scores["stoi"].value for each in alone]
    assert frame.gain_db[0] == alone[0].diagnostics.gain_db
    assert np.isnan(frame.stoi[1])


def test_the_summary_names_items_that_are_silent_or_wrongly_paired(speech):
    one = speech[:24000]
    degraded = {
        "a": [one, 0 * one, 0 * one],
        "b": [one, one, np.random.default_rng(0).permutation(one)],
    }
    study = earbench.score_many([one] * 3, degraded, 16000, "snr")
    silent, lost = study.summary().notes[-2:]
    assert silent.startswith("Silent") and silent.endswith(": a/1 and 1 more.")
    assert lost.startswith("Not aligned") and lost.endswith(": b/2.")
    assert "Silent" not in str(study.summary(where="condition=b"))


@pytest.mark.parametrize(
    ("references", "degraded", "cause"),
    [
        ([np.ones(9)] * 2, [np.ones(9)], "2 references, but 1 degraded"),
        (np.ones(9), np.ones(9), "A batch is needed"),
        (["absent.wav"], ["absent.wav"], "no file absent.wav"),
        (".", [np.ones(9)], "folders for both"),
        (np.ones((16000, 2)), np.ones((16000, 2)), "has time first"),
        ([(np.ones(9), 16000)], [np.ones(9)], "an array alone, and number 0"),
        ([np.ones(9), None], [np.ones(9)] * 2, "an array alone, and number 1"),
        ([], [], "no recordings"),
    ],
)
def test_a_mistake_is_named(references, degraded, cause):
    with pytest.raises(InputError, match=cause):
        earbench.score_many(references, degraded, 16000)


def test_a_script_needs_no_guard_server_or_store(folders, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"""
import sys, pandas, earbench
print("once")
old, new = (earbench.score_many("speech", name, measures={MEASURES}) for name in ("30", "0"))
frame = pandas.concat([old.to_frame(), new.to_frame()]).assign(mos=[4, 4.2, 4.4, 1, 1.2, 1.4])
r = earbench.Study.from_frame(frame).correlate().measures["stoi"].pearson
print(new.compare(old).verdict, old.compare(old).verdict, r > 0.8)
print({{"sqlalchemy", "fastapi", "starlette", "dbos"}} & sys.modules.keys())
""")
    ran = subprocess.run([sys.executable, script], cwd=folders, capture_output=True, text=True)
    assert ran.stdout.splitlines() == ["once", "regression pass True", "set()"], ran.stderr
    assert not (tmp_path / "home").exists()


def test_python_http_and_the_command_line_give_the_same_documents(
    study, folders, client, cli, tmp_path
):
    votes = tmp_path / "votes.csv"
    rows = [
        f"{item},{who},{4 - n // 3 - (n + who) % 2}"
        for n, item in enumerate(study.items)
        for who in range(3)
    ]
    votes.write_text("\n".join(["item,listener,vote", *rows]))
    sources = [folders / name for name in ("speech", "30", "15")]
    submitted = cli("submit", *sources, "--study", "s", "--measures", ",".join(MEASURES))
    assert str(study.summary(measures=MEASURES)) in submitted.out
    client.import_table("s", votes)

    for each in (study.join(votes), client.load_study("s")):
        for command, route, result, query in (
            ("summary", "summary", each.summary(against="30"), {"against": "30"}),
            ("correlate", "correlations", each.correlate(), {}),
            ("mos", "mos", each.mos(), {}),
            ("test-conditions", "condition-tests", each.test_conditions("30"), {"reference": "30"}),
        ):
            flags = [f"--{key}={value}" for key, value in query.items()]
            assert result.render("json") == client.analysis("s", route, **query)
            assert cli(command, "s", *flags).out.rstrip() == str(result)


def test_a_saved_study_comes_back_and_gets_the_same_verdict(study, folders, client):
    worse = {"30": folders / "0", "15": folders / "0"}
    candidate = earbench.score_many(folders / "speech", worse, measures=MEASURES, name="new")
    for each in (study, candidate):
        client.save_study(each)
    assert client.load_study("s").to_frame().equals(study.to_frame())
    times = {"study": {"created_at"}, "baseline": {"created_at"}}
    stored, local = client.compare("new", "s"), candidate.compare(study)
    assert stored.model_dump(exclude=times) == local.model_dump(exclude=times)


def test_files_that_changed_after_scoring_are_not_saved_as_the_study(folders, client, tmp_path):
    shutil.copytree(folders / "30", tmp_path / "out")
    before = earbench.score_many(folders / "speech", tmp_path / "out", measures="lsd")
    shutil.copytree(folders / "0", tmp_path / "out", dirs_exist_ok=True)
    with pytest.warns(UserWarning, match="none is sent"):
        client.save_study(before)
    assert client.load_study("study").to_frame().lsd.tolist() == before.to_frame().lsd.tolist()


def test_a_generator_may_reuse_its_buffer(speech):
    def scaled(buffer):
        for gain in (0.5, 0.25):
            yield np.multiply(speech[:24000], gain, out=buffer)

    study = earbench.score_many([speech[:24000]] * 2, scaled(np.empty(24000)), 16000, "lsd")
    assert study.to_frame().gain_db.tolist() == pytest.approx([-6, -12], abs=0.1)


def test_score_on_folders_prints_the_summary_and_fails_on_an_unreadable_file(
    study, folders, cli, tmp_path
):
    shutil.copytree(folders / "15", tmp_path / "15")
    arguments = ["score", folders / "speech", folders / "30", tmp_path / "15", "--measures", "stoi"]
    ran = cli(*arguments, "--against", "30", "--json", "--output", tmp_path / "items.csv")
    expected = study.summary(against="30", measures="stoi").model_dump(mode="json")["rows"]
    assert (ran.code, json.loads(ran.out)["rows"]) == (0, expected)
    assert len(earbench.Study.from_table(tmp_path / "items.csv")) == 6

    next((tmp_path / "15").iterdir()).write_text("not audio")
    ran = cli(*arguments)
    assert (ran.code, "†" in ran.out) == (2, True)
    assert "1 of 6 items could not be scored" in ran.err


def test_the_public_names_are_listed_and_the_help_leads_with_the_first_commands(cli):
    assert {"Study", "score", "score_many"} <= set(dir(earbench))
    # The old console of Windows gets square corners.
    start = cli("--help").out.replace("└", "╰").partition("Start here")[2].partition("╰")[0]
    assert [line.split()[1] for line in start.splitlines()[1:] if line[2] != " "] == [
        "score",
        "submit",
        "summary",
        "compare",
        "correlate",
        "sample-data",
    ]
    assert "<bool>" not in cli("--help").out + cli("submit", "--help").out
