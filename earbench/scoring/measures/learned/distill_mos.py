"""Distill-MOS: Microsoft's model, from its `distillmos` package.

It rates windows of 7.68 s that are at most 1 s apart, each scaled to a peak of 1. The package runs
them all at once; here they run in turn, so that memory does not grow with the recording.
"""

import math
import runpy
import sys
from functools import cache
from importlib.metadata import distribution
from types import ModuleType
from typing import Any

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import excerpt

RATE = 16_000

_WINDOW = 122_880
# The convolutions give a column for this many samples, and reach this many columns to each side.
_COLUMN = 320
_REACH = 4
_ZERO_CROSSINGS = 6
_ROLL_OFF = 0.99


def distill_mos(samples: Samples, rate: int) -> Floats:
    """The MOS of each window of a signal at any rate."""
    samples = _resampled(samples, rate)
    surplus = max(len(samples) - _WINDOW, 0)
    starts = (np.linspace(0, 1, math.ceil(surplus / RATE) + 1) * surplus).astype(int)
    return np.array([_rating(samples[start : start + _WINDOW]) for start in starts])


def _rating(window: Samples) -> float:
    import torch

    model = _model()
    # A short clip is filled up with zeros. Their columns are all alike, so one is worked out.
    silent = math.ceil(len(window) / _COLUMN) + _REACH
    padded = excerpt(window, 0, min((silent + 1 + _REACH) * _COLUMN, _WINDOW))
    repeats = torch.ones(len(padded) // _COLUMN, dtype=torch.long)
    repeats[-1 - _REACH] += (_WINDOW - len(padded)) // _COLUMN
    with torch.inference_mode():
        columns = model.cnn(torch.from_numpy(padded / (np.abs(padded).max() + 1e-8))[None])
        sequence = columns.permute(0, 2, 1).repeat_interleave(repeats, dim=1)
        return 1 + 4 * float(model.transformer_pool_attn(sequence))


def _resampled(samples: Samples, rate: int) -> Samples:
    """With torchaudio's default filter, as the package resamples.

    The model hears the top 400 Hz of its band, which earbench's own filter takes away.
    """
    if rate == RATE:
        return samples
    from scipy.signal import resample_poly

    up, down = RATE // math.gcd(rate, RATE), rate // math.gcd(rate, RATE)
    cutoff = _ROLL_OFF / max(up, down)
    reach = int(_ZERO_CROSSINGS / cutoff)
    time = cutoff * np.arange(-reach, reach + 1)
    taps = cutoff * np.sinc(time) * np.cos(np.pi / 2 * time / _ZERO_CROSSINGS) ** 2
    resampled: Samples = resample_poly(samples, up, down, window=taps.astype(np.float32))
    return resampled


def makers_module() -> dict[str, Any]:
    """The names in `distillmos.sqa`, loaded without torchaudio.

    Only its command line uses torchaudio, which fails to import unless it matches PyTorch's build.
    """
    placeholder = ModuleType("torchaudio")
    sys.modules.setdefault("torchaudio", placeholder)
    try:
        return runpy.run_path(str(distribution("distillmos").locate_file("distillmos/sqa.py")))
    finally:
        if sys.modules["torchaudio"] is placeholder:
            del sys.modules["torchaudio"]


@cache
def _model() -> Any:
    import torch

    module = makers_module()
    # Building it draws random numbers, which must not disturb a caller's training run.
    with torch.random.fork_rng(devices=[]):
        # It prints if it loads the weights itself.
        model = module["ConvTransformerSQAModel"](load_weights=False)
    saved = torch.load(module["DEFAULT_WEIGHTS_CHKPT"], map_location="cpu", weights_only=True)
    model.load_state_dict(saved["model"])
    return model.eval()
