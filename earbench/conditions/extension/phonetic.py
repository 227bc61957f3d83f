"""What ABE2 adds to the codebook's model (section 2.2 of Bauer and others).

The paper gives no depths or thresholds for its pause detector and its classifier, nor the sounds
that the classifier suppresses. Those here are chosen.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from earbench.audio.arrays import Floats, Indices, Mask
from earbench.audio.framing import moving_average
from earbench.audio.spectra import decibels
from earbench.conditions import filters
from earbench.conditions.enhancers import track_noise
from earbench.conditions.extension.bands import BIN_HZ, TELEPHONE, Narrowband
from earbench.conditions.extension.codebook import CodebookHmm, lbg, nearest

SIBILANTS = ("s", "z")
# In the telephone band these pass for /s/, and extending them as such gives a lisp.
_SUPPRESSED = ("f", "v", "th", "dh", "hh")
_SUPPRESSION_DB = 10

_SIBILANT_STATES = 8
_SIBILANT_CANDIDATES = 64
_OTHER_STATES = 16

# Below the first SNR is a pause, above the second is speech, and between them is a transition.
_PAUSE_SNRS_DB = (3, 9)
_PAUSE_ATTENUATION_DB = 10
_PAUSE_SMOOTHING_FRAMES = 3

# ABE2A, B and C: the attenuation in dB, and the cut-off in Hz.
_STRENGTHS = {"A": (3, 6800), "B": (6, 6300), "C": (9, 5800)}
_POST_FILTER_ORDER = 6
_LOG_POWER_A_DB = np.log(10) / 10


@dataclass(frozen=True)
class PhoneticHmm:
    envelopes: CodebookHmm
    classifier: CodebookHmm
    """Its states are the phones. It gives the probability of one that is to be suppressed."""

    @classmethod
    def fit(cls, rows: Floats, envelopes: Floats, phones: np.ndarray, dimensions: int) -> Self:
        sibilant, suppressed = np.isin(phones, SIBILANTS), np.isin(phones, _SUPPRESSED)
        states = _states(envelopes, sibilant)
        _, phone_states = np.unique(phones, return_inverse=True)
        return cls(
            CodebookHmm.fit(rows, envelopes, states, dimensions, _SIBILANT_STATES),
            CodebookHmm.fit(rows, suppressed[:, None] * 1.0, phone_states, dimensions),
        )

    def estimate(self, rows: Floats) -> Floats:
        envelopes = self.envelopes.estimate(rows)
        envelopes[:, :1] -= _LOG_POWER_A_DB * _SUPPRESSION_DB * self.classifier.estimate(rows)
        return envelopes


def pause_attenuation(speech: Narrowband) -> Floats:
    """What to take from each frame's log level, so that the noise of a pause is not extended."""
    power = speech.power[:, TELEPHONE]
    smoothed = moving_average(power.sum(axis=1), _PAUSE_SMOOTHING_FRAMES)
    snr_db = decibels(smoothed / track_noise(power).sum(axis=1))
    attenuation_db: Floats = np.interp(snr_db, _PAUSE_SNRS_DB, (_PAUSE_ATTENUATION_DB, 0))
    return attenuation_db * float(_LOG_POWER_A_DB)


def post_filter(strength: str) -> filters.Response:
    """The paper gives a cut-off and no slope. This one is Butterworth's."""
    attenuation_db, cutoff_hz = _STRENGTHS[strength]
    roll_off_db = 10 * np.log10(1 + (BIN_HZ / cutoff_hz) ** (2 * _POST_FILTER_ORDER))
    return dict(zip(BIN_HZ, -attenuation_db - roll_off_db, strict=True))


def _states(envelopes: Floats, sibilant: Mask) -> Indices:
    """/s/ and /z/ get the candidates whose shape, level aside, is farthest from the mean."""
    hisses, others = envelopes[sibilant], envelopes[~sibilant]
    candidates = lbg(hisses, _SIBILANT_CANDIDATES)
    individuality = np.linalg.norm((candidates - hisses.mean(axis=0))[:, 1:], axis=1)
    states = np.empty(len(envelopes), np.intp)
    states[sibilant] = nearest(hisses, candidates[np.argsort(individuality)[-_SIBILANT_STATES:]])
    states[~sibilant] = _SIBILANT_STATES + nearest(others, lbg(others, _OTHER_STATES))
    return states
