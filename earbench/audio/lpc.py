"""Linear prediction of many frames at once (Makhoul, "Linear prediction: a tutorial review").

Frames are rows. A predictor is the polynomial A(z) = 1 + a1 z^-1 + ... + ap z^-p, and the
spectral envelope is `error / |A|^2`. All of it is in double precision: the normal equations of
band-limited speech are too ill-conditioned for less.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earbench.audio.arrays import Floats

# Prediction stops improving here, 130 dB down, where only rounding is left to predict.
_SMALLEST_RELATIVE_ERROR = 1e-13


def autocorrelation(rows: Floats, order: int) -> Floats:
    """Lags 0 to `order` of each row, which the caller has windowed."""
    count, length = rows.shape
    padded = np.zeros((count, length + order))
    padded[:, :length] = rows
    lags: Floats = np.vecdot(sliding_window_view(padded, length, axis=1), padded[:, None, :length])
    return lags


def levinson(lags: Floats) -> tuple[Floats, Floats]:
    """Each row's predictor, (frames, order + 1), and its residual energy, by Durbin's recursion.

    A frame of zeros gets the flat predictor and no energy.
    """
    by_lag = np.ascontiguousarray(lags.T, np.float64)
    predictor = np.zeros_like(by_lag)
    predictor[0] = 1
    error = by_lag[0].copy()
    smallest_error = _SMALLEST_RELATIVE_ERROR * by_lag[0]
    for order in range(1, len(by_lag)):
        residue = np.einsum("ij,ij->j", predictor[:order], by_lag[order:0:-1])
        stable = (error > smallest_error) & (np.abs(residue) < error)
        reflection = np.divide(residue, error, out=np.zeros(len(error)), where=stable)
        predictor[1 : order + 1] -= reflection * predictor[order - 1 :: -1]
        error *= 1 - reflection**2
    return predictor.T, error


def lp_cepstrum(predictor: Floats, count: int | None = None) -> Floats:
    """Coefficients c1 to c`count` of the cepstrum of 1 / A(z); as many as the order by default."""
    order = predictor.shape[1] - 1
    count = count or order
    a = np.zeros((max(count, order) + 1, len(predictor)))
    a[: order + 1] = predictor.T
    # The recursion is simplest in n c[n].
    scaled = np.zeros((count + 1, len(predictor)))
    for n in range(1, count + 1):
        scaled[n] = -n * a[n] - np.einsum("ij,ij->j", scaled[1:n], a[n - 1 : 0 : -1])
    return (scaled[1:] / np.arange(1, count + 1)[:, None]).T


def residual_energy(predictor: Floats, lags: Floats) -> Floats:
    """What is left of frames with these autocorrelations after filtering by each predictor."""
    a, by_lag = predictor.T, lags.T
    energy: Floats = np.einsum("ij,ij->j", a, a) * by_lag[0]
    for lag in range(1, len(a)):
        energy += 2 * np.einsum("ij,ij->j", a[:-lag], a[lag:]) * by_lag[lag]
    return energy
