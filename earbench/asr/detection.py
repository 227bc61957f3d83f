"""Where a recording holds speech, and not noise, tones or the murmur of a crowd.

The detector is a small network of the phoneme recogniser's design with two states, and like it
ignores gain and any fixed equaliser. scripts/train_speech_detector.py makes its weights.
"""

from functools import cache

import numpy as np

from earbench.asr import features
from earbench.asr.dictionary import DATA
from earbench.asr.network import STEP_FRAMES, Network
from earbench.audio.arrays import Mask, Samples
from earbench.audio.framing import moving_average

RATE = features.RATE
STEP_S = STEP_FRAMES * features.FRAME_SECONDS
WEIGHTS = DATA / "detector" / "speech.npz"

# Each piece is levelled alone, so that a loud ringing tone cannot mask quiet speech after it.
_PIECE_STEPS = 200
_STEP_SAMPLES = STEP_FRAMES * features.HOP
# Noise can pass for a syllable now and then, but not for most of half a second.
_SURE_STEPS = 15
_SURE = 0.9


def speech_chances(samples: Samples, network: Network | None = None) -> Samples:
    """The probability of speech in each `STEP_S` of a 16 kHz signal."""
    steps = -(-len(samples) // _STEP_SAMPLES)
    cuts = np.linspace(0, steps, -(-steps // _PIECE_STEPS) + 1).astype(int)[1:-1]
    chances = []
    for piece in np.split(samples, cuts * _STEP_SAMPLES):
        log_mels = features.log_mels(features.mel_powers(piece))
        scores = (network or _network()).log_likelihoods(log_mels, STEP_FRAMES)
        chances.append(np.exp(scores[:, 1]))
    return np.concatenate(chances)


def speech_steps(chances: Samples) -> Mask:
    """The steps that hold speech; none, unless some stretch surely does."""
    is_sure = moving_average(chances, _SURE_STEPS).max() >= _SURE
    speaking: Mask = (chances > 0.5) & is_sure
    return speaking


@cache
def _network() -> Network:
    with np.load(WEIGHTS) as arrays:
        return Network(**{name: arrays[name].astype(np.float32) for name in arrays})
