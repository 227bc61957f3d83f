import numpy as np
import pytest

from earbench.audio.decode import Limits
from earbench.audio.level import active_level
from earbench.execution.pairs import Array, PairInput, PairReader
from earbench.listening.sound import as_pcm, ending_in_beeps, render
from earbench.scoring.records import Options
from tests.listening.helpers import RATE, count_beeps, sentence


def rendered(reference, degraded, rate, sound="degraded", delay_ms=0, channels=1, played_at=RATE):
    audio = {"reference": Array(reference, rate), "degraded": Array(degraded, rate)}
    reader = PairReader(PairInput("a", "b", Options(), "a", "b"), audio, Limits())
    return render(reader, sound, delay_ms, channels, played_at)


def gains_db(rate, hertz, sound, played_at=RATE):
    """Of tones, against one at 1 kHz."""
    tones = 0.1 * np.sin(2 * np.pi * np.outer([1000, *hertz], np.arange(rate) / rate)).sum(axis=0)
    [heard] = rendered(tones, tones, rate, sound, played_at=played_at)
    spectrum = np.abs(np.fft.rfft(heard * np.hanning(played_at)))
    return 20 * np.log10(spectrum[hertz] / spectrum[1000])


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 44_100, 48_000])
@pytest.mark.parametrize("played_at", [44_100, 48_000])
def test_the_whole_band_is_kept(rate, played_at):
    top = round(0.985 * min(rate, played_at) / 2)
    assert gains_db(rate, [top], "degraded", played_at) == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize(("anchor", "cutoff"), [("anchor35", 3500), ("anchor70", 7000)])
def test_anchors_are_low_passed(anchor, cutoff):
    below, above = gains_db(48_000, [round(0.97 * cutoff), round(1.1 * cutoff)], anchor)
    assert (abs(below) < 0.1, above < -60) == (True, True)


def test_a_late_and_quiet_copy_is_played_as_the_reference_is():
    clean = sentence(0, 1)
    late = np.pad(clean / 30, (800, 300))

    heard = rendered(clean, late, 16_000, delay_ms=50)

    assert np.abs(heard - rendered(clean, late, 16_000, "reference")).max() < 1e-3
    assert active_level(heard[0], RATE).level_db == pytest.approx(-26, abs=0.1)


def test_damage_is_not_hidden():
    clean = sentence(0, 1)
    stereo, dead_right = np.stack([clean, -clean]), np.stack([clean, 0 * clean])

    assert not rendered(stereo, dead_right, 16_000, channels=2)[1].any()
    assert rendered(stereo, clean, 16_000, channels=2).shape == (2, RATE)
    assert not rendered(clean, clean[:8000], 16_000)[0, RATE // 2 :].any()
    assert np.abs(rendered(clean, clean * 1e-4, 16_000)).max() < 1e-4, "silence stays silent"


@pytest.mark.parametrize("count", [1, 5])
def test_a_trap_is_as_long_as_its_sentence(count):
    speech = rendered(*[sentence(0, 3)] * 2, 16_000)
    trap = ending_in_beeps(speech, count, RATE)
    assert (count_beeps(trap[0]), len(as_pcm([trap]))) == (count, len(as_pcm([speech])))
