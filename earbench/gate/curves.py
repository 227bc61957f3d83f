"""Rate-quality curves from the items' `bitrate` tags, and the delta rate between two studies'."""

import math
import re
from collections.abc import Iterator, Mapping

import numpy as np

from earbench.errors import InputError
from earbench.gate.columns import column_of
from earbench.gate.policy import DIAGNOSTICS
from earbench.gate.records import Criterion, RatePoint, RateQuality
from earbench.stats.delta_rate import Curve, delta_rate
from earbench.stats.labels import Floats, Labels, Mask
from earbench.study.study import Study

_BITRATE = re.compile(r"(\d{1,9}(?:[.,]\d+)?) ?(?:k|kbps|kb/s|kbit/s)?", re.IGNORECASE)


def rate_quality(
    candidate: Study, baseline: Study, criteria: Mapping[str, Criterion]
) -> Iterator[RateQuality]:
    """One for each gated measure and `codec` tag. Each study has its own bit rates."""
    ours, theirs = _Rated(candidate, baseline), _Rated(baseline, candidate)
    for codec in candidate.tag("codec").take(ours.usable).names:
        for name in (name for name in criteria if name not in DIAGNOSTICS):
            before, after = theirs.curve(name, codec), ours.curve(name, codec)
            if max(len(before.rates), len(after.rates)) < 2:
                continue
            sign = 1 if criteria[name].higher_is_better else -1
            percent, reason = None, None
            if theirs.versions(name) != ours.versions(name):
                reason = "The two studies were not scored with the same version."
            else:
                try:
                    percent = delta_rate(*(Curve(r, sign * q) for r, q in (before, after)))
                except InputError as error:
                    reason = str(error)
            yield RateQuality(
                measure=name,
                codec=codec or None,
                baseline=_points(before),
                candidate=_points(after),
                bd_rate_percent=percent,
                reason=reason,
            )


def unreadable_bitrates(study: Study) -> list[str]:
    return [tag for tag in study.tag("bitrate").names if tag and math.isnan(_bitrate(tag))]


class _Rated:
    """The items of a study that have a bit rate, and a reference that the other study has too."""

    def __init__(self, study: Study, other: Study) -> None:
        self._study = study
        tags, references = study.tag("bitrate"), study.pairs.references
        self._rates: Floats = np.array([_bitrate(tag) for tag in tags.names])[tags.codes]
        theirs = set(other.pairs.references.names)
        is_shared = np.array([name in theirs for name in references.names], np.bool_)
        self.usable: Mask = ~np.isnan(self._rates) & is_shared[references.codes]

    def versions(self, measure: str) -> set[str]:
        column = column_of(self._study, measure)
        return set(column.versions.take(self.usable & column.known).names)

    def curve(self, measure: str, codec: str) -> Curve:
        column = column_of(self._study, measure)
        rows = self.usable & column.known & self._study.tag("codec").equals(codec)
        rates, conditions = self._rates[rows], self._study.conditions.take(rows)
        if len(conditions.names) > 1:
            # At a variable rate each item has its own, and a condition is one point.
            rates = conditions.mean(rates).round(6)[conditions.codes]
        distinct, codes = np.unique(rates, return_inverse=True)
        return Curve(distinct, Labels.numbered(codes).mean(column.values[rows]))


def _bitrate(tag: str) -> float:
    found = _BITRATE.fullmatch(tag.strip())
    rate = float(found[1].replace(",", ".")) if found else 0
    return rate or math.nan


def _points(curve: Curve) -> list[RatePoint]:
    return [RatePoint(bitrate=rate, quality=quality) for rate, quality in zip(*curve, strict=True)]
