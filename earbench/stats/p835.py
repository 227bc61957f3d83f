"""How P.835's overall rating follows from those of the speech signal and of the background."""

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from earbench.stats import correlation
from earbench.stats.inference import Estimate
from earbench.stats.labels import Names
from earbench.stats.points import Points
from earbench.stats.prediction_error import rmse
from earbench.stats.records import Interval, Record

PARAMETERS = 3


class OverallRegression(Record):
    """OVRL = intercept + sig x SIG + bak x BAK, by least squares over items."""

    n: int
    left_out: int
    reason: str | None = None
    intercept: float | None = None
    intercept_ci: Interval | None = None
    sig: float | None = None
    sig_ci: Interval | None = None
    bak: float | None = None
    bak_ci: Interval | None = None
    pearson: float | None = Field(None, description="Between the fitted and the rated OVRL.")
    rmse: float | None = Field(None, description="Over n - 3.")


def regress_overall(
    ovrl: ArrayLike, sig: ArrayLike, bak: ArrayLike, conditions: Names | None = None
) -> OverallRegression:
    points = Points.of([sig, bak], ovrl, conditions)
    y, n = points.ratings.mos, len(points.rows)
    terms = np.array([np.ones(n), *points.scores])
    if n <= PARAMETERS:
        reason = f"needs {PARAMETERS + 1} items rated on SIG, BAK and OVRL, and has {n}"
        return OverallRegression(n=n, left_out=points.left_out, reason=reason)
    if np.linalg.matrix_rank(terms) < PARAMETERS or correlation.is_constant(y):
        reason = "a rating is constant, or SIG and BAK move as one"
        return OverallRegression(n=n, left_out=points.left_out, reason=reason)

    coefficients = np.linalg.lstsq(terms.T, y)[0]
    folds = points.folds
    products = np.array([[folds.sums_without_each(a * b) for b in (*terms, y)] for a in terms])
    products = np.moveaxis(products, 2, 0)
    replicates = (np.linalg.pinv(products[:, :, :-1]) @ products[:, :, -1:])[:, :, 0]
    intercept, of_sig, of_bak = map(Estimate.jackknife, coefficients, replicates.T)
    fitted = coefficients @ terms
    return OverallRegression(
        n=n,
        left_out=points.left_out,
        intercept=intercept.value,
        intercept_ci=intercept.interval,
        sig=of_sig.value,
        sig_ci=of_sig.interval,
        bak=of_bak.value,
        bak_ci=of_bak.interval,
        pearson=0.0 if correlation.is_constant(fitted) else correlation.pearson(fitted, y),
        rmse=rmse(y - fitted, PARAMETERS),
    )
