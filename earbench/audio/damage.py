"""Plain faults that a score may hide: clipping, a lost band, a change of gain, missing speech."""

from typing import NamedTuple

import numpy as np

from earbench.audio.arrays import Floats, Indices, Mask, Samples
from earbench.audio.fir import weighted_sums
from earbench.audio.framing import frame_power, frames, hann, moving_average
from earbench.audio.spectra import decibels, power_blocks

BIN_HZ = 31.25
# A recording's band ends 60 dB under its strongest part; a copy's, where it has lost 20 dB.
_BAND_EDGE_DB = 60
_BAND_LOSS_DB = 20
# Where the reference is faint, a copy's rounding noise must not pass for what is left of it.
_NOISE_FLOOR_DB = 66
_SMOOTHING_BINS = 5

# Measures stop short of the reference's Nyquist frequency, and listeners at about 16 kHz.
_JUDGED_SHARE = 0.85
_HIGHEST_HEARD_HZ = 16_000
_USUAL_TREBLE_GAIN = 4
NO_ADDED_TREBLE_DB = -40.0

_STEP_S = 0.0025
_STEPS_IN_FRAME = 4
# Frames within P.56's margin of the usual level are speech. They count as missing 20 dB down.
_SPEECH_MARGIN = 10**-1.59
_MISSING = 10**-2.0
_STEPS_IN_A_GAP = 40
_FAINTEST_BACKGROUND = 10**-7.0


def clipped_share(samples: Samples) -> float:
    return len(clipped_samples(samples)) / len(samples)


def clipped_samples(samples: Samples) -> Indices:
    """The samples on a flat top or bottom, at whatever level the signal was clipped."""
    clipped = [np.empty(0, np.intp)]
    for extreme in {samples.max(), samples.min()} - {0}:
        at = np.flatnonzero(samples == extreme)
        if np.any(at[2:] - at[:-2] == 2):
            clipped.append(at)
    return np.sort(np.concatenate(clipped))


def long_term_spectrum(samples: Samples, rate: int) -> Floats:
    """Mean power in dB at about every `BIN_HZ`, from 0 to the Nyquist frequency."""
    length = 2 * round(rate / BIN_HZ / 2)
    rows = frames(samples, length, length)
    total = np.zeros(length // 2 + 1)
    for power in power_blocks(rows, hann(length, periodic=True), length):
        total += power.sum(axis=0)
    # An offset is not sound, and the window spreads it over two bins.
    total[:2] = total[2]
    return decibels(moving_average(total, _SMOOTHING_BINS) / len(rows))


def bandwidths(reference: Floats, degraded: Floats, rate: int) -> tuple[float, float]:
    """From two long-term spectra: where the reference's band ends, and how much of it survives."""
    present = reference > reference.max() - _BAND_EDGE_DB
    change = degraded - reference
    strongest = reference >= reference.max() - _BAND_LOSS_DB
    survives = present & (change > np.median(change[strongest]) - _BAND_LOSS_DB)
    survives &= degraded > degraded.max() - _NOISE_FLOOR_DB
    bin_hz = rate / 2 / (len(reference) - 1)
    return _top_bin(present) * bin_hz, _top_bin(survives) * bin_hz


def added_treble_db(
    reference: Floats, reference_rate: int, degraded: Floats, degraded_rate: int
) -> float:
    """From two long-term spectra: whistles and images at the top of the reference's band or above.

    Only what stands over both the reference and the band just below counts, so hiss does not.
    """
    hertz = np.linspace(0, degraded_rate / 2, len(degraded))
    reference_hertz = np.linspace(0, reference_rate / 2, len(reference))
    ours = np.interp(hertz, reference_hertz, 10 ** (reference / 10), right=0)
    theirs = 10 ** (degraded / 10)
    edge_hz = _JUDGED_SHARE * reference_rate / 2
    judged = hertz < edge_hz
    treble = ~judged & (hertz <= _HIGHEST_HEARD_HZ)
    if not treble.any():
        return NO_ADDED_TREBLE_DB
    ours, theirs = ours / ours[judged].sum(), theirs / theirs[judged].sum()
    just_below = np.median(theirs[judged & (hertz > _JUDGED_SHARE * edge_hz)])
    added = np.maximum(theirs - _USUAL_TREBLE_GAIN * np.maximum(ours, just_below), 0)
    return max(float(decibels(added[treble].sum())), NO_ADDED_TREBLE_DB)


def _top_bin(mask: Mask) -> int:
    return int(np.flatnonzero(mask).max(initial=0))


class Losses(NamedTuple):
    gain_db: float | None
    """Over the speech that is there, if any is."""

    missing_speech: float
    background_gap_db: float = 0


def losses_of(reference: Samples, degraded: Samples, rate: int) -> Losses:
    step = round(_STEP_S * rate)
    ours, theirs = (_telephone_power(signal, rate, step) for signal in (reference, degraded))
    speech = _speech(ours)
    in_both = speech & _speech(theirs)
    if not in_both.any():
        return Losses(None, 1.0)

    usual_gain = np.median(theirs[in_both] / ours[in_both])
    # From frames to the steps that they cover, so that a short hole is counted at its full length.
    missing = _covered(speech & (theirs < _MISSING * usual_gain * ours))
    speaking = _covered(speech)
    kept = speaking & ~missing
    share = float(missing.sum() / speaking.sum())
    if not kept.any():
        return Losses(None, share)
    before, after = (
        decibels(frame_power(signal - signal.mean(), step)[kept].sum())
        for signal in (reference, degraded)
    )
    return Losses(float(after - before), share, _background_gap(ours, theirs / usual_gain, speech))


def _background_gap(ours: Floats, theirs: Floats, speech: Mask) -> float:
    """How far the background of the pauses sinks at worst, from what is mostly kept of it."""
    pauses = moving_average(speech.astype(float), _STEPS_IN_A_GAP) == 0
    if not pauses.any():
        return 0
    faintest = _FAINTEST_BACKGROUND * ours[speech].mean()
    before, after = (moving_average(each, _STEPS_IN_A_GAP)[pauses] for each in (ours, theirs))
    kept_db = decibels((after + faintest) / (before + faintest))
    return float(max(min(np.quantile(kept_db, 0.75), 0) - kept_db.min(), 0))


def _telephone_power(samples: Samples, rate: int, step: int) -> Floats:
    """Power from 300 to 3400 Hz, which every codec keeps, in a 10 ms frame from each step."""
    time = np.arange(-20, 21) / rate
    band_pass = (6800 * np.sinc(6800 * time) - 600 * np.sinc(600 * time)) / rate * hann(len(time))
    filtered = weighted_sums(samples, band_pass - band_pass.mean(), -(len(time) // 2), len(samples))
    return np.convolve(frame_power(filtered, step), np.ones(_STEPS_IN_FRAME), "valid")


def _speech(power: Floats) -> Mask:
    # Weighting each frame by its amplitude finds the level of speech however long the pauses are.
    amplitude = np.sqrt(power)
    usual = (power.sum() / (amplitude.sum() + 1e-30)) ** 2
    speech: Mask = power > _SPEECH_MARGIN * usual
    return speech


def _covered(frame_mask: Mask) -> Mask:
    return np.convolve(frame_mask, np.ones(_STEPS_IN_FRAME)) > 0
