"""Events through the service and the command line, and predictors that need a refit."""

import json
import re
import shlex

import numpy as np
import pytest
import soundfile

import earbench
from earbench.scoring.records import Score, events_of

RATE = 16_000


@pytest.fixture
def files(speech, tmp_path):
    """The right channel clicks after one second."""
    clicked = np.column_stack([speech, speech])
    clicked[RATE, 1] += 0.9
    paths = tmp_path / "reference.wav", tmp_path / "clicked.wav"
    for path, samples in zip(paths, (speech, clicked), strict=True):
        soundfile.write(path, samples, RATE, "FLOAT")
    return paths


def test_events_are_stored_exported_and_archived(client, cli, files, tmp_path):
    posted = client.evaluate(*files, measures=["quality"], study="s", item="clicked")
    clean = client.evaluate(files[0], files[0], measures=["quality"], study="s", item="clean")
    [click] = posted.events
    assert (click.kind, click.channel, click.start_s) == ("click", 1, pytest.approx(1, abs=0.01))
    assert posted.events == earbench.score(*files, measures=["quality"]).events
    assert clean.events == []
    assert client.evaluate(*files, measures=["snr"]).events is None

    client.download_archive("s", tmp_path / "s.tar")
    client.restore_archive("copy", tmp_path / "s.tar")
    row = {"item": "clicked", "condition": None, **click.model_dump(), "more_events": 0}
    for study in ("s", "copy"):
        assert [item.events for item in client.items(study)] == [[click], []]
        assert json.loads(cli("export", study, "events", "--format", "json").out) == [row]
    assert client.load_study("s").to_frame("events")["kind"].tolist() == ["click"]


def test_score_prints_events(cli, files):
    printed = cli("score", *files, "--measures", "quality").out
    assert re.search(r"^click +0\.99\d to 1\.00\d s, channel 1, severity 0\.\d\d$", printed, re.M)


def test_a_score_of_the_first_version_does_not_claim_to_have_found_none():
    assert events_of({"quality": Score(value=3, details={"noisiness": 3})}) == (None, 0)


def test_a_predictor_of_another_version_says_how_to_refit_it(client, cli, noisy_pairs):
    for pair in noisy_pairs:
        placement = {"study": "my study", "item": pair.item, "condition": pair.condition}
        mos = 1.5 + int(pair.tags["snr"]) / 10
        client.evaluate(pair.reference, pair.degraded, measures=["quality"], mos=mos, **placement)
    fitted = client.fit_predictor("refitted", "my study", ["quality"], where=["item!=no such"])

    failed = fitted.score({"quality": Score(value=3, version="3")})
    assert failed.value is None
    commands = re.findall("`earbench (.*?)`", failed.error.message)
    assert [cli(*shlex.split(command)).code for command in commands] == [0, 0]
    again = client.predictor("refitted")
    assert (again.version, again.selection) == (fitted.version + 1, fitted.selection)
    client.delete_predictor("refitted")
