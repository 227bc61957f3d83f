"""The Bjøntegaard delta rate: the mean difference in bit rate at equal quality (VCEG-M33).

Log rate is interpolated over quality by piecewise cubic Hermite polynomials, which unlike the
original single cubic cannot overshoot, and averaged over the qualities that both curves reach.
"""

from typing import NamedTuple

import numpy as np

from earbench.errors import InputError
from earbench.stats.inference import Estimate, Folds
from earbench.stats.labels import Floats, Labels
from earbench.stats.records import Interval

_MOST_FOLDS = 20


class Curve(NamedTuple):
    """Positive rates in rising order, and their qualities, of which higher is better."""

    rates: Floats
    qualities: Floats


class Ladder(NamedTuple):
    """A row for each sentence, and a column for each setting of the codec."""

    rates: Floats
    qualities: Floats

    def curve(self) -> Curve:
        """Settings of equal mean rate are one point."""
        rates, codes = np.unique(self.rates.mean(axis=0).round(6), return_inverse=True)
        return Curve(rates, Labels.numbered(codes).mean(self.qualities.mean(axis=0)))


def delta_rate_interval(baseline: Ladder, candidate: Ladder) -> Interval | None:
    """95%, by a jackknife over the sentences. None if the curves do not bear leaving some out."""
    folds = Folds.deal(np.arange(len(baseline.rates)), _MOST_FOLDS)
    if folds.count < 2:
        return None

    def log_ratio(without: int) -> float:
        kept = folds.of_row != without
        curves = (Ladder(r[kept], q[kept]).curve() for r, q in (baseline, candidate))
        return float(np.log1p(delta_rate(*curves) / 100))

    try:
        replicates = np.array(list(map(log_ratio, range(folds.count))))
    except InputError:
        return None
    low, high = 100 * np.expm1(Estimate.jackknife(log_ratio(without=-1), replicates).interval)
    return float(low), float(high)


def delta_rate(baseline: Curve, candidate: Curve) -> float:
    """The percentage of bits that the candidate needs more. Negative is a saving."""
    from scipy.interpolate import PchipInterpolator

    for name, curve in (("baseline", baseline), ("candidate", candidate)):
        if len(curve.rates) < 2:
            raise InputError(f"The {name} has fewer than two bit rates.")
        if np.any(np.diff(curve.qualities) <= 0):
            raise InputError(f"The {name} does not get better with every rise in bit rate.")
    low = max(baseline.qualities[0], candidate.qualities[0])
    high = min(baseline.qualities[-1], candidate.qualities[-1])
    if low >= high:
        raise InputError("The two curves reach no quality in common.")
    before, after = (
        PchipInterpolator(curve.qualities, np.log(curve.rates)).integrate(low, high)
        for curve in (baseline, candidate)
    )
    return float(100 * np.expm1((after - before) / (high - low)))
