"""Thirteen amounts of damage, each 0 for a perfect copy. The constants are set by design."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earbench.audio.arrays import Floats, Mask
from earbench.audio.framing import excerpt, moving_average
from earbench.audio.spectra import decibels
from earbench.scoring.measures.quality.hearing import HOP_S
from earbench.scoring.measures.quality.naturalness import Network, unnaturalness
from earbench.scoring.measures.quality.roughness import roughness
from earbench.scoring.measures.quality.rows import narrowed, smoothed, widened
from earbench.scoring.measures.quality.scene import Scene

# How much each frequency counts towards each indicator.
_ANNOYANCE = {100: 0.08, 300: 0.15, 1000: 0.55, 4000: 1}
_SPEECH_BAND = {80: 0, 200: 0.4, 400: 1, 4500: 1, 7000: 0.3, 8000: 0}
_TREBLE = {6000: 0, 8000: 1, 10_000: 1, 12_000: 0.3, 14_000: 0.1}
_TIMBRE = {80: 0.1, 250: 1, 8000: 1, 14_000: 0.1}
_FORMANTS = {150: 0.1, 500: 0.5, 1000: 1, 5000: 1, 9000: 0.3}

# A band starts to be lost at the first of these, and is gone at the second.
_LOSS_DB = (5, 25)
_LARGEST_ERROR_DB = 12
# Listeners get used to a fixed equaliser, so its cost levels off past this unevenness.
_UNEVEN_DB = 2
# A sound is foreign if it is 3 dB over anything in the reference within 20 ms.
_FOREIGN_MARGIN = 2
_FOREIGN_FRAMES = 5
_PHONE_FRAMES = 5
_SYLLABLE_FRAMES = 15
_CLICK_FRAMES = 7
# A frame's error is a break once it passes twice the usual error, within these limits.
_BREAK_LIMITS = (0.05, 0.25)
# Past this share of the speech's loudness a break is plain, and a larger one is little worse.
_PLAIN_BREAK = 0.4
_HABIT_FRAMES = 10
# Twice as many breaks are 1.5 times as bad.
_BREAK_EXPONENT = 0.6
_SEEN_STALL_S = 0.02
_LONGEST_STALL_S = 0.2

# A hole starts at the first of these losses, and is complete at the second.
_HOLE_DB = (6, 20)

Stall = tuple[int, float]
"""The frame at which the degraded signal paused, and for how many seconds."""


class Indicators(NamedTuple):
    background: float
    """Loudness of added steady noise, over that of the speech."""

    intrusion: float
    """Loudness of other sounds in the pauses: talkers, echoes, changing noise."""

    overlap: float
    """Loudness of other sounds during the speech."""

    modulated_noise: float
    """Loudness of noise that follows the speech, as from quantising or clipping."""

    lost_band: float
    """Auditory bands that are lost below 8 kHz."""

    lost_treble: float
    """Auditory bands that are lost above."""

    uneven_response: float
    """How far from flat the remaining bands are, from 0 to 1."""

    breaks: float
    """Loudness that goes missing or bursts in for a moment."""

    holes: float
    """Speech that is muted or nearly so."""

    envelope_error: float
    """Error in the shape of each sound's spectrum, in dB."""

    smearing: float
    """Loss of the quick changes of level in each band, as from a vocoder or a room."""

    roughness: float
    """Change in how clearly a voice's harmonics stand out."""

    unnaturalness: float
    """How much worse the speech sounds by itself than the reference does, in MOS."""


def indicators_of(
    scene: Scene, stalls: Sequence[Stall], outside: Floats, network: Network
) -> Indicators:
    """`outside` is the loudness of foreign sound in each frame beyond the reference's ends."""
    ear = scene.ear
    response_db = decibels(scene.response)
    lost = np.interp(-response_db, _LOSS_DB, (0, 1))
    # A band that the reference leaves empty cannot be missed.
    audible = scene.band_loudness / (scene.band_loudness + ear.loudness(5 * ear.threshold))

    background = ear.loudness(scene.background, scene.own_background)
    envelope_error, smearing = _envelope_damage(scene, _shares((1 - lost) * ear.curve(_FORMANTS)))
    intrusion, overlap = _foreign_sounds(scene, outside)
    depth = np.interp(scene.loss_db, _HOLE_DB, (0, 1))
    return Indicators(
        background=float(scene.share(background * ear.curve(_ANNOYANCE))),
        intrusion=intrusion,
        overlap=overlap,
        modulated_noise=_modulated_noise(scene),
        lost_band=float(lost * audible @ ear.curve(_SPEECH_BAND)),
        lost_treble=float(lost * audible @ ear.curve(_TREBLE)),
        uneven_response=_unevenness(response_db, (1 - lost) * audible * ear.curve(_TIMBRE)),
        breaks=_breaks(scene, stalls, outside),
        holes=_noticed(scene, np.minimum(scene.spoken, 1) * scene.speech * depth),
        envelope_error=envelope_error,
        smearing=smearing,
        roughness=roughness(scene),
        unnaturalness=unnaturalness(scene, network),
    )


def _modulated_noise(scene: Scene) -> float:
    noise = np.outer(scene.frame_power, scene.surely_modulated)
    loudness = scene.ear.loudness(noise, scene.filtered + scene.masker + scene.background)
    return float(scene.during_speech(scene.share(loudness)))


def _foreign_sounds(scene: Scene, outside: Floats) -> tuple[float, float]:
    """Their loudness in the pauses and during speech, with the loudest moments counting most."""
    own = widened(scene.filtered, _FOREIGN_FRAMES) + scene.noise
    own *= _FOREIGN_MARGIN
    foreign = np.maximum(scene.heard - own, 0)
    loudness = scene.share(scene.ear.loudness(foreign, own + scene.masker))
    cubes = moving_average(loudness, _PHONE_FRAMES) ** 3
    beyond = np.sum(moving_average(outside, _PHONE_FRAMES) ** 3)
    in_pauses = ((1 - scene.speech) @ cubes + beyond) / scene.speech.sum()
    return float(np.cbrt(in_pauses)), float(np.cbrt(scene.during_speech(cubes)))


def _unevenness(response_db: Floats, weights: Floats) -> float:
    limited = np.clip(response_db, -_LARGEST_ERROR_DB, _LARGEST_ERROR_DB)
    shares = _shares(weights)
    variance = np.square(limited - limited @ shares) @ shares
    return float(1 - np.exp(-variance / _UNEVEN_DB**2))


def _breaks(scene: Scene, stalls: Sequence[Stall], outside: Floats) -> float:
    masker = scene.masker + scene.noise
    ours = scene.ear.loudness(scene.filtered + scene.noise, masker)
    theirs = scene.ear.loudness(scene.heard, masker)
    # A sound may come a frame early or late.
    missing = scene.share(np.maximum(narrowed(ours, 3) - theirs, 0))
    added = scene.share(np.maximum(theirs - widened(ours, 3), 0))
    error = missing + _brief(added)

    least, most = _BREAK_LIMITS
    tolerated = min(least + 2 * np.median(error[scene.speech > 0.5]), most)
    excess = np.maximum(error - tolerated, 0)
    for frame, seconds in stalls:
        # The frames on either side saw the edges of the gap. The rest of it counts as a loss of
        # half its length, unless it fell in a pause.
        unseen_s = np.clip(seconds - _SEEN_STALL_S, 0, _LONGEST_STALL_S)
        lost = excess[frame : frame + round(unseen_s / 2 / HOP_S)]
        interrupted = excerpt(scene.frame_loudness, frame - 2, frame + 3).min()
        np.maximum(lost, interrupted / scene.usual_loudness - tolerated, out=lost)

    excess = np.concatenate([excess, np.maximum(_brief(outside) - tolerated, 0)])
    return _noticed(scene, np.square(np.tanh(excess / _PLAIN_BREAK)))


def _noticed(scene: Scene, breaks: Floats) -> float:
    """A break is startling when it starts, and less so as it goes on."""
    recent = np.convolve(breaks, np.ones(_HABIT_FRAMES))[: len(breaks)]
    share = np.sum(breaks / np.sqrt(1 + recent)) / scene.speech.sum()
    return float(share**_BREAK_EXPONENT)


def _brief(loudness: Floats) -> Floats:
    """Erosion and then dilation leave what lasts, which is another sound and not a click."""
    brief: Floats = loudness - widened(narrowed(loudness, _CLICK_FRAMES), _CLICK_FRAMES)
    return brief


def _envelope_damage(scene: Scene, shares: Floats) -> tuple[float, float]:
    """The error in each sound's spectrum, and the share of the movement in time that is lost."""
    floor = scene.masker + scene.noise + scene.ear.threshold
    levels_db = decibels(scene.filtered + scene.noise + floor)
    error_db = decibels(scene.heard + floor) - levels_db
    np.clip(error_db, -_LARGEST_ERROR_DB, _LARGEST_ERROR_DB, out=error_db)

    # Averaging over a phone's length forgives errors of phase and of fine timing.
    shape_db = smoothed(error_db - (error_db @ shares)[:, None], _PHONE_FRAMES)
    shape_error = scene.during_speech(np.sqrt(np.square(shape_db) @ shares))

    # Errors that go either way cancel here. Only those that oppose the movement are left.
    levels_db -= smoothed(levels_db, _SYLLABLE_FRAMES)
    error_db -= smoothed(error_db, _SYLLABLE_FRAMES)
    opposed = -scene.during_speech(levels_db * error_db @ shares)
    movement = scene.during_speech(np.square(levels_db) @ shares)
    return float(shape_error), max(float(opposed / (movement + 1)), 0.0)


def _shares(weights: Floats | Mask) -> Floats:
    """Weights that sum to 1, or zeros if there are none."""
    return np.asarray(weights / (weights.sum() + 1e-20), np.float32)
