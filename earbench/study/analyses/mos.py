"""Listeners' mean opinion of each condition, item, panel or value of a tag."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from earbench.stats.labels import Labels, Mask, natural_key
from earbench.stats.mos import GroupMos, half_widths, mean_opinion_scores
from earbench.stats.records import Record
from earbench.stats.scales import Scale
from earbench.study.analyses.base import Analysis, VotesQuery, heading
from earbench.study.opinions import Opinions
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable, Row

_NAMED_GROUPS = 5
_FIGURES = ("ci95", "ci95_p1401", "std", "votes", "items", "left_out")
_OF_VOTES = ("listeners", "median", "q1", "q3")


class MosQuery(VotesQuery):
    by: str = Field(default="condition", description="`condition`, `item`, `panel` or a tag.")
    sort: str | None = Field(
        default=None,
        pattern=r"^-?(name|mos|median|score:.+)$",
        description="`name`, `mos`, `median` or `score:NAME`. A leading `-` reverses it.",
    )
    offset: int = Field(default=0, ge=0, le=10**9)
    limit: int | None = Field(default=None, ge=1, le=10**9, description="Default: every group.")


class MeanScore(Record):
    mean: float | None
    left_out: int


class Group(GroupMos):
    """`items` counts all of the group's items, and `left_out` those with no rating."""

    left_out: int
    scores: dict[str, MeanScore]


class MosReport(Analysis):
    by: str
    groups: list[Group]
    total: int = Field(description="The number of groups, of which `groups` may be a page.")

    def tables(self) -> list[ResultTable]:
        rows, notes = [self._row(group) for group in self.groups], []
        for row, group in zip(rows, self.groups, strict=True):
            row["unrated"] = group.left_out if self.scale else None
        columns = [self._key, self._mean, *_FIGURES[:-1], "unrated", *_OF_VOTES]
        for name in self.groups[0].scores if self.groups else ():
            columns.append(f"score:{name}")
            means = [group.scores[name] for group in self.groups]
            if missing := sum(each.left_out for each in means if each.mean is not None):
                notes.append(f"The means of {name} leave out {missing:,} items that have no score.")
        what = f"{self._mean.upper() if self.scale else 'means'} by {self.by}"
        return [self.table(what, rows, *notes, parts=[columns])]

    def plain_table(self) -> ResultTable:
        rows = [self._row(group) | {"by": self.by} | self.context() for group in self.groups]
        return ResultTable(self.study, rows)

    @property
    def _key(self) -> str:
        return self.by if self.by in ("item", "condition", "panel") else "tag"

    @property
    def _mean(self) -> str:
        return "cmos" if self.scale is Scale.CCR else "mos"

    def _row(self, group: Group) -> Row:
        figures = row_of(group, without="scores")
        return (
            {self._key: group.name, self._mean: group.mos}
            | {name: figures[name] for name in _FIGURES}
            | {f"score:{name}": score.mean for name, score in group.scores.items()}
            | {name: figures[name] for name in (*_OF_VOTES, "source")}
        )


def mos(view: View, query: MosQuery) -> MosReport:
    """MOS beside each measure's mean, by `condition`, `item`, `panel` or a tag."""
    by, offset, limit = query.by, query.offset, query.limit
    asked = slice(offset, None if limit is None else offset + limit)
    page = slice(None) if query.sort else asked
    notes = view.notes
    if by == "panel" and by not in view.study.tags:
        groups = [
            group
            for panel in view.panels[page]
            for group in _groups(view.but(panel=panel), Labels.repeat(panel, len(view.rows)))
        ]
        total = len(view.panels)
        notes = [note for note in notes if not note.startswith("The panels (")]
    else:
        labels = view.labels(by)
        groups, total = list(_groups(view, labels, page)), len(labels.names)
    if query.sort:
        groups = _sorted(view, groups, query.sort)[asked]
    notes = [*notes, *_of_mixed_sources(groups)]
    head = heading(view, method=_method(groups)) | {"notes": notes}
    return MosReport(**head, by=by, groups=groups, total=total)


def _sorted(view: View, groups: list[Group], order: str) -> list[Group]:
    """Groups with no value stay at the end."""
    key = order.removeprefix("-")
    measure = key.removeprefix("score:")
    if measure != key:
        view.study.score(measure)  # Refuses an unknown one.

    def value_of(group: Group) -> Any:
        if key == "name":
            return natural_key(group.name or "")
        return getattr(group, key) if measure == key else group.scores[measure].mean

    valued = [group for group in groups if value_of(group) is not None]
    valued.sort(key=value_of, reverse=order != key)
    return valued + [group for group in groups if value_of(group) is None]


def _groups(view: View, labels: Labels, page: slice = slice(None)) -> Iterator[Group]:
    rated = _rated_groups(view, labels, labels.isin(labels.names[page]))
    sizes = labels.count().tolist()
    scores = {name: view.scores(name) for name in view.study.scores}
    means = {name: labels.mean(values) for name, values in scores.items()}
    missing = {name: labels.sum(np.isnan(values)) for name, values in scores.items()}
    unrated = labels.sum(np.isnan(view.ratings.mos))
    for index in range(len(sizes))[page]:
        name = labels.names[index]
        figures = dict(rated.get(name) or dict.fromkeys(GroupMos.model_fields))
        yield Group(
            **figures | {"name": name, "items": sizes[index]},
            left_out=unrated[index],
            scores={
                name: MeanScore(mean=means[name][index], left_out=missing[name][index])
                for name in scores
            },
        )


def _rated_groups(view: View, labels: Labels, on_page: Mask) -> dict[str, GroupMos]:
    """From the votes of each group that has them for every rating, and else from the ratings."""
    opinions, rows = Opinions(view, view.pairing), view.rating_rows
    is_taken = on_page[opinions.vote_places]
    votes, groups = opinions.votes.take(is_taken), labels.take(opinions.vote_places[is_taken])
    found = {group.name: group for group in mean_opinion_scores(votes, groups)}
    if view.selection.remove_bias and found:
        # Another panel would have other biases, so the interval keeps them.
        widths = half_widths(replace(votes, values=opinions.as_cast[is_taken]), groups)
        for name, width in zip(groups.names, widths.tolist(), strict=True):
            found[name] = GroupMos(**dict(found[name]) | {"ci95": width})

    lacking_votes = labels.take(view.places[rows.item[~rows.from_votes]]).names
    if lacking_votes:
        is_taken = (on_page & labels.isin(lacking_votes))[opinions.item_places]
        groups = labels.take(opinions.item_places[is_taken])
        for group in mean_opinion_scores(opinions.items.take(is_taken), groups):
            # Items' MOS do not show that the same listeners gave them, but the votes to hand do.
            of_votes = found.get(group.name, group)
            widest = max(filter(None, (group.ci95, of_votes.ci95)), default=group.ci95)
            found[group.name] = group.model_copy(update={"ci95": widest})
    return found


def _method(groups: list[Group]) -> str:
    sources = {group.source for group in groups}
    if not sources - {None}:
        return ""
    allows = "other listeners and sentences" if "votes" in sources else "the scatter of the items"
    return f"ci95 allows for {allows}; P.1401's takes votes as independent"


def _of_mixed_sources(groups: list[Group]) -> list[str]:
    names = [group.name or "(unnamed)" for group in groups if group.source == "ratings"]
    if not names or not any(group.source == "votes" for group in groups):
        return []
    others = f" and {len(names) - _NAMED_GROUPS:,} more" if len(names) > _NAMED_GROUPS else ""
    return [
        f"Some ratings of {', '.join(names[:_NAMED_GROUPS])}{others} have no single votes. There "
        "the MOS is the mean of the items', and ci95 may miss what listeners share."
    ]
