"""The hybrid model's network, run on NumPy.

One set of filters slides over the log-mels in time and frequency, and a layer turns their outputs
into one vector for every three frames. Residual blocks follow, each a convolution in time of every
channel alone, a mixing of the channels and a rectifier (Kriman et al., "QuartzNet", 2020). The last
layer gives the posteriors of the HMM's states for each of the three frames. Batch normalisation is
folded into the weights.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earbench.audio.arrays import Samples

STEP_FRAMES = 3
STEM_FRAMES = 9
PATCH_BANDS, PATCH_HOP = 8, 4

# Long signals go through in pieces that stay in the processor's cache.
_PIECE_STEPS = 512


@dataclass(frozen=True)
class Network:
    stem: Samples  # (places in frequency x filters, channels)
    stem_bias: Samples
    taps: Samples  # (blocks, taps, channels)
    mixing: Samples  # (blocks, channels, channels)
    mixing_bias: Samples
    head: Samples  # (channels, 3 frames x states)
    head_bias: Samples
    log_priors: Samples  # (states,), subtracted to turn posteriors into scaled likelihoods
    # A model of format 1 has no filters, and its stem takes the 9 frames x bands themselves.
    filters: Samples | None = None  # (9 frames x 8 bands, filters)
    filter_bias: Samples | None = None

    def log_likelihoods(self, log_mels: Samples, step: int) -> Samples:
        """Emission scores for an HMM that moves every frame, or every `STEP_FRAMES`."""
        windows, states = _step_windows(log_mels), len(self.log_priors)
        context = len(self.taps) * (self.taps.shape[1] // 2)
        pieces = []
        for start in range(0, len(windows), _PIECE_STEPS):
            first = max(0, start - context)
            hidden = self._hidden(windows[first : start + _PIECE_STEPS + context])
            posteriors = self._posteriors(hidden[start - first :][:_PIECE_STEPS])
            pooled = posteriors.reshape(-1, step, states).mean(axis=1)
            pieces.append(np.log(pooled + 1e-20) - self.log_priors)
        return np.concatenate(pieces)[: math.ceil(len(log_mels) / step)]

    def _filtered(self, windows: Samples) -> Samples:
        if self.filters is None or self.filter_bias is None:
            return np.ascontiguousarray(windows)
        images = windows.reshape(len(windows), STEM_FRAMES, -1)
        patches = sliding_window_view(images, PATCH_BANDS, axis=2)[:, :, ::PATCH_HOP]
        outputs: Samples = patches.swapaxes(1, 2).reshape(-1, len(self.filters)) @ self.filters
        outputs += self.filter_bias
        return np.maximum(outputs, 0, out=outputs).reshape(len(windows), -1)

    def _hidden(self, windows: Samples) -> Samples:
        margin = self.taps.shape[1] // 2
        padded = np.zeros((len(windows) + 2 * margin, len(self.stem_bias)), np.float32)
        neighbours = sliding_window_view(padded, self.taps.shape[1], axis=0)
        hidden = padded[margin:-margin]
        np.maximum(self._filtered(windows) @ self.stem + self.stem_bias, 0, out=hidden)
        for taps, mixing, bias in zip(self.taps, self.mixing, self.mixing_bias, strict=True):
            update = np.einsum("tck,kc->tc", neighbours, taps) @ mixing
            update += bias
            hidden += np.maximum(update, 0, out=update)
        return hidden

    def _posteriors(self, hidden: Samples) -> Samples:
        logits: Samples = (hidden @ self.head + self.head_bias).reshape(
            len(hidden), STEP_FRAMES, -1
        )
        logits -= logits.max(axis=2, keepdims=True)
        np.exp(logits, out=logits)
        logits /= logits.sum(axis=2, keepdims=True)
        return logits


def _step_windows(log_mels: Samples) -> Samples:
    """A view of the nine frames around each step, flattened."""
    margin = (STEM_FRAMES - STEP_FRAMES) // 2
    padded = np.pad(log_mels, ((margin, margin + -len(log_mels) % STEP_FRAMES), (0, 0)))
    bands = log_mels.shape[1]
    return sliding_window_view(padded.ravel(), STEM_FRAMES * bands)[:: STEP_FRAMES * bands]
