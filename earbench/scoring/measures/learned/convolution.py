"""Layers of 3 x 3 convolution and rectification, on images of (rows, columns, channels).

Winograd's F(6 x 6, 3 x 3) takes a fifth of the usual multiplications; see Lavin and Gray, "Fast
algorithms for convolutional neural networks" (2016), whose names B, G and A the matrices have.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import chunks

_TILE = 6
_SPAN = _TILE + 2
# A few rows of tiles at a time stay in the processor's cache.
_ROWS_AT_ONCE = 3 * _TILE
_POINTS = (0, 1, -1, 2, -2, 0.5, -0.5)


def _evaluation(terms: int) -> Floats:
    """From a polynomial's coefficients to its values at the points, and at infinity."""
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


_B = np.linalg.inv(_evaluation(_SPAN)).T.astype(np.float32, order="C")
_G = _evaluation(3)
_A = _evaluation(_TILE).T.astype(np.float32, order="C")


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
        """From (rows, columns)."""
        rows, columns = image.shape
        patches = np.ones((rows, columns, 10), np.float32)
        patches[..., :9] = sliding_window_view(np.pad(image, 1), (3, 3)).reshape(rows, columns, 9)
        layer, inside = _bordered(rows, columns, self._first.shape[1])
        for some in chunks(rows, _ROWS_AT_ONCE):
            np.maximum(patches[some] @ self._first, 0, out=inside[some])

        for kernels, biases in self._others:
            before = layer
            layer, inside = _bordered(rows, columns, len(biases))
            for some in chunks(rows, _ROWS_AT_ONCE):
                sums = _convolved(before[some.start :][: _ROWS_AT_ONCE + 2], kernels, biases)
                np.maximum(sums[: some.stop - some.start, :columns], 0, out=inside[some])
        return inside


def _bordered(rows: int, columns: int, channels: int) -> tuple[Samples, Samples]:
    """An empty image within zeros that fill up its last tiles, and a view of the image alone."""
    height, width = (size + -size % _TILE + 2 for size in (rows, columns))
    whole = np.empty((height, width, channels), np.float32)
    whole[0] = whole[rows + 1 :] = whole[:, 0] = whole[:, columns + 1 :] = 0
    return whole, whole[1 : rows + 1, 1 : columns + 1]


def _convolved(image: Samples, kernels: Samples, biases: Samples) -> Samples:
    rows, columns, channels = image.shape
    down, across = rows // _TILE, columns // _TILE
    spread = np.empty((_SPAN, down, columns * channels), np.float32)
    np.matmul(_B, _spans(image.reshape(rows, -1)), out=spread.swapaxes(0, 1))
    tiles = _B @ _spans(spread.reshape(_SPAN, down, columns, channels))

    products = np.empty((_SPAN, _SPAN, down * across, len(biases)), np.float32)
    np.matmul(tiles.reshape(_SPAN, -1, _SPAN, channels).swapaxes(1, 2), kernels, out=products)
    # Every output of a tile takes this one product with a weight of 1.
    products[1, 1] += biases
    gathered = _A @ products.swapaxes(1, 2)
    sums: Samples = _A @ gathered.reshape(_SPAN, down, -1).swapaxes(0, 1)
    return sums.reshape(down * _TILE, across * _TILE, -1)


def _spans(values: Samples) -> Samples:
    """A view of the rows that each tile spans, along the last axis but one."""
    *outer, length, width = values.shape
    *outer_steps, row_step, step = values.strides
    shape = (*outer, length // _TILE, _SPAN, width)
    return as_strided(values, shape, (*outer_steps, _TILE * row_step, row_step, step))
