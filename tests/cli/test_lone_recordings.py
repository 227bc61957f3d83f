"""Recordings with no references, from the command line and `score_many`."""

import csv
import json

import numpy as np
import pytest
import soundfile

import earbench
from tests.audio.helpers import RATE, noisy, sentences
from tests.scoring.helpers import needs

# The cheapest of the learned measures.
PLCMOS = ("--measures", "plcmos")


@pytest.fixture(scope="module")
def calls(speech_files, tmp_path_factory):
    """Folders of the same eight calls, as they were and after losing more and more packets."""
    needs("plcmos")
    root, random = tmp_path_factory.mktemp("calls"), np.random.default_rng(0)
    for folder, loss in (("clear", 0), ("lossy", 0.1), ("broken", 0.3)):
        (root / folder).mkdir()
        for file, speech in zip(speech_files, sentences(speech_files), strict=True):
            arrived = (random.random(100) >= loss).repeat(320)
            call = 0.5 * noisy(speech, 45)[: len(arrived)] * arrived
            soundfile.write(root / folder / f"{file.stem}.wav", call, RATE)
    return root


def test_one_file_is_scored_by_itself(cli, calls):
    ran = cli("score", calls / "clear/cori-1.wav", "--measures", "plcmos,stoi")
    assert ran.code == 0
    for expected in ("PLCMOS", "stoi needs a reference", "noise floor", "speech activity"):
        assert expected in ran.out


def test_a_folder_goes_from_submit_to_summary_correlate_and_compare(cli, client, calls, tmp_path):
    clear, lossy, broken = (calls / name for name in ("clear", "lossy", "broken"))
    sources = (f"a={clear}", f"b={lossy}", f"c={broken}")
    assert cli("submit", *sources, "--study", "all", *PLCMOS).code == 0
    summary = cli("summary", "all", "--against", "a", "--format", "csv").out
    rows = {row["condition"]: row for row in csv.DictReader(summary.splitlines())}
    assert (rows["b"]["measure"], rows["b"]["n"]) == ("plcmos", "8")
    assert float(rows["b"]["change"]) < 0 < float(rows["b"]["p"]) < 0.05

    mos = {"a": 4, "b": 3, "c": 2}
    ratings = [f"{item.name},{mos[item.condition]}" for item in client.items("all")]
    (tmp_path / "mos.csv").write_text("\n".join(["item,mos", *ratings]))
    assert cli("import", tmp_path / "mos.csv", "--study", "all").code == 0
    assert json.loads(cli("correlate", "all", "--json").out)["measures"]["plcmos"]["pearson"] > 0.7
    assert cli("predictor", "fit", "lone", "--study", "all", *PLCMOS).code == 0
    predicted = client.evaluate(None, clear / "cori-1.wav", measures=["predictor:lone"])
    assert predicted.scores["predictor:lone"].value > 3

    for study, folder in (("old", clear), ("same", clear), ("new", broken)):
        assert cli("submit", folder, "--study", study, *PLCMOS).code == 0
    assert cli("compare", "same", "--baseline", "old").code == 0
    worse = cli("compare", "new", "--baseline", "old")
    assert worse.code == 1
    assert "plcmos" in worse.out


def test_score_many_takes_folders_or_arrays_with_no_references(calls):
    choices = {"measures": ["plcmos"], "processes": 1, "progress": False}
    clear = earbench.score_many(None, calls / "clear", **choices)
    arrays = [soundfile.read(file)[0] for file in sorted((calls / "clear").iterdir())]
    from_arrays = earbench.score_many(None, arrays, RATE, **choices)
    assert list(from_arrays.to_frame()["plcmos"]) == list(clear.to_frame()["plcmos"])
    broken = earbench.score_many(None, calls / "broken", **choices)
    assert broken.compare(clear).verdict == "regression"
