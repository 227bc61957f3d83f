"""The network of `earbench.asr.network` in the form that PyTorch can train."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from earbench.asr.features import BANDS
from earbench.asr.hmm import STATES_PER_PHONE
from earbench.asr.network import PATCH_BANDS, PATCH_HOP, STEM_FRAMES, STEP_FRAMES, Network
from earbench.audio.arrays import Floats, Samples

FILTERS = 64
CHANNELS = 256
BLOCKS = 8
TAPS = 5

_STEM_MARGIN = (STEM_FRAMES - STEP_FRAMES) // 2
_PLACES = (BANDS - PATCH_BANDS) // PATCH_HOP + 1
_DROPOUT = 0.1
_LABEL_SMOOTHING = 0.05
_NEIGHBOUR_WEIGHT = 0.25


class Block(nn.Module):
    """Time is the width of an image one row high: PyTorch's CPU kernels are fastest that way."""

    def __init__(self) -> None:
        super().__init__()
        self.taps = nn.Conv2d(
            CHANNELS, CHANNELS, (1, TAPS), padding=(0, TAPS // 2), groups=CHANNELS, bias=False
        )
        self.mixing = nn.Conv2d(CHANNELS, CHANNELS, 1, bias=False)
        self.norm = nn.BatchNorm2d(CHANNELS)
        nn.init.constant_(self.norm.weight, 0.5)

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        update = functional.relu(self.norm(self.mixing(self.taps(hidden))), inplace=True)
        # Dropping whole channels costs a fraction of drawing a number for every value.
        kept = functional.dropout(torch.ones(len(hidden), CHANNELS, 1, 1), _DROPOUT, self.training)
        return torch.addcmul(hidden, update, kept)


class TrainableNetwork(nn.Module):
    def __init__(self, phone_count: int) -> None:
        super().__init__()
        self.filters = nn.Linear(STEM_FRAMES * PATCH_BANDS, FILTERS)
        self.stem = nn.Conv2d(_PLACES * FILTERS, CHANNELS, 1, bias=False)
        self.norm = nn.BatchNorm2d(CHANNELS)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.last_norm = nn.BatchNorm2d(CHANNELS, affine=False)
        self.head = nn.Linear(CHANNELS, STEP_FRAMES * STATES_PER_PHONE * phone_count)
        # Naming the phones before and after is a second task, for training only, that gives a
        # monophone model some of the benefit of triphones.
        self.neighbours = nn.Linear(CHANNELS, 2 * phone_count)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, log_mels: torch.Tensor) -> torch.Tensor:
        """From (excerpts, frames, bands) to (excerpts, steps, channels)."""
        padded = functional.pad(log_mels, (0, 0, _STEM_MARGIN, _STEM_MARGIN))
        patches = padded.unfold(1, STEM_FRAMES, STEP_FRAMES).unfold(2, PATCH_BANDS, PATCH_HOP)
        filtered = functional.relu(self.filters(patches.flatten(3))).flatten(2)
        image = filtered[:, None].permute(0, 3, 1, 2)
        hidden = functional.relu(self.norm(self.stem(image)), inplace=True)
        for block in self.blocks:
            hidden = block(hidden)
        outputs: torch.Tensor = self.last_norm(hidden).permute(0, 2, 3, 1)[:, 0]
        return outputs

    def hidden_matrices(self) -> list[torch.Tensor]:
        blocks = [block for block in self.blocks if isinstance(block, Block)]
        return [self.stem.weight, *(block.mixing.weight for block in blocks)]

    def frame_loss(
        self, log_mels: torch.Tensor, targets: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The loss, and the logits by (excerpts, steps, frames of a step, states).

        `targets` has each frame's state, previous phone and next phone.
        """
        hidden = self(log_mels)
        logits = self.head(hidden).unflatten(2, (STEP_FRAMES, -1))
        states = targets[:, :, 0].flatten()
        neighbours = targets[:, STEP_FRAMES // 2 :: STEP_FRAMES, 1:].flatten()
        state_loss = functional.cross_entropy(
            logits.flatten(0, 2), states, label_smoothing=_LABEL_SMOOTHING
        )
        neighbour_loss = functional.cross_entropy(
            self.neighbours(hidden).reshape(len(neighbours), -1), neighbours
        )
        return state_loss + 2 * _NEIGHBOUR_WEIGHT * neighbour_loss, logits

    def exported(self, log_priors: Floats) -> Network:
        blocks = [block for block in self.blocks if isinstance(block, Block)]
        stem, stem_bias = _folded(self.stem, self.norm)
        mixing, mixing_bias = zip(*(_folded(b.mixing, b.norm) for b in blocks), strict=True)
        gain, shift = _affine(self.last_norm)
        return Network(
            stem=stem,
            stem_bias=stem_bias,
            taps=np.stack([_array(block.taps.weight[:, 0, 0].T) for block in blocks]),
            mixing=np.stack(mixing),
            mixing_bias=np.stack(mixing_bias),
            head=_array((self.head.weight * gain).T),
            head_bias=_array(self.head(shift)),
            log_priors=log_priors.astype(np.float32),
            filters=_array(self.filters.weight.T),
            filter_bias=_array(self.filters.bias),
        )


def _folded(convolution: nn.Conv2d, norm: nn.BatchNorm2d) -> tuple[Samples, Samples]:
    """A convolution and its normalisation as one (taps x inputs, outputs) matrix and a bias."""
    gain, shift = _affine(norm)
    weights = convolution.weight[:, :, 0].permute(2, 1, 0).reshape(-1, CHANNELS)
    return _array(weights * gain), _array(shift)


def _affine(norm: nn.BatchNorm2d) -> tuple[torch.Tensor, torch.Tensor]:
    """What a batch normalisation multiplies by and adds, once its statistics are fixed."""
    assert norm.running_mean is not None and norm.running_var is not None
    weight, bias = (norm.weight, norm.bias) if norm.affine else (1, 0)
    gain = weight * torch.rsqrt(norm.running_var + norm.eps)
    return gain, bias - norm.running_mean * gain


def _array(tensor: torch.Tensor) -> Samples:
    return np.array(tensor.detach().numpy(), np.float32, order="C")
