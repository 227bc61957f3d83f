"""Layers of 3 x 3 convolution and rectification, on images of (rows, columns, channels).

Winograd's F(4 x 4, 3 x 3) takes a quarter of the usual multiplications; see Lavin and Gray, "Fast
algorithms for convolutional neural networks" (2016), whose names B, G and A the matrices have.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earbench.audio.arrays import Samples
from earbench.audio.framing import chunks

TILE = 4

_SPAN = TILE + 2
# A few rows of tiles at a time stay in the processor's cache.
_ROWS_AT_ONCE = 16

_B = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
_G = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_A = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32
)


class Convolutions:
    """Layers that each keep the image's size by padding with zeros. The first takes one channel."""

    def __init__(self, layers: list[list[Samples]]) -> None:
        """Each layer is its kernels, (outputs, inputs, 3, 3), and its biases."""
        (kernels, biases), *others = layers
        self._first = np.vstack([kernels.reshape(-1, 9).T, biases])
        self._others = [
            (np.einsum("ar,bc,oirc->abio", _G, _G, kernels).astype(np.float32, order="C"), biases)
            for kernels, biases in others
        ]

    def __call__(self, image: Samples) -> Samples:
        """From (rows, columns), where the rows are a multiple of `TILE`."""
        rows, columns = image.shape
        patches = np.ones((rows, columns, 10), np.float32)
        patches[..., :9] = sliding_window_view(np.pad(image, 1), (3, 3)).reshape(rows, columns, 9)
        layer = _bordered(rows, columns, self._first.shape[1])
        for some in chunks(rows, _ROWS_AT_ONCE):
            np.maximum(patches[some] @ self._first, 0, out=layer[1:-1][some, 1 : columns + 1])

        for kernels, biases in self._others:
            before, layer = layer, _bordered(rows, columns, len(biases))
            for some in chunks(rows, _ROWS_AT_ONCE):
                sums = _convolved(before[some.start : some.stop + 2], kernels, biases)
                np.maximum(sums[:, :columns], 0, out=layer[1:-1][some, 1 : columns + 1])
        return layer[1:-1, 1 : columns + 1]


def _bordered(rows: int, columns: int, channels: int) -> Samples:
    """An empty image within zeros that fill up its last tiles."""
    image = np.empty((rows + 2, columns + -columns % TILE + 2, channels), np.float32)
    image[0] = image[-1] = image[:, 0] = image[:, columns + 1 :] = 0
    return image


def _convolved(image: Samples, kernels: Samples, biases: Samples) -> Samples:
    rows, columns, channels = image.shape
    down, across = rows // TILE, columns // TILE
    spread = np.empty((_SPAN, down, columns * channels), np.float32)
    np.matmul(_B, _spans(image.reshape(rows, -1)), out=spread.swapaxes(0, 1))
    tiles = _B @ _spans(spread.reshape(_SPAN, down, columns, channels))

    products = np.empty((_SPAN, _SPAN, down * across, len(biases)), np.float32)
    np.matmul(tiles.reshape(_SPAN, -1, _SPAN, channels).swapaxes(1, 2), kernels, out=products)
    # Every output of a tile takes this one product with a weight of 1.
    products[1, 1] += biases
    gathered = _A @ products.swapaxes(1, 2)
    sums: Samples = _A @ gathered.reshape(_SPAN, down, -1).swapaxes(0, 1)
    return sums.reshape(down * TILE, across * TILE, -1)


def _spans(values: Samples) -> Samples:
    """A view of the six rows of each tile, along the last axis but one."""
    spans = sliding_window_view(values, _SPAN, axis=-2)[..., ::TILE, :, :]
    return spans.swapaxes(-1, -2)
