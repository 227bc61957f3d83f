"""Training the hybrid model's network on the states that the Gaussian model aligned."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from earbench.asr import features
from earbench.asr.forced import align_each
from earbench.asr.hmm import STATES_PER_PHONE, PhoneLoop, segments
from earbench.asr.network import STEP_FRAMES, Network
from earbench.asr.training import augment
from earbench.asr.training.corpus import Corpus, Progress, Utterance, talker_seconds
from earbench.asr.training.muon import Muon
from earbench.asr.training.sequence import sequence_loss
from earbench.asr.training.torch_network import TrainableNetwork
from earbench.audio.arrays import Floats, Indices

_EXCERPT_FRAMES = 96 * STEP_FRAMES
_BATCH_EXCERPTS = 32
_LEARNING_RATE = 6e-3
_WEIGHT_DECAY = 0.1
# The rate rises, holds and falls to nothing at these shares of the run.
_SCHEDULE = ([0, 0.03, 0.3, 1], [0.02, 1, 1, 0])
_REALIGN_AT = (0.12, 0.4)
# Talkers who say little are drawn more often: the variety of voices is what a small corpus lacks.
_TALKER_BALANCE = 0.25

# From this share of the run on, the network learns for the phones that this decoder finds.
_SEQUENCES_FROM = 0.6
_SEQUENCE_SCALE = 1.5
_SEQUENCE_PENALTY = -2.0
_LEAST_POSTERIOR = 1e-20
# Some of the frame loss remains, so that the posteriors still tell where a phone is.
_FRAME_LOSS_WEIGHT = 0.2


def train_network(
    corpus: Corpus,
    paths: list[Indices],
    surroundings: augment.Surroundings,
    *,
    epochs: int,
    seed: int,
    progress: Progress,
) -> tuple[Network, list[Indices]]:
    """The trained network, and the state paths as it realigned them."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    model = TrainableNetwork(len(corpus.phones))
    matrices = model.hidden_matrices()
    muon = Muon(matrices, _WEIGHT_DECAY)
    others = [weight for weight in model.parameters() if all(weight is not m for m in matrices)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY / 5, fused=True)
    state_count = STATES_PER_PHONE * len(corpus.phones)

    for epoch in range(epochs):
        if epoch > 1 and epoch in [round(share * epochs) for share in _REALIGN_AT]:
            paths = _realigned(model.exported(_log_priors(paths, state_count)), corpus.training)
        on_sequences = epoch >= _SEQUENCES_FROM * epochs
        loop = PhoneLoop.estimate(paths, len(corpus.phones), STEP_FRAMES)
        loop = replace(loop, acoustic_scale=_SEQUENCE_SCALE, insertion_penalty=_SEQUENCE_PENALTY)
        batches = list(_batches(corpus.training, paths, surroundings, rng))
        total = 0.0
        for index, (log_mels, targets) in enumerate(batches):
            rate = _LEARNING_RATE * _scheduled((epoch + index / len(batches)) / epochs)
            loss, logits = model.frame_loss(log_mels, targets)
            if on_sequences:
                loss = _FRAME_LOSS_WEIGHT * loss + _sequence_loss(logits, targets, loop)
            model.zero_grad()
            torch.autograd.backward(loss)
            adam.param_groups[0]["lr"] = rate
            adam.step()
            muon.step(rate)
            total += loss.item()
        kind = "sequence" if on_sequences else "frame"
        progress(f"Epoch {epoch + 1} of {epochs}: {kind} loss {total / len(batches):.3f}.")
    return model.exported(_log_priors(paths, state_count)), paths


def _sequence_loss(logits: torch.Tensor, targets: torch.Tensor, loop: PhoneLoop) -> torch.Tensor:
    scores = logits.softmax(dim=3).mean(dim=2).add(_LEAST_POSTERIOR).log()
    return sequence_loss(scores, targets[:, STEP_FRAMES // 2 :: STEP_FRAMES, 0].numpy(), loop)


def _scheduled(share_done: float) -> float:
    return float(np.interp(share_done, *_SCHEDULE))


def _batches(
    utterances: Sequence[Utterance],
    paths: Sequence[Indices],
    surroundings: augment.Surroundings,
    rng: np.random.Generator,
) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """One epoch: perturbed utterances joined end to end, cut into excerpts and shuffled."""
    seconds = talker_seconds(utterances)
    shares = np.array([seconds[utterance.talker] for utterance in utterances]) ** -_TALKER_BALANCE
    repeats = (shares / shares.mean() + rng.random(len(shares))).astype(int)
    drawn = rng.permutation(np.repeat(np.arange(len(utterances)), repeats))
    perturbed = [
        augment.perturbed(utterances[i].samples, paths[i], surroundings, rng) for i in drawn
    ]

    count = -(-sum(len(states) for _, states in perturbed) // _EXCERPT_FRAMES)
    log_mels = np.resize(
        np.concatenate([logs for logs, _ in perturbed]), (count, _EXCERPT_FRAMES, features.BANDS)
    )
    targets = np.resize(
        np.concatenate([_targets(states) for _, states in perturbed]), (count, _EXCERPT_FRAMES, 3)
    )
    for excerpt in log_mels:
        augment.mask(excerpt, rng)
    for batch in np.array_split(rng.permutation(count), -(-count // _BATCH_EXCERPTS)):
        yield torch.from_numpy(log_mels[batch]), torch.from_numpy(targets[batch])


def _targets(path: Indices) -> Indices:
    """Each frame's state, previous phone and next phone. Silence lies beyond the ends."""
    phones, starts = segments(path)
    lengths = np.diff(starts, append=len(path))
    around = np.pad(phones, 1)
    return np.stack([path, np.repeat(around[:-2], lengths), np.repeat(around[2:], lengths)], axis=1)


def _realigned(network: Network, utterances: Sequence[Utterance]) -> list[Indices]:
    log_mels = (features.log_mels(features.mel_powers(each.samples)) for each in utterances)
    scores = (network.log_likelihoods(each, step=1) for each in log_mels)
    return list(align_each(zip((each.chain for each in utterances), scores, strict=True)))


def _log_priors(paths: Sequence[Indices], state_count: int) -> Floats:
    counts = np.bincount(np.concatenate(paths), minlength=state_count) + 1
    log_priors: Floats = np.log(counts / counts.sum())
    return log_priors
