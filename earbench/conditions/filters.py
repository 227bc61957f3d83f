"""Filters given by their magnitude response. They have zero phase and work at any rate.

A response is a table of gain in dB by frequency in Hz. The gain runs straight between its points,
as an amplitude, and stays level beyond them. The ITU responses leave out the 0.15 dB of ripple
that the filters of the G.191 software tool library have.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
import scipy

from earbench.audio.arrays import Floats, Samples

Response = Mapping[float, float]

STOP = -np.inf

# fmt: off
P341: Response = {
    0: STOP, 10: -36, 20: -24, 30: -13.4, 40: -6.7, 50: -2.7, 60: -0.6, 70: 0,
    6980: 0, 6990: -1.2, 7000: -3.3, 7020: -12.4, 7030: -20, 7050: STOP,
}
MSIN: Response = {
    0: STOP, 20: -40, 40: -29, 60: -22, 80: -17, 100: -13.1, 125: -9.4, 150: -6.5,
    175: -4.3, 200: -2.7, 225: -1.6, 250: -0.8, 300: -0.1, 350: 0,
}
FLAT1: Response = {
    0: STOP, 20: -28, 40: -15.7, 60: -9.3, 80: -5.3, 100: -2.8, 125: -0.9, 150: 0,
    3410: 0, 3450: -2.1, 3500: -7.3, 3550: -17.7, 3600: STOP,
}
# fmt: on
TELEPHONE: Response = {200: STOP, 300: -3, 350: 0, 3300: 0, 3400: -3, 3600: STOP}

# Silence after the signal, in which the ringing of either end dies before it can wrap around.
_GUARD_S = 0.25


def lowpass(cutoff_hz: float) -> Response:
    """6 dB down at the cut-off, with a transition of 2% to either side."""
    return {0.98 * cutoff_hz: 0, 1.02 * cutoff_hz: STOP}


@cache
def potsband(rate: int) -> Response:
    """Each edge is a digital third-order Chebyshev filter of type II, with 50 dB of attenuation."""
    hertz = np.arange(5, rate / 2, 5)
    warped, low, high = (np.tan(np.pi * each / rate) for each in (hertz, 300, min(3400, rate / 2)))
    depth = np.sqrt(10**5 - 1)
    # How far the stop band begins from the frequency that is 3 dB down.
    reach = np.cosh(np.arccosh(depth) / 3)
    edges = np.polynomial.Chebyshev.basis(3)(reach * np.array([warped / low, high / warped]))
    return dict(zip(hertz, -10 * np.log10(1 + (depth / edges) ** 2).sum(axis=0), strict=True))


def gains(response: Response, hertz: Floats) -> Samples:
    amplitudes = 10 ** (np.array(list(response.values())) / 20)
    return np.asarray(np.interp(hertz, list(response), amplitudes), np.float32)


def padded_spectrum(samples: Floats, rate: int) -> tuple[np.ndarray, Samples]:
    """The spectrum of a whole signal, padded for filtering, and the frequency of each bin."""
    n_fft = 2 * scipy.fft.next_fast_len((len(samples) + round(_GUARD_S * rate)) // 2, real=True)
    hertz = np.fft.rfftfreq(n_fft, 1 / rate).astype(np.float32)
    return scipy.fft.rfft(samples, n_fft), hertz


def filtered(samples: Floats, rate: int, response: Response) -> Samples:
    spectrum, hertz = padded_spectrum(samples, rate)
    result: Samples = scipy.fft.irfft(spectrum * gains(response, hertz))[: len(samples)]
    return result.astype(np.float32, copy=False)
