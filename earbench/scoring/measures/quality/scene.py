"""The degraded signal taken apart, as a listener takes it apart:

    degraded = response x reference + background + modulated noise + whatever is left

The first three are fixed for the whole recording. Estimating them first means that a lost band or
a hiss is heard once, as itself, and not again as damage to every frame.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from earbench.audio.arrays import Floats
from earbench.audio.framing import moving_average
from earbench.audio.spectra import decibels
from earbench.scoring.measure import MeasureError
from earbench.scoring.measures.quality.hearing import Ear, Spectrogram
from earbench.scoring.measures.quality.rows import narrowed, quantile

_LISTENING_LEVEL = 10 ** (73 / 10)
_TELEPHONE_HZ = (300, 3400)
# A frame is half speech and half pause at this share of the usual loudness.
_SPEECH_EDGE = 0.3
# Steady noise shows in the quietest frames, and modulated noise in the valleys of loud ones.
_QUIETEST_SHARE = 0.15
_VALLEY_SHARE = 0.3
# More than this in a band is a new sound, not a louder old one.
_GREATEST_BOOST = 10.0
_WANDER_FRAMES = 51
_WIDEST_WANDER_DB = 13
_WANDER_FORGIVEN = 0.75


@dataclass(frozen=True)
class Scene:
    ear: Ear
    reference: Spectrogram
    degraded: Spectrogram

    calibration: tuple[float, float]
    """The gains that take each of them to the listening level, at which all the rest is."""

    heard: Floats
    """The degraded signal, by frame and band."""

    frame_power: Floats
    frame_loudness: Floats
    band_loudness: Floats
    """Of the reference. Each band's is its mean during speech."""

    usual_loudness: float
    """Of a frame of its speech."""

    speech: Floats
    """How surely each frame is speech, from 0 to 1."""

    in_pauses: Floats
    """The upper quartile of what is heard in the quietest frames, by band."""

    response: Floats
    """The gain in power of each band."""

    filtered: Floats
    """The reference through that response."""

    masker: Floats
    """The power that the filtered reference hides."""

    own_background: Floats
    """The filtered reference's steady noise, by band."""

    background: Floats
    """The steady noise that was added, by band."""

    modulated: Floats
    """Noise that rises and falls with the speech, by band, for a frame of power 1."""

    surely_modulated: Floats
    """The part of it that is nearly always there, unlike errors that go either way."""

    @cached_property
    def noise(self) -> Floats:
        """Both kinds of added noise, by frame and band."""
        return self.background + np.outer(self.frame_power, self.modulated)

    @cached_property
    def spoken(self) -> Floats:
        """The loudness of each frame of the filtered reference, over all the steady noise."""
        above = np.maximum(self.filtered - self.own_background, 0)
        return self.share(self.ear.loudness(above, self.own_background + self.background))

    @cached_property
    def loss_db(self) -> Floats:
        """How far each frame is under the reference, which may be a frame early or late."""
        expected, noise = narrowed(self.filtered.sum(axis=1), 3), self.background.sum()
        # Speech under the noise is not known to be lost.
        loss: Floats = decibels(expected) - decibels(self.heard.sum(axis=1) - noise, noise / 3 + 1)
        return loss

    def during_speech(self, by_frame: Floats) -> Floats:
        """The mean over the frames of speech."""
        mean: Floats = self.speech @ by_frame / self.speech.sum()
        return mean

    def share(self, loudness: Floats) -> Floats:
        """The sum over bands, as a share of the usual loudness of the speech."""
        total: Floats = loudness.sum(axis=-1) / self.usual_loudness
        return total


def take_apart(
    ear: Ear,
    reference: Spectrogram,
    degraded: Spectrogram,
    calibration: tuple[float, float] | None = None,
) -> Scene:
    """A part of a recording takes the `calibration` of the whole: nobody turns it up midway."""
    our_gain, their_gain = calibration or calibration_of(ear, reference, degraded)
    ours, theirs = reference.bands * our_gain, degraded.bands * their_gain
    survives = _telephone(ear, theirs) > _telephone(ear, ours) / 4

    loudness = ear.loudness(ours)
    by_frame = loudness.sum(axis=1)
    usual_loudness = float(np.average(by_frame, weights=by_frame))
    odds = (by_frame / (_SPEECH_EDGE * usual_loudness)) ** 4
    speech = odds / (1 + odds)

    quiet = by_frame <= quantile(by_frame, _QUIETEST_SHARE)
    our_floor, their_floor = quantile(ours[quiet], 0.5), quantile(theirs[quiet], 0.5)
    response = _response(
        ear,
        ours,
        theirs,
        noise=np.maximum(their_floor - our_floor, 0),
        evidence=np.square(loudness) * (speech * survives)[:, None],
    )
    filtered = ours * response
    background = np.maximum(their_floor - our_floor * response, 0)
    filtered *= _wander(ear, filtered, theirs, background, speech)[:, None]
    masker = ear.masked_by(filtered)

    talking, frame_power = speech > 0.5, ours.sum(axis=1)
    surely, usually = _valley_filling(
        (filtered + masker + background + ear.threshold)[talking] / frame_power[talking, None],
        (theirs - filtered - background)[talking] / frame_power[talking, None],
    )
    return Scene(
        ear=ear,
        reference=reference,
        degraded=degraded,
        calibration=(our_gain, their_gain),
        heard=theirs,
        frame_power=frame_power,
        frame_loudness=by_frame,
        band_loudness=speech @ loudness / speech.sum(),
        usual_loudness=usual_loudness,
        speech=speech,
        in_pauses=quantile(theirs[quiet], 0.75),
        response=response,
        filtered=filtered,
        masker=masker,
        own_background=our_floor * response,
        background=background,
        modulated=usually,
        surely_modulated=surely,
    )


def _usual_power(bands: Floats) -> float:
    # Weighting each frame by its amplitude finds the level of speech however long the pauses are.
    amplitude = np.sqrt(bands.sum(axis=1, dtype=np.float64))
    if not amplitude.any():
        raise MeasureError("The reference has no sound in the band of speech.")
    return float(np.average(amplitude, weights=amplitude) ** 2)


def calibration_of(ear: Ear, reference: Spectrogram, degraded: Spectrogram) -> tuple[float, float]:
    """The degraded signal's gain is the one that restores the speech that is there."""
    ours, theirs = reference.bands, degraded.bands
    our_gain = _LISTENING_LEVEL / _usual_power(ours)
    our_power, their_power = our_gain * _telephone(ear, ours), _telephone(ear, theirs)
    gains = their_power / (our_power + 1e-9)
    amplitude = np.sqrt(our_power)
    overall = (amplitude @ their_power) / (amplitude @ our_power)
    present = gains >= overall / 100
    usual = float(np.quantile(gains, 0.5, weights=amplitude * present, method="inverted_cdf"))
    # Nothing at all may be left once the signal is aligned, and then any gain will do.
    return our_gain, 1 / (usual or 1)


def _response(ear: Ear, ours: Floats, theirs: Floats, noise: Floats, evidence: Floats) -> Floats:
    """Each band's mean gain in dB, at the moments when its speech stands clear of the noise."""
    weights = evidence * ours / (ours + 3 * noise + ear.threshold)
    floor = ear.threshold / 10
    gains_db = decibels((theirs + floor) / (ours + noise + floor))
    mean_db = (weights * gains_db).sum(axis=0) / (weights.sum(axis=0) + 1e-9)
    response: Floats = np.minimum(10 ** (mean_db / 10), _GREATEST_BOOST)
    return response


def _wander(ear: Ear, ours: Floats, theirs: Floats, noise: Floats, speech: Floats) -> Floats:
    """The part of a slow change in level, as from a gain control, that listeners let pass."""
    our_power, their_power = _telephone(ear, ours), _telephone(ear, theirs)
    floor = _telephone(ear, ear.threshold)
    gains_db = decibels((their_power + floor) / (our_power + _telephone(ear, noise) + floor))
    # The level is judged by the loud frames, and not by those that were lost or drowned.
    weights = speech * np.sqrt(our_power) * (np.abs(gains_db) < _WIDEST_WANDER_DB)
    sums, totals = (moving_average(each, _WANDER_FRAMES) for each in (weights * gains_db, weights))
    slow_db = sums / (totals + 0.01 * weights.mean() + 1e-9)
    return np.asarray(10 ** (_WANDER_FORGIVEN * slow_db / 10), np.float32)


def _telephone(ear: Ear, bands: Floats) -> Floats:
    """The power in the band that every codec keeps."""
    low, high = np.searchsorted(ear.hertz, _TELEPHONE_HZ)
    power: Floats = bands[..., low:high].sum(axis=-1)
    return power


def _valley_filling(expected: Floats, excess: Floats) -> Floats:
    """The lower quartile and the median of each band's excess, where least is expected of it."""
    count = int(_VALLEY_SHARE * len(expected))
    valleys = np.argpartition(expected, count, axis=0)[: count + 1]
    chosen = np.take_along_axis(excess, valleys, axis=0)
    filling = [quantile(chosen, 0.25), quantile(chosen, 0.5)]
    return np.maximum(filling, 0, dtype=np.float32)
