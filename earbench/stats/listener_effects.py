"""Compares conditions that few listeners heard both of, through the others that they heard.

Each listener's mean on a condition is fitted as the listener's bias plus the condition's quality,
by least squares: the analysis within blocks of an incomplete block design.
"""

import numpy as np
import scipy

from earbench.stats.labels import Floats, Indices, Labels, combine

# The fit takes the cube of this in time.
MOST_CONDITIONS = 1_500
_FEWEST_LISTENERS = 5
# A link may cost this many times the variance that the same votes would have in a complete design.
_WEAKEST_LINK = 8


class ListenerEffects:
    def __init__(self, votes: Floats, listeners: Indices, conditions: Labels) -> None:
        cells = combine(listeners, conditions.codes)
        means = np.bincount(cells, votes) / np.bincount(cells)
        listener, condition = np.empty((2, len(means)), np.intp)
        listener[cells], condition[cells] = listeners, conditions.codes
        heard = np.maximum(np.bincount(listener), 1)

        incidence = scipy.sparse.csr_array((heard[listener] ** -0.5, (listener, condition)))
        together = (incidence.T @ incidence).toarray()
        self._everyone = np.bincount(condition)
        self._information = np.diag(self._everyone) - together
        self._covariance = scipy.linalg.pinvh(self._information, atol=1e-8)
        self._component = scipy.sparse.csgraph.connected_components(together, directed=False)[1]
        self._linking = np.bincount(condition, heard[listener] > 1)

        deviations = means - (np.bincount(listener, means) / heard)[listener]
        qualities = self._covariance @ np.bincount(condition, deviations)
        self.bias: Floats = np.bincount(listener, means - qualities[condition]) / heard
        """Of each listener, up to a constant that linked conditions share."""
        self.heard_several: Indices = np.flatnonzero(heard > 1)

    def inflation(self, first: int, second: int) -> float | None:
        """The variance of the difference, over what votes less their `bias` seem to show.

        None if the two conditions are not linked, or only by a few listeners.
        """
        both = [first, second]
        is_linked = self._component[first] == self._component[second]
        if not is_linked or self._linking[both].min() < _FEWEST_LISTENERS:
            return None
        covariance = self._covariance
        variance = covariance[both, both].sum() - 2 * covariance[first, second]
        if variance > _WEAKEST_LINK * np.sum(1 / self._everyone[both]):
            return None
        return float(variance / np.sum(self._information[both, both] / self._linking[both] ** 2))
