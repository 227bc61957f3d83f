"""Teaching the network of `naturalness` to rate the corpus as the teacher did."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from earbench.audio.arrays import Floats, Indices
from earbench.scoring.measures.quality.hearing import ear_for, spectrogram
from earbench.scoring.measures.quality.naturalness import (
    BANDS,
    DILATIONS,
    FRAMES_A_STEP,
    INPUTS,
    Network,
    inputs_of,
)
from earbench.scoring.measures.quality.scene import calibration_of
from scripts.quality_training.corpus import RATE, Shard

_WIDTH = 64
_EPOCHS = 30
_BATCH = 32
_CROP_FRAMES = 240
_LEARNING_RATE = 3e-3
_WEIGHT_DECAY = 0.2
# The student also learns the main components of what the teacher reads its MOS from, which say
# more about each clip than one number does.
_COMPONENTS = 12
_COMPONENT_WEIGHT = 0.5
# What counts is the fall from the reference, but each clip's own rating is evidence too.
_OWN_RATING_WEIGHT = 0.3
_HELD_OUT_TALKERS = 12


@dataclass(frozen=True)
class Examples:
    """The references come first. Each pair is a row of a reference and one of a degraded clip."""

    inputs: Tensor
    targets: Tensor
    pairs: Indices
    held_out: np.ndarray


class Student(nn.Module):
    """`naturalness.ratings`, with standardised inputs and further outputs."""

    def __init__(self, mean: Tensor, deviation: Tensor) -> None:
        super().__init__()
        self.mean, self.deviation = mean, deviation
        self.first = nn.Linear(FRAMES_A_STEP * INPUTS, _WIDTH)
        self.context = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.attention = nn.Linear(_WIDTH, 1)
        self.hidden = nn.Linear(2 * _WIDTH, _WIDTH)
        self.last = nn.Linear(_WIDTH, 1 + _COMPONENTS)

    def forward(self, pieces: Tensor) -> Tensor:
        pieces = (pieces - self.mean) / self.deviation
        steps = self.first(pieces.reshape(len(pieces), -1, FRAMES_A_STEP * INPUTS)).relu()
        for layer, reach in zip(self.context, DILATIONS, strict=True):
            padded = nn.functional.pad(steps, (0, 0, reach, reach))
            around = torch.cat([padded[:, : -2 * reach], steps, padded[:, 2 * reach :]], -1)
            steps = steps + layer(around).relu()
        attended = (self.attention(steps).softmax(1).mT @ steps)[:, 0]
        outputs: Tensor = self.last(self.hidden(torch.cat([steps.mean(1), attended], -1)).relu())
        return outputs

    def exported(self) -> Network:
        """The first layer takes in the standardising, and the last keeps only the rating."""
        arrays = {name: each.numpy().T.copy() for name, each in self.state_dict().items()}
        arrays["first.weight"] /= self.deviation.repeat(FRAMES_A_STEP).numpy()[:, None]
        arrays["first.bias"] -= self.mean.repeat(FRAMES_A_STEP).numpy() @ arrays["first.weight"]
        return arrays | {name: arrays[name][..., :1] for name in ("last.weight", "last.bias")}


def examples_of(references: Shard, shards: Iterable[Shard]) -> Examples:
    ear = ear_for(RATE)
    clean = [spectrogram(clip, RATE) for clip in references["clips"]]
    inputs = [inputs_of(ear, each, calibration_of(ear, each, each)[0]) for each in clean]
    opinions, sources = [references["opinions"]], []
    for shard in shards:
        for clip, source in zip(shard["clips"], shard["references"], strict=True):
            degraded = spectrogram(clip, RATE)
            inputs.append(inputs_of(ear, degraded, calibration_of(ear, clean[source], degraded)[1]))
            sources.append(source)
        opinions.append(shard["opinions"])
    pairs = np.column_stack([sources, np.arange(len(clean), len(inputs))])
    return Examples(
        inputs=torch.from_numpy(np.array(inputs)),
        targets=torch.from_numpy(_targets(np.concatenate(opinions))),
        pairs=pairs,
        held_out=references["talkers"][sources] < _HELD_OUT_TALKERS,
    )


def train(examples: Examples, seed: int, epochs: int = _EPOCHS) -> Student:
    torch.manual_seed(seed)
    rng, pairs = np.random.default_rng(seed), examples.pairs[~examples.held_out]
    sample = examples.inputs[::10].flatten(0, 1)
    student = Student(sample.mean(0), sample.std(0) + 0.02)
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    batches = max(len(pairs) // _BATCH, 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=epochs * batches, pct_start=0.15
    )
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(pairs), batches):
            start = rng.integers(examples.inputs.shape[1] - _CROP_FRAMES)
            pieces = _varied(
                examples.inputs[batch, start : start + _CROP_FRAMES], student.deviation
            )
            errors = student(pieces.flatten(0, 1)).unflatten(0, (-1, 2)) - examples.targets[batch]
            loss = _loss(errors[:, 0] - errors[:, 1]) + _OWN_RATING_WEIGHT * _loss(errors)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return student


def agreement(student: Student, examples: Examples) -> float:
    """Pearson's r between the student's falls and the teacher's, on talkers that it never heard."""
    pairs = examples.pairs[examples.held_out]
    with torch.no_grad():
        ours = student(examples.inputs[pairs.ravel()])[:, 0].reshape(-1, 2)
    falls = [np.diff(each.numpy()).ravel() for each in (ours, examples.targets[pairs, 0])]
    return float(np.corrcoef(falls)[0, 1])


def _targets(opinions: Floats) -> Floats:
    centred = opinions - opinions.mean(axis=0)
    _, _, axes = np.linalg.svd(centred[:, 1:], full_matrices=False)
    components = centred[:, 1:] @ axes[:_COMPONENTS].T
    return np.column_stack([centred[:, 0], components / np.sqrt(components.var(axis=0).sum())])


def _varied(pairs: Tensor, deviation: Tensor) -> Tensor:
    """Both clips of each pair get the same random equaliser, and the same shift of texture."""
    shape = len(pairs), 1, 1
    shifts = 0.09 * deviation * torch.randn(*shape, INPUTS)
    tilts = 0.3 * torch.randn(*shape, BANDS).cumsum(-1)
    shifts[..., :BANDS] = 0.075 * (torch.randn(*shape, 1) + tilts)
    # What is not heard stays at zero.
    return pairs + shifts * (4 * pairs.abs()).clamp(max=1)


def _loss(errors: Tensor) -> Tensor:
    rating = nn.functional.smooth_l1_loss(errors[..., 0], 0 * errors[..., 0], beta=0.5)
    return rating + _COMPONENT_WEIGHT * errors[..., 1:].square().sum(-1).mean()
