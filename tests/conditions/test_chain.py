import re

import numpy as np
import pytest
import soundfile

from earbench.conditions import Chain, Signal, degrade
from earbench.errors import InputError
from tests.conditions.helpers import RATE, white

WITHOUT_FFMPEG = [
    *("level", "gain:-6", "p341", "msin", "flat1", "telephone", "lowpass:3500", "mnru:20"),
    *("noise:5:pink", "noise:5:speech", "g711", "loss:20:burst=2", "clip:-30", "echo:50"),
    *("subtraction", "mmse", "subspace", "noise:5,ibm", "noise:5,ibm:gammachirp"),
]


def test_options_go_by_position_or_name():
    by_position = Chain.parse("noise:5:pink,echo:100:6")
    assert by_position.steps == Chain.parse(" noise: colour=pink :snr=5, Echo:100:loss_db=6").steps


def test_quotes_protect_a_path(tmp_path):
    soundfile.write(tmp_path / "it's a, b=c.wav", white(), RATE)
    (step,) = Chain.parse('talker:5:"it\'s a, b=c.wav"', tmp_path).steps
    assert step.file == tmp_path / "it's a, b=c.wav"


@pytest.mark.parametrize(
    ("chain", "message"),
    [
        ("mnur:20", "Did you mean mnru"),
        ("mnru", "q: Field required. The form is mnru:Q"),
        ("mnru:loud", "valid number"),
        ("mnru:nan", "q: "),
        ("p341:3", "too many options"),
        ("noise:5:snr=6", "too many options"),
        ("noise:5:color=pink", "color: there is no such setting"),
        ("noise:5:file=absent.wav", "no such file"),
        ("noise:5:file='a.wav", "never closed"),
        ("amr-nb:12", "one of 4.75, 5.15"),
        ("g726:20", "multiple of 8"),
        ("loss:60:burst=1", "cannot lose more than 50%"),
        ("clip:0.5", "less than or equal to 0"),
    ],
)
def test_a_faulty_chain_names_its_fault(chain, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Chain.parse(chain)


@pytest.mark.parametrize("chain", WITHOUT_FFMPEG)
@pytest.mark.parametrize(("rate", "seconds"), [(8000, 0.1), (11025, 0.333), (48000, 0.2501)])
def test_a_step_keeps_rate_and_length_and_leaves_its_input_alone(chain, rate, seconds):
    samples = white(seconds, rate)
    samples.flags.writeable = False
    result = Chain.parse(chain).apply(Signal(samples, rate))
    assert (result.rate, result.samples.shape) == (rate, samples.shape)
    assert result.samples.dtype == np.float32
    assert np.isfinite(result.samples).all()


@pytest.mark.parametrize("chain", ["mnru:10", "subtraction", "mmse", "subspace", "telephone"])
def test_silence_stays_silent(chain):
    assert not degrade(np.zeros(RATE), RATE, chain).any()


def test_silence_has_no_level_to_set():
    with pytest.raises(InputError, match="silent"):
        degrade(np.zeros(RATE), RATE, "level")


def test_the_seed_decides_the_result(speech):
    first, again, other = (degrade(speech, RATE, "mnru:9,loss:9", seed=s) for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_noise_does_not_depend_on_the_steps_around_it(speech):
    assert np.array_equal(degrade(speech, RATE, "noise:5"), degrade(speech, RATE, "loss:0,noise:5"))


def test_a_repeated_step_draws_afresh(speech):
    first = degrade(speech, RATE, "noise:30")
    second = degrade(speech, RATE, "noise:30,noise:30") - first
    assert abs(np.corrcoef(first - speech, second)[0, 1]) < 0.02


def test_degrade_comes_back_to_the_rate_it_was_given(speech):
    assert Chain.parse("resample:8000").apply(Signal(speech, RATE)).rate == 8000
    assert abs(len(degrade(speech, RATE, "resample:8000")) - len(speech)) <= 1
    with pytest.raises(InputError, match="ends at 48000 Hz"):
        degrade(speech, RATE, "resample:48000")


@pytest.mark.parametrize("path", [r"C:\absent\cafe.wav", "d:/absent/cafe.wav"])
def test_a_drive_letter_stays_with_its_path(path):
    with pytest.raises(InputError, match=r"no such file or folder as [Cd]:.absent.cafe\.wav"):
        Chain.parse(f"noise:file={path}:snr=5")
