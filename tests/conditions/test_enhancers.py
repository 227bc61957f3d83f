import numpy as np
import pytest

from earbench.conditions import degrade, stft
from earbench.conditions.enhancers import Mmse, Subtraction, track_noise
from earbench.conditions.masks import auditory_channels
from earbench.conditions.subspace import masking_threshold
from earbench.errors import InputError
from tests.conditions.helpers import RATE, power_db, snr_db, white

ENHANCERS = [
    *("subtraction", "mmse", "subspace", "pklt"),
    *("subtraction:1:slope=0:of=magnitude:window=hamming", "mmse:window=hamming"),
]
MASKS = ["ibm:stft", "ibm:gammatone", "ibm:gammachirp"]


@pytest.mark.parametrize("length", [1600, 1601, 1759])
@pytest.mark.parametrize("window", ["root-hann", "hamming"])
def test_frames_add_back_to_the_signal(length, window):
    samples = white()[:length]
    spectra = stft.analyse(samples, 160, window)
    assert np.allclose(stft.synthesise(spectra, length, window), samples, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "left"),
    [({"factor": 1, "slope": 0, "floor": 0}, [19, 0]), ({"floor": 0.1}, [19, 0.1])],
)
def test_magnitudes_are_subtracted_as_in_equations_1_and_2(options, left):
    # The noise's mean magnitude is 1, and the frame's SNR of over 20 dB makes the factor 1.
    noisy, noise = np.array([[20, 0.5]]), np.full((1, 2), 4 / np.pi)
    gain = Subtraction(of="magnitude", **options).gain(noisy**2, noise)
    assert (gain * noisy)[0] == pytest.approx(left)


def test_a_tone_masks_less_than_noise_does_and_mostly_upwards():
    tone = np.where(np.arange(129) == 32, 1.0, 1e-12)  # 1 kHz, in the ninth critical band
    below_tone, below_noise = 10 * np.log10(masking_threshold(np.stack([tone, tone**0]), 8000))
    # Spreading leaves a band about 60% of its own power.
    assert below_tone[32] == pytest.approx(-(14.5 + 9) - 2.2, abs=0.3)
    assert below_tone[44] > below_tone[22] + 5
    assert below_noise[32] == pytest.approx(10 * np.log10(5) - 5.5, abs=1)


def test_the_tracker_follows_noise_that_rises():
    power = stft.power(stft.analyse(np.concatenate([white(3), 4 * white(4, seed=2)]), 160))
    tracked = track_noise(power)
    for second in (slice(190, 290), slice(590, 690)):
        assert abs(10 * np.log10(tracked[second].mean() / power[second].mean())) < 2


def test_mmse_tends_to_wieners_gain_at_high_snr():
    gain = Mmse(smoothing=0).gain(np.array([[101.0]]), np.array([[1.0]]))
    assert gain == pytest.approx(100 / 101, rel=0.005)


@pytest.mark.parametrize("step", ENHANCERS + MASKS)
def test_noise_falls_with_no_pause_at_the_start_to_learn_from(speech, step):
    clean = speech[RATE // 2 : 3 * RATE]
    noisy, enhanced = (degrade(clean, RATE, chain) for chain in ("noise:5", f"noise:5,{step}"))
    # pklt leaves in the noise that speech masks.
    assert snr_db(clean, enhanced) > snr_db(clean, noisy) + (2 if step == "pklt" else 3)


@pytest.mark.parametrize("step", ENHANCERS)
def test_an_enhancer_ignores_gain_and_spares_clean_speech(speech, step):
    clean = speech[: 2 * RATE]
    enhanced = degrade(clean, RATE, step)
    assert snr_db(clean, enhanced) > 15
    assert snr_db(enhanced, degrade(clean, RATE, f"gain:-30,{step},gain:30")) > 30


@pytest.mark.parametrize("mask", MASKS)
def test_a_mask_keeps_all_or_nothing_at_the_extremes(mask):
    clean = degrade(white(1), RATE, "telephone")
    noisy = degrade(clean, RATE, "noise:40")
    assert snr_db(noisy, degrade(clean, RATE, f"noise:40,{mask}:-200")) > 50
    assert power_db(degrade(clean, RATE, f"noise:40,{mask}:200")) < -200


def test_a_mask_needs_to_know_the_noise():
    with pytest.raises(InputError, match="straight after noise"):
        degrade(white(), RATE, "noise:5,telephone,ibm")


def test_a_gammatone_is_one_erb_wide_and_a_gammachirp_leans_low():
    hertz = np.arange(8001, dtype=np.float32)
    band, tone = list(auditory_channels("gammatone", hertz))[64]
    _, chirp = list(auditory_channels("gammachirp", hertz))[64]
    peak = tone.argmax()
    assert np.sum(tone**2) == pytest.approx(24.7 * (0.00437 * hertz[band][peak] + 1), rel=0.01)
    assert abs(chirp.argmax() - peak) <= 1
    assert chirp[peak - 300] > 2 * chirp[peak + 300]
    assert max(tone[0], tone[-1], chirp[0], chirp[-1]) < 10 ** (-40 / 20)
