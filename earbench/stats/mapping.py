"""Least-squares mappings from a measure to MOS: linear, and P.1401's monotonic cubic."""

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import ArrayLike

from earbench.errors import InputError
from earbench.stats.correlation import standardised
from earbench.stats.labels import Floats
from earbench.stats.options import Curve, MappingKind
from earbench.stats.records import Interval, Record

# P.1401's d: the degrees of freedom that a mapping takes from the rmse.
FITTED_PARAMETERS: dict[MappingKind, int] = {"none": 0, "linear": 2, "cubic": 4}
FLAT_POINTS = 513


class Mapping(Record):
    """MOS = c[0] + c[1] x + c[2] x^2 + c[3] x^3, fitted on scores within `domain`."""

    kind: MappingKind
    coefficients: list[float]
    domain: Interval

    def __call__(self, scores: ArrayLike) -> Floats:
        """A cubic may turn back outside its domain, so it is held at its ends."""
        x = np.asarray(scores, np.float64)
        x = np.clip(x, *self.domain) if self.kind == "cubic" else x
        return np.asarray(polynomial.polyval(x, self.coefficients))


def fit_mapping(scores: ArrayLike, mos: ArrayLike, kind: MappingKind = "linear") -> Mapping:
    """Fit finite scores to MOS. The cubic rises or falls, whichever fits better."""
    x, y = np.asarray(scores, np.float64), np.asarray(mos, np.float64)
    domain = (float(x.min()), float(x.max()))
    if kind == "none":
        return Mapping(kind=kind, coefficients=[0.0, 1.0], domain=domain)
    if domain[0] == domain[1]:
        return Mapping(kind=kind, coefficients=[y.mean()], domain=domain)
    standard = standardised(x)
    # The line through the two extreme scores gives `standard`, with no square to overflow.
    slope = float(np.ptp(standard)) / (domain[1] - domain[0])
    line = [float(standard.min()) - slope * domain[0], slope]
    coefficients = np.zeros(1)
    with np.errstate(all="ignore"):
        for coefficient in reversed(_coefficients(standard, y, kind)):
            coefficients = np.convolve(coefficients, line)
            coefficients[0] += coefficient
        highest = np.float64(slope) ** (FITTED_PARAMETERS[kind] - 1)
    if not (np.isfinite(coefficients).all() and highest > 1e-300):
        raise InputError(f"the scores are too large or small for a {kind} mapping to be written")
    return Mapping(kind=kind, coefficients=coefficients[:-1].tolist(), domain=domain)


def writable_mapping(scores: Floats, mos: Floats, kind: MappingKind) -> Mapping | None:
    """None for scores, such as 1e-170, whose coefficients no float can hold."""
    try:
        return fit_mapping(scores, mos, kind)
    except InputError:
        return None


def map_scores(scores: Floats, standard: Floats, mos: Floats, kind: MappingKind) -> Floats:
    """The scores after their own mapping. `standard` are the same scores, standardised."""
    if kind == "none":
        return scores
    return np.asarray(polynomial.polyval(standard, _coefficients(standard, mos, kind)))


def _coefficients(x: Floats, y: Floats, curve: Curve) -> list[float]:
    """For standardised scores."""
    return _monotonic_cubic(x, y) if curve == "cubic" else [y.mean(), float(x @ y) / len(y)]


def _monotonic_cubic(x: Floats, y: Floats) -> list[float]:
    """Non-negative least squares over the cubics from which every rising one is a sum.

    A quadratic slope is non-negative from `low` to `high` just when it is a non-negative sum of
    (x - a)^2, for values of a in that range, and of (x - low)(high - x).
    """
    from scipy.optimize import nnls  # Slow to import, and the default mapping is linear.

    low, high = x.min(), x.max()
    flat = np.linspace(low, high, FLAT_POINTS)
    # The integrals of those slopes, as coefficients of x, x^2 and x^3.
    rising = np.array([flat**2, -flat, np.full_like(flat, 1 / 3)])
    rising = np.column_stack([rising, [-low * high, (low + high) / 2, -1 / 3]])

    terms = np.array([x, x * x, x * x * x, y]).T
    means = terms.mean(axis=0)
    # The triangular factor poses the same problem in four rows, whatever the number of items.
    triangle = np.asarray(np.linalg.qr(terms - means, mode="r"))
    design, target = triangle[:, :3] @ rising, triangle[:, 3]
    fits = {sign: nnls(sign * design, target) for sign in (1, -1)}
    sign = min(fits, key=lambda sign: fits[sign][1])
    slopes = sign * rising @ fits[sign][0]
    return [means[3] - means[:3] @ slopes, *slopes]
