"""The pitch of speech, by pYIN (Mauch and Dixon, ICASSP 2014).

It follows `librosa.pyin(sr=16000, fmin=60, fmax=500, frame_length=1024, hop_length=160)`, with that
function's other defaults, and is tested against it. Each frame's dips of YIN's difference function
are candidates, and a hidden Markov model of pitch and voicing picks the likeliest path.
"""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earbench.audio.arrays import Floats, Indices, Samples
from earbench.audio.framing import blocks, chunks, excerpt, frames

RATE = 16_000
HOP = 160
LOWEST_HZ, HIGHEST_HZ = 60, 500

_LENGTH = 1024
_N_FFT = 1296
_SHORTEST_PERIOD, _LONGEST_PERIOD = RATE // HIGHEST_HZ, -(-RATE // LOWEST_HZ)
_BINS_AN_OCTAVE = 120
_BINS = int(_BINS_AN_OCTAVE * np.log2(HIGHEST_HZ / LOWEST_HZ)) + 1

# YIN's threshold is one of these, by a beta(2, 18) distribution.
_THRESHOLDS = np.arange(1, 101) / 100
_THRESHOLD_CHANCES = np.diff(1 - (1 - _THRESHOLDS) ** 18 * (1 + 18 * _THRESHOLDS), prepend=0)
# Of the dips below a threshold, each is this much less likely than the one before.
_NEXT_DIP = float(np.exp(-2))
# By a dip's place among them, from 1, and by how many there are. A byte holds either number.
_DIP_WEIGHTS = np.append(0, _NEXT_DIP ** np.arange(255))
_DIP_TOTALS = np.maximum(np.cumsum(_DIP_WEIGHTS), 1)
_NO_DIP = 0.01
_VOICING_SWITCH = 0.01
_LARGEST_STEP = 20
_IMPOSSIBLE = float(np.finfo(float).tiny)

# A long signal is decoded in pieces, each with enough around it for the paths to have merged.
_PIECE_FRAMES, _CONTEXT_FRAMES = 3000, 200


def track_pitch(samples: Samples) -> Floats:
    """The pitch in Hz at each 10 ms of a 16 kHz signal, and NaN where it is not voiced."""
    count, paths = len(samples) // HOP + 1, []
    for piece in chunks(count, _PIECE_FRAMES):
        first = max(piece.start - _CONTEXT_FRAMES, 0)
        last = min(piece.stop + _CONTEXT_FRAMES, count) - 1
        padded = excerpt(samples, first * HOP - _LENGTH // 2, last * HOP + _LENGTH // 2)
        rows = frames(padded, _LENGTH, HOP)
        chances = [_pitch_chances(_differences(rows[some])) for some in blocks(*rows.shape)]
        path = _best_path(np.concatenate(chances))
        paths.append(path[piece.start - first : piece.stop - first])
    states = np.concatenate(paths)
    return np.where(states < _BINS, LOWEST_HZ * 2 ** (states / _BINS_AN_OCTAVE), np.nan)


def _differences(rows: Floats) -> Floats:
    """YIN's cumulative mean normalised difference, at each period that is a pitch in range."""
    rows = rows.astype(np.float64)
    spectra = np.fft.rfft(rows, _N_FFT)
    products = np.fft.irfft(spectra.real**2 + spectra.imag**2)[:, : _LONGEST_PERIOD + 1]
    passed = np.cumsum(np.square(rows[:, :_LONGEST_PERIOD]), axis=1)
    differences = 2 * (products[:, :1] - products[:, 1:]) - passed
    means = np.cumsum(differences, axis=1) / np.arange(1, _LONGEST_PERIOD + 1)
    normalised: Floats = (differences / (means + _IMPOSSIBLE))[:, _SHORTEST_PERIOD - 1 :]
    return np.ascontiguousarray(normalised)


def _pitch_chances(differences: Floats) -> Floats:
    """Each frame's probability of each pitch bin. What is left over is that of being unvoiced."""
    is_dip = np.ones(differences.shape, bool)
    is_dip[:, 1:] = differences[:, 1:] < differences[:, :-1]
    is_dip[:, 0] = differences[:, 0] < differences[:, 1]
    is_dip[:, 1:-1] &= differences[:, 1:-1] <= differences[:, 2:]
    deepest = np.where(is_dip, differences, np.inf).argmin(axis=1)
    matters = differences < _THRESHOLDS[-1]
    matters[np.arange(len(deepest)), deepest] = True
    frame, at = np.nonzero(is_dip & matters)
    depths = differences[frame, at]

    # For each dip and threshold: how many dips of its frame are below, before it and in all.
    below = depths[:, None] < _THRESHOLDS
    # The running counts wrap around, and their differences are still right.
    passed = np.zeros((len(at) + 1, len(_THRESHOLDS)), np.uint8)
    np.cumsum(below, axis=0, dtype=np.uint8, out=passed[1:])
    bounds = passed[np.searchsorted(frame, np.arange(len(differences) + 1))]
    ranks, counts = passed[:-1] - bounds[frame], np.diff(bounds, axis=0)
    portions = _THRESHOLD_CHANCES / _DIP_TOTALS[counts]
    shares = np.einsum("dt,dt->d", _DIP_WEIGHTS.take(below * (ranks + 1)), portions[frame])
    shares += (at == deepest[frame]) * (_NO_DIP * ((counts == 0) @ _THRESHOLD_CHANCES))[frame]

    periods = (_SHORTEST_PERIOD + at).astype(float)
    inner = (at > 0) & (at < differences.shape[1] - 1)
    before, after = (
        differences[frame[inner], at[inner] + side] - depths[inner] for side in (-1, 1)
    )
    periods[inner] += (before - after) / (before + after) / 2
    pitches = np.round(_BINS_AN_OCTAVE * np.log2(RATE / periods / LOWEST_HZ)).clip(0, _BINS)
    chances = np.zeros((len(differences), _BINS + 1))
    np.add.at(chances, (frame, pitches.astype(np.intp)), shares)
    return chances[:, :_BINS]


def _best_path(chances: Floats) -> Indices:
    """The state of each frame: a pitch bin, plus `_BINS` if it is unvoiced.

    Viterbi's search, which keeps only the best scores and finds the steps again from them.
    """
    triangle = 1 - np.abs(np.arange(-_LARGEST_STEP, _LARGEST_STEP + 1)) / (_LARGEST_STEP + 1)
    steps = np.log(triangle)
    # From the voicing of the last axis but one to that of the first, at the pitch of the last.
    leaving = np.log(
        [[1 - _VOICING_SWITCH, _VOICING_SWITCH], [_VOICING_SWITCH, 1 - _VOICING_SWITCH]]
    )
    leaving = leaving[:, :, None] - np.log(np.convolve(np.ones(_BINS), triangle, "same"))

    scores = np.empty((len(chances), 2, _BINS), np.float32)
    scores[:, 0] = np.log(chances + _IMPOSSIBLE)
    scores[:, 1] = np.log(np.maximum(1 - chances.sum(axis=1), 0) / _BINS + _IMPOSSIBLE)[:, None]
    steps, leaving = steps.astype(np.float32), leaving.astype(np.float32)

    # Both voicings lie in one row, with room for the largest step around each.
    padded = np.full((3, _BINS + _LARGEST_STEP), -np.inf, np.float32)
    width = 2 * padded.shape[1]
    shifted = sliding_window_view(padded.ravel(), width)[: len(steps)]
    costs, sums = np.repeat(steps[:, None], width, axis=1), np.empty(shifted.shape, np.float32)
    highest = np.maximum.reduce
    for before, now in pairwise(scores):
        # Scores near zero keep their precision.
        before -= highest(before, axis=None)
        highest(before + leaving, axis=1, out=padded[:2, _LARGEST_STEP:])
        now += highest(np.add(shifted, costs, out=sums)).reshape(2, -1)[:, :_BINS]

    path = [int(scores[-1].argmax())]
    for before in scores[-2::-1]:
        voicing, pitch = divmod(path[-1], _BINS)
        low, high = max(pitch - _LARGEST_STEP, 0), min(pitch + _LARGEST_STEP + 1, _BINS)
        arriving = before[:, low:high] + leaving[voicing, :, low:high]
        arriving += steps[low - pitch + _LARGEST_STEP :][: high - low]
        voicing, offset = divmod(int(arriving.argmax()), high - low)
        path.append(voicing * _BINS + low + offset)
    return np.array(path[::-1])
