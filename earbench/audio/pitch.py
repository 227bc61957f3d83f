"""The pitch of speech, by pYIN (Mauch and Dixon, ICASSP 2014).

It follows `librosa.pyin(sr=16000, fmin=60, fmax=500, frame_length=1024, hop_length=160)`, with that
function's other defaults, and is tested against it. Each frame's dips of YIN's difference function
are candidates, and a hidden Markov model of pitch and voicing picks the likeliest path.
"""

import numpy as np
from numpy.typing import NDArray

from earbench.audio.arrays import Floats, Indices, Samples
from earbench.audio.framing import blocks, chunks, excerpt, frames
from earbench.compiled import compiled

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


@compiled()
def _pitch_chances(differences: Floats) -> Floats:
    """Each frame's probability of each pitch bin. What is left over is that of being unvoiced."""
    count, periods = differences.shape
    chances = np.zeros((count, _BINS))
    dips = np.empty(periods, np.intp)
    for frame in range(count):
        curve, found, deepest = differences[frame], 0, 0
        for at in range(periods):
            is_dip = curve[0] < curve[1] if at == 0 else curve[at] < curve[at - 1]
            if is_dip and (at == periods - 1 or curve[at] <= curve[at + 1]):
                dips[found] = at
                if curve[at] < curve[dips[deepest]]:
                    deepest = found
                found += 1

        shares = np.zeros(found)
        for step in range(len(_THRESHOLDS) if found else 0):
            total, weight = 0.0, 1.0
            for dip in range(found):
                if curve[dips[dip]] < _THRESHOLDS[step]:
                    total += weight
                    weight *= _NEXT_DIP
            if total == 0:
                shares[deepest] += _NO_DIP * _THRESHOLD_CHANCES[step]
                continue
            weight = _THRESHOLD_CHANCES[step] / total
            for dip in range(found):
                if curve[dips[dip]] < _THRESHOLDS[step]:
                    shares[dip] += weight
                    weight *= _NEXT_DIP

        for dip in range(found):
            at = dips[dip]
            period = float(_SHORTEST_PERIOD + at)
            if 0 < at < periods - 1:
                before, after = curve[at - 1] - curve[at], curve[at + 1] - curve[at]
                period += (before - after) / (before + after) / 2
            pitch = max(round(_BINS_AN_OCTAVE * np.log2(RATE / period / LOWEST_HZ)), 0)
            if pitch < _BINS:
                chances[frame, pitch] += shares[dip]
    return chances


def _best_path(chances: Floats) -> Indices:
    """The state of each frame: a pitch bin, plus `_BINS` if it is unvoiced."""
    steps = 1 - np.abs(np.arange(-_LARGEST_STEP, _LARGEST_STEP + 1)) / (_LARGEST_STEP + 1)
    unvoiced = np.maximum(1 - chances.sum(axis=1), 0) / _BINS
    return _viterbi(
        np.log(chances + _IMPOSSIBLE),
        np.log(unvoiced + _IMPOSSIBLE),
        np.log(steps),
        np.log(np.convolve(np.ones(_BINS), steps, "same")),
    )


@compiled()
def _viterbi(voiced: Floats, unvoiced: Floats, steps: Floats, step_totals: Floats) -> Indices:
    """All are logarithms. Only the best scores are kept, and the steps found again from them."""
    count = len(voiced)
    stay, switch = np.log(1 - _VOICING_SWITCH), np.log(_VOICING_SWITCH)
    scores: NDArray[np.float64] = np.zeros((count, 2, _BINS))
    leaving = np.full(_BINS + 2 * _LARGEST_STEP, -np.inf)
    for frame in range(count):
        for voicing in range(2):
            best = scores[frame, voicing]
            if frame > 0:
                same, other = scores[frame - 1, voicing], scores[frame - 1, 1 - voicing]
                for pitch in range(_BINS):
                    either = max(same[pitch] + stay, other[pitch] + switch)
                    leaving[pitch + _LARGEST_STEP] = either - step_totals[pitch]
                    best[pitch] = -np.inf
                for step in range(len(steps)):
                    shifted, cost = leaving[step:], steps[step]
                    for pitch in range(_BINS):
                        arriving = shifted[pitch] + cost
                        best[pitch] = arriving if arriving > best[pitch] else best[pitch]
            for pitch in range(_BINS):
                best[pitch] += unvoiced[frame] if voicing else voiced[frame, pitch]

    path = np.empty(count, np.intp)
    path[-1] = scores[-1].argmax()
    for frame in range(count - 2, -1, -1):
        next_voicing, next_pitch = divmod(path[frame + 1], _BINS)
        top = -np.inf
        for voicing in range(2):
            lowest = max(next_pitch - _LARGEST_STEP, 0)
            for pitch in range(lowest, min(next_pitch + _LARGEST_STEP + 1, _BINS)):
                score = scores[frame, voicing, pitch] - step_totals[pitch]
                score += steps[pitch - next_pitch + _LARGEST_STEP]
                score += stay if voicing == next_voicing else switch
                if score > top:
                    top, path[frame] = score, voicing * _BINS + pitch
    return path
