"""Rate-quality curves from the items' `bitrate` tags, and the delta rate between two studies'."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from earbench.errors import InputError
from earbench.gate.columns import column_of
from earbench.gate.facts import bitrates
from earbench.gate.records import Criterion, RatePoint, RateQuality
from earbench.scoring.catalogue import catalogue
from earbench.stats.delta_rate import Ladder, delta_rate, delta_rate_interval
from earbench.stats.labels import Floats, Labels, Mask
from earbench.study.study import Study


def rate_quality(
    candidate: Study, baseline: Study, criteria: Mapping[str, Criterion]
) -> Iterator[RateQuality]:
    """One for each opinion score and `codec` tag. Each study has its own bit rates."""
    ours, theirs = _Rated.of(candidate), _Rated.of(baseline)
    measures = [name for name in criteria if name in catalogue() and catalogue()[name].mos_scale]
    for codec in ours.codecs:
        # A codec's tag often holds its version.
        is_only_one = len(ours.codecs) == len(theirs.codecs) == 1
        before, after = (
            theirs.of_codec(theirs.codecs[0] if is_only_one else codec),
            ours.of_codec(codec),
        )
        if max(before.count_points(), after.count_points()) > 1:
            yield from (_compare(name, codec, before, after) for name in measures)


def unreadable_bitrates(study: Study) -> list[str]:
    return list(filter(None, study.tag("bitrate").take(np.isnan(bitrates(study))).names))


@dataclass(frozen=True)
class _Rated:
    """Some items of a study, which have a bit rate."""

    study: Study
    rates: Floats
    rows: Mask

    @classmethod
    def of(cls, study: Study) -> Self:
        rates = bitrates(study)
        return cls(study, rates, ~np.isnan(rates))

    @property
    def codecs(self) -> list[str]:
        return self.study.tag("codec").take(self.rows).names

    def of_codec(self, codec: str) -> "_Rated":
        return _Rated(self.study, self.rates, self.rows & self.study.tag("codec").equals(codec))

    def count_points(self) -> int:
        return len(self._points().names) if self.rows.any() else 0

    def versions(self, measure: str) -> set[str]:
        column = column_of(self.study, measure)
        return set(column.versions.take(self.rows & column.known).names)

    def by_sentence(self, measure: str) -> dict[str, Floats]:
        """The rate and the score at each point, of the sentences that every point has."""
        points, sentences = self._points(), self._sentences()
        scores = column_of(self.study, measure).values[self.rows]
        scores[self.study.pairs.numbers("silent")[self.rows] == 1] = np.nan
        shape = len(sentences.names), len(points.names)
        cells = Labels([""] * (shape[0] * shape[1]), sentences.codes * shape[1] + points.codes)
        table = np.stack(
            [cells.mean(each).reshape(shape) for each in (self.rates[self.rows], scores)], 1
        )
        whole = np.flatnonzero(~np.isnan(table).any(axis=(1, 2))).tolist()
        return {sentences.names[row]: table[row] for row in whole}

    def _points(self) -> Labels:
        """One point for each condition. A lone condition may be split by its bit rates."""
        conditions = self.study.conditions.take(self.rows)
        if len(conditions.names) > 1:
            return conditions
        rates, sentences = Labels.of(self.rates[self.rows].tolist()), self._sentences()
        is_ladder = len(rates.names) <= sentences.count().max()
        return rates if is_ladder else conditions

    def _sentences(self) -> Labels:
        """By the reference, else the `sentence` tag, else the name without the codec's setting."""
        sentences = self.study.pairs.references.fill(self.study.tag("sentence")).take(self.rows)
        if "" in sentences.names:
            settings = self.study.conditions.fill(self.study.tag("bitrate")).tolist()
            both = zip(self.study.items, settings, strict=True)
            named = (name.replace(setting, "", 1) for name, setting in both)
            return sentences.fill(Labels.of(named).take(self.rows))
        return sentences


def _compare(measure: str, codec: str, before: _Rated, after: _Rated) -> RateQuality:
    ladders: list[Ladder] = []
    percent, interval, reason = None, None, None
    try:
        ladders = _on_shared_sentences(measure, before, after)
        if before.versions(measure) != after.versions(measure):
            raise InputError("The two studies were not scored with the same version.")
        percent = delta_rate(*(ladder.curve() for ladder in ladders))
        interval = delta_rate_interval(*ladders)
    except InputError as error:
        reason = str(error)
    points = [
        [RatePoint(bitrate=rate, quality=score) for rate, score in zip(*each.curve(), strict=True)]
        for each in ladders
    ] or [[], []]
    return RateQuality(
        measure=measure,
        codec=codec or None,
        sentences=len(ladders[0].rates) if ladders else 0,
        baseline=points[0],
        candidate=points[1],
        bd_rate_percent=percent,
        interval=interval,
        reason=reason,
    )


def _on_shared_sentences(measure: str, before: _Rated, after: _Rated) -> list[Ladder]:
    if not before.rows.any():
        raise InputError("The baseline has no items of this codec with a bit rate.")
    tables = before.by_sentence(measure), after.by_sentence(measure)
    if not (shared := [sentence for sentence in tables[1] if sentence in tables[0]]):
        raise InputError("No sentence has a score at every bit rate of both studies.")
    return [Ladder(*np.stack([table[each] for each in shared], axis=1)) for table in tables]
