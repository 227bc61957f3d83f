"""What the talkers of a study add to the uncertainty of a figure.

A measure may favour some voices. Since the same few talkers recur in every condition, that error
does not average out over conditions, and a jackknife over those cannot see it. It is estimated as
in an analysis of variance: the scatter of the talkers' means, less what the items' noise explains.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from earbench.stats.groups import Groups
from earbench.stats.inference import Part, variance_factors
from earbench.stats.labels import Floats, Labels
from earbench.stats.records import Interval

# On fewer, chi-squared limits are so wide that intervals cover 99%, and two talkers leave none.
_FEWEST_DF = 5


@dataclass(frozen=True)
class TalkerEffects:
    talkers: Groups
    blocks: Groups
    """The conditions, with those of a single item taken together."""

    @classmethod
    def of(cls, talkers: Labels, conditions: Labels) -> Self | None:
        """None unless there are several talkers, who recur."""
        if len(talkers.names) < 2:
            return None
        counts = conditions.count()
        block_of = np.unique(np.where(counts > 1, np.arange(len(counts)), -1), return_inverse=True)
        found = cls(talkers.groups, Groups.of(block_of[1][conditions.codes]))
        return found if found._noise_df > 0 else None

    def variance(self, values: Floats) -> float:
        """Of the talkers' effects on these values."""
        means = self.blocks.sum(values) / np.maximum(self.blocks.sizes, 1)
        deviations = values - means[self.blocks.codes]
        between = (self.talkers.sum(deviations) ** 2 / self.talkers.sizes).sum()
        noise = max(float(deviations @ deviations - between), 0) / self._noise_df
        excess = between - (self.talkers.count - 1) * noise
        return float(max(excess, 0) / (len(values) * (1 - 1 / self._worth)))

    def of_mean(self, values: Floats) -> Part:
        """What they add to the variance of the mean of these values, as a test takes it.

        A few talkers show less than the full scatter of squared errors. Counting two fewer makes
        up for that in simulations.
        """
        df = max(self._worth - 2, 1)
        return self.variance(values) / df, df

    def factors(self, values: Floats) -> Interval:
        """The 95% limits of the factor by which other talkers might change the mean square."""
        share = min(self.variance(values) * len(values) / max(float(values @ values), 1e-300), 1)
        low, high = variance_factors(max(self._worth - 1, _FEWEST_DF))
        return 1 + share * (low - 1), 1 + share * (high - 1)

    def z_margins(self, x: Floats, y: Floats) -> Interval:
        """How far other talkers might lower and raise Fisher's z, for standardised values.

        That z is half the log of the ratio of two mean squares: those of x + y and of x - y.
        """
        of_sum, of_gap = np.log(self.factors(x + y)) / 2, np.log(self.factors(x - y)) / 2
        return float(np.hypot(of_sum[0], of_gap[1])), float(np.hypot(of_sum[1], of_gap[0]))

    @property
    def _worth(self) -> float:
        """Talkers with uneven numbers of items are worth fewer than their number."""
        return float(len(self.talkers.codes) ** 2 / (self.talkers.sizes @ self.talkers.sizes))

    @property
    def _noise_df(self) -> int:
        return len(self.talkers.codes) - self.blocks.count - self.talkers.count + 1
