"""Recordings that have no reference."""

from dataclasses import replace

import numpy as np
import pytest

import earbench
from earbench.scoring import catalogue as catalogue_module
from earbench.scoring.catalogue import PANELS, catalogue, resolve_measures
from earbench.scoring.measure import Requirement
from earbench.scoring.records import Options
from tests.audio.helpers import RATE, delayed, low_passed, noise, noisy
from tests.scoring.helpers import needs, score_of


@pytest.fixture
def no_extras(monkeypatch):
    """The catalogue of a base install, as far as the choice of measures goes."""
    absent = {
        name: replace(measure, requirement=Requirement.extra(need.name, "no_such_module"))
        for name, measure in catalogue().items()
        if (need := measure.requirement)
    }
    base = {**catalogue(), **absent}
    for module in (catalogue_module, earbench.scoring.engine):
        monkeypatch.setattr(module, "catalogue", lambda: base)


def panel(names=None, rate=None, **options):
    return resolve_measures(names, reference_rate=rate, options=Options(**options))


def test_it_gets_what_the_degraded_file_of_a_pair_gets(speech):
    names = ["distill_mos", "dnsmos_p808", "plcmos"]
    needs(*names)
    degraded = delayed(noisy(speech, 15), 800)
    alone, paired = (earbench.score(each, degraded, RATE, names) for each in (None, speech))
    assert alone.scores == paired.scores
    assert all(
        score.value < score_of(name, None, speech).value for name, score in alone.scores.items()
    )


def test_a_transcript_serves_in_place_of_a_reference(speech, speech_files):
    text = speech_files[0].with_suffix(".txt").read_text()
    alone = score_of("phone_accuracy_text", None, speech, transcript=text)
    assert alone == score_of("phone_accuracy_text", speech, speech, transcript=text)
    assert score_of("phone_accuracy_text", None, 0 * speech, transcript=text).value == 0


def test_the_other_measures_say_what_they_lack(speech):
    scores = earbench.score(None, speech, RATE, [*list(catalogue())[:5], "quality", "wer"]).scores
    assert scores.pop("wer").error.code == "needs_transcript"
    assert {score.error.code for score in scores.values()} == {"needs_reference"}


def test_the_default_is_every_measure_that_can_score_it():
    able = {name for name, m in catalogue().items() if m.available and not m.needs_reference}
    assert set(panel(transcript="hello")) == able
    assert not {"wer", "phone_accuracy_text"} & set(panel())


def test_with_nothing_installed_it_names_the_extras(speech, no_extras):
    result = earbench.score(None, speech, RATE)
    advice = " ".join(score.error.message for score in result.scores.values())
    assert 'pip install ".[dnsmos]"' in advice
    assert 'pip install ".[distill-mos]"' in advice
    assert result.diagnostics.speech_activity > 0.7
    assert panel(transcript="hello") == ["phone_accuracy_text"]


def test_a_panel_gives_those_of_its_measures_that_can_run(no_extras):
    assert panel("voip,pesq_wb", RATE) == ["quality", "stoi", "phone_accuracy", "pesq_wb"]
    assert panel("voip") == list(PANELS["voip"])


def test_its_diagnostics(speech):
    level = earbench.score(None, speech, RATE, []).diagnostics.degraded_level_db
    call = np.pad(speech, (0, len(speech))) + 10 ** (-55 / 20) * noise(2 * len(speech))
    result = earbench.score(None, call, RATE, [])
    found = result.diagnostics
    assert found.degraded_level_db == pytest.approx(level, abs=0.5)
    assert found.speech_activity == pytest.approx(0.47, abs=0.07)
    assert found.noise_floor_db == pytest.approx(-55, abs=0.5)
    assert (found.delay_ms, found.reference_rate, found.missing_speech) == (None, None, None)
    assert result.warnings == []

    narrow = earbench.score(None, low_passed(call, 3400), RATE, []).diagnostics
    assert narrow.degraded_bandwidth_hz == pytest.approx(3400, abs=200)


@pytest.mark.parametrize(
    ("damage", "warning"),
    [
        (lambda speech: 0 * speech, "is silent"),
        (lambda speech: 0.1 * noise(len(speech)), "No speech"),
        (lambda speech: speech / 100, "faint"),
        (lambda speech: np.clip(speech, -0.1, 0.1), "clipped"),
        (lambda speech: np.stack([speech, 0 * speech]), "no sound in channel 1"),
        (lambda speech: np.stack([speech, 0.1 * noise(len(speech))]), "In channel 1: No speech"),
    ],
)
def test_its_faults_are_named(speech, damage, warning):
    (found,) = earbench.score(None, damage(speech), RATE, []).warnings
    assert warning in found


def test_each_channel_is_scored(speech):
    needs("plcmos")
    channels = [speech, noisy(speech, 5)]
    each = [score_of("plcmos", None, channel).value for channel in channels]
    assert score_of("plcmos", None, np.stack(channels)).value == pytest.approx(np.mean(each))


def test_the_shortest_recording_has_diagnostics(speech):
    assert earbench.score(None, speech[RATE : RATE + 1600], RATE, []).diagnostics.silent is False
