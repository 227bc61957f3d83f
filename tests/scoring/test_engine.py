import dataclasses
import subprocess
import sys
import weakref

import numpy as np
import pytest

import earbench
from earbench.audio.recording import recording_from_array
from earbench.audio.resample import resample
from earbench.errors import InputError
from earbench.scoring import engine
from earbench.scoring.catalogue import catalogue, resolve_measures
from earbench.scoring.records import Options, Report, pair_digest
from tests.audio.helpers import RATE, delayed, encoded, noisy
from tests.scoring.helpers import CLASSICAL

PLUGIN = """
import dataclasses
from earbench.scoring.measures.waveform import MEASURES

MINE = [dataclasses.replace(MEASURES[0], name=name, title="Mine") for name in ("my_snr", "lsd")]
"""


def test_scores_do_not_depend_on_company_order_or_a_reused_reference(speech):
    degraded = delayed(noisy(speech, 20), 77)
    together = earbench.score(speech, degraded, RATE, CLASSICAL)
    used = earbench.score(speech, noisy(speech, 5), RATE, CLASSICAL).pair.reference
    for name in reversed(CLASSICAL):
        assert earbench.score(speech, degraded, RATE, [name]).scores[name] == together.scores[name]
    assert earbench.score(used, degraded, RATE, CLASSICAL).report() == together.report()


def test_paths_bytes_and_arrays_agree(speech, tmp_path):
    pcm = [np.round(30_000 * each).astype(np.int16) for each in (speech, noisy(speech, 30))]
    (tmp_path / "r.flac").write_bytes(encoded(pcm[0], format="FLAC"))
    (tmp_path / "d.raw").write_bytes(pcm[1].tobytes())
    raw = {"raw_rate": RATE, "raw_encoding": "pcm16", "raw_byte_order": "little"}
    expected = earbench.score(*pcm, sample_rate=RATE, measures="lsd, stoi").report()
    for pair in ((tmp_path / "r.flac", str(tmp_path / "d.raw")), map(encoded, pcm)):
        assert earbench.score(*pair, measures=["lsd", "stoi"], **raw).report() == expected
    assert Report.model_validate_json(expected.model_dump_json()) == expected


def test_the_reference_is_analysed_once_for_all_its_pairs(speech):
    calls = []

    def analysis(samples, rate):
        calls.append(rate)

    reference = recording_from_array(speech, RATE)
    for _ in range(2):
        pair = earbench.score(reference, speech, RATE, []).pair
        pair.of_both(analysis, 8000)
        pair.of_both(analysis, 8000)
    assert calls == [8000] * 3


@pytest.mark.parametrize(
    ("compute", "code"),
    [(lambda pair: 1 / 0, "internal_error"), (lambda pair: np.nan, "undefined")],
)
def test_a_faulty_measure_costs_only_itself_and_is_observed(speech, monkeypatch, compute, code):
    faulty = {**catalogue(), "lsd": dataclasses.replace(catalogue()["lsd"], compute=compute)}
    monkeypatch.setattr(engine, "catalogue", lambda: faulty)
    seen = []

    class Observer:
        def started(self, name):
            seen.append(name)

        def finished(self, name, score):
            seen.append(score.error.code if score.error else score.value)

    recording = recording_from_array(speech, RATE)
    engine.evaluate(recording, recording, ["lsd", "snr"], Options(), observer=Observer())
    assert seen == ["lsd", code, "snr", 100]


def test_a_silent_reference_is_refused(speech):
    with pytest.raises(InputError, match=r"reference.* is silent"):
        earbench.score(0 * speech, speech, RATE)


def test_a_silent_degraded_file_gets_each_declared_worst(speech):
    for name, score in earbench.score(speech, 0 * speech, RATE).scores.items():
        assert score.value == catalogue()[name].worst, name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"measures": ["pesq-wb"]}, "Did you mean pesq_wb"),
        ({"sample_rate": None}, "sample_rate must be given"),
        ({"aling": False}, "aling"),
        ({"lp_band": "3400-300"}, "lp_band"),
        ({"delay_ms": float("nan")}, "delay_ms"),
        ({"raw_rate": 8000}, "raw_rate, raw_encoding and raw_byte_order"),
        ({"phone_model": "../model"}, "phone_model"),
    ],
)
def test_bad_arguments_name_the_cause(speech, arguments, message):
    with pytest.raises(InputError, match=message):
        earbench.score(speech, speech, **{"sample_rate": RATE, **arguments})


def test_the_default_panel_suits_the_reference():
    narrow, wide = (
        set(resolve_measures(None, reference_rate=rate, options=Options())) for rate in (8000, RATE)
    )
    assert set(CLASSICAL) <= wide
    assert set(CLASSICAL) - narrow == {"lsd_hb", "cosh_hb"}
    assert not wide & {"visqol", "wer", "pesq_nb", "pesq_wb_c2"}


def test_digests_change_with_what_decides_a_score():
    lsd, plain = catalogue()["lsd"], Options()
    assert lsd.digest(Options(lp_band="0300-3400")) == lsd.digest(Options(lp_band="300-3400"))
    assert lsd.digest(Options(lp_band="300-3400")) != lsd.digest(plain)
    assert pair_digest(Options(lp_band="300-3400")) == pair_digest(plain)
    others = [plain, Options(align=False), Options(delay_ms=0), Options(channel=0)]
    assert len(set(map(pair_digest, others))) == len(others)


def test_a_transcript_changes_the_digests_only_of_the_measures_that_read_it():
    changed = {
        name
        for name, measure in catalogue().items()
        if measure.digest(Options(transcript="a word")) != measure.digest(Options())
    }
    assert changed == {"phone_accuracy_text", "wer", "cer"}


def test_a_transcript_with_nul_characters_is_refused(speech):
    with pytest.raises(InputError, match="transcript: it holds NUL"):
        earbench.score(speech, speech, RATE, transcript="a\0 \0")


def test_the_shifted_copy_at_a_high_rate_is_let_go_once_a_lower_rate_is_made(speech):
    reference = resample(speech, RATE, 48_000)
    result = earbench.score(reference, reference[100:], 48_000, ["snr"])
    copy = weakref.ref(result.pair.aligned()[1])
    result.pair.aligned(RATE)
    assert copy() is None


def test_every_record_is_consistent():
    for measure in catalogue().values():
        described = measure.describe()
        low, high = described.range
        assert low <= described.usual_range[0] < described.usual_range[1] <= high, measure.name
        assert described.worst is None or low <= described.worst <= high, measure.name


def run_python(code, folder=None):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_loading_is_lazy():
    loaded = run_python(
        "import sys, earbench\n"
        "print('numpy' in sys.modules)\n"
        "from earbench.scoring.catalogue import describe_measures\n"
        "describe_measures()\n"
        "print(sorted({'scipy', 'numba', 'torch', 'sklearn', 'pesq'} & set(sys.modules)))"
    )
    assert loaded.stdout.split() == ["False", "[]"]


def test_another_distribution_adds_measures_and_cannot_break_or_replace_ours(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    info = tmp_path / "mine-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[earbench.measures]\na = absent:X\nb = mine:MINE\n")
    done = run_python(
        "from earbench.scoring.catalogue import catalogue\n"
        "print([name for name, each in catalogue().items() if each.title == 'Mine'])",
        tmp_path,
    )
    assert done.stdout.strip() == "['my_snr']"
    assert "absent:X could not be loaded" in done.stderr
