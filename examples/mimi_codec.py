"""Mimi, Kyutai's neural speech codec (CC BY 4.0), as a program for the `command` step.

    python examples/mimi_codec.py INPUT.wav OUTPUT.wav --codebooks 8

It needs the `wer` extra, for PyTorch and Transformers, and fetches the model from Hugging Face.
Each codebook is 137.5 bit/s. The output is at 24 kHz.
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import soundfile
import soxr
import torch
from transformers import MimiModel

RATE = 24_000


@cache
def model() -> MimiModel:
    return MimiModel.from_pretrained("kyutai/mimi").eval()


@torch.inference_mode()
def coded(samples: np.ndarray, rate: int, codebooks: Sequence[int]) -> Iterator[np.ndarray]:
    """Mono speech decoded from each number of codebooks. One encoding serves them all."""
    speech = torch.from_numpy(soxr.resample(samples, rate, RATE))
    codes = model().encode(speech[None, None], num_quantizers=max(codebooks)).audio_codes
    for count in codebooks:
        yield model().decode(codes[:, :count]).audio_values[0, 0, : len(speech)].numpy()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("--codebooks", type=int, choices=range(1, 33), default=8, metavar="1..32")
    arguments = parser.parse_args()
    [decoded] = coded(*soundfile.read(arguments.input, dtype="float32"), [arguments.codebooks])
    soundfile.write(arguments.output, decoded, RATE, "FLOAT")
