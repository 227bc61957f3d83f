"""Distill-MOS (Microsoft, MIT), whose opinion of each generated clip is the student's target."""

import contextlib
from functools import cache
from typing import Any

import numpy as np
import torch

from earbench.audio.arrays import Floats, Samples
from earbench.scoring.measures.learned.distill_mos import makers_module


def opinion_of(samples: Samples) -> Floats:
    """The MOS of under 7.68 s at 16 kHz, followed by the 200 values that it is read from.

    The makers pad a clip with silence to 7.68 s. That is left out, to save time, so these
    are not the values of the measure `distill_mos`.
    """
    model, pooled = _model()
    peak_normalised = torch.from_numpy(samples / (np.abs(samples).max() + 1e-8))
    with torch.inference_mode():
        mos = 1 + 4 * model.transformer_pool_attn(model.cnn(peak_normalised[None]).mT)
    return torch.cat([mos.ravel(), pooled.pop().ravel()]).numpy()


@cache
def _model() -> tuple[Any, list[torch.Tensor]]:
    with contextlib.redirect_stdout(None):
        model = makers_module()["ConvTransformerSQAModel"]().eval()
    head, pooled = model.transformer_pool_attn, list[torch.Tensor]()
    positions = head.transformer.position_encoding
    positions.forward = lambda frames: frames + positions.pe[:, : frames.shape[1]]
    head.pool.linear3.register_forward_pre_hook(lambda _, inputs: pooled.append(inputs[0]))
    return model, pooled
