"""Listeners' mean opinion of each condition, item, panel or value of a tag."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from earbench.stats.labels import Labels
from earbench.stats.records import Record
from earbench.stats.scales import Scale
from earbench.stats.subjective import GroupMos, mean_opinion_scores
from earbench.study.analyses.base import Analysis, VotesQuery, heading
from earbench.study.view import View
from earbench.tables.results import row_of
from earbench.tables.writers import ResultTable


class MosQuery(VotesQuery):
    by: str = Field(default="condition", description="`condition`, `item`, `panel` or a tag.")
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
        mean = "cmos" if self.scale is Scale.CCR else "mos"
        names = {
            "name": self.by if self.by in ("item", "condition", "panel") else "tag",
            "mos": mean,
        }
        rows = [
            {names.get(name, name): cell for name, cell in row_of(group, without="scores").items()}
            | {f"score:{name}": score.mean for name, score in group.scores.items()}
            for group in self.groups
        ]
        notes = [
            "ci95 allows for other listeners and sentences; P.1401's takes votes as independent."
        ]
        for name in self.groups[0].scores if self.groups else ():
            if missing := sum(group.scores[name].left_out for group in self.groups):
                notes.append(f"The means of {name} leave out {missing:,} items that have no score.")
        title = self.title(f"{mean.upper()} by {self.by}")
        return [ResultTable(title, rows, notes=[*notes, *self.notes])]


def mos(view: View, query: MosQuery) -> MosReport:
    """MOS beside each measure's mean, by `condition`, `item`, `panel` or a tag."""
    by, offset, limit = query.by, query.offset, query.limit
    page = slice(offset, None if limit is None else offset + limit)
    if by == "panel" and by not in view.study.tags:
        groups = [
            group
            for panel in view.panels[page]
            for group in _groups(view.but(panel=panel), Labels.repeat(panel, len(view.rows)))
        ]
        unpooled = [note for note in view.notes if "pooled" not in note]
        return MosReport(
            **heading(view) | {"notes": unpooled}, by=by, groups=groups, total=len(view.panels)
        )
    labels = view.labels(by)
    groups = list(_groups(view, labels, page))
    return MosReport(**heading(view), by=by, groups=groups, total=len(labels.names))


def _groups(view: View, labels: Labels, page: slice = slice(None)) -> Iterator[Group]:
    observations, places = view.observations
    on_page = labels.isin(labels.names[page])[places]
    rated = mean_opinion_scores(observations.take(on_page), labels.take(places[on_page]))
    by_name = {group.name: dict(group) for group in rated}
    sizes = labels.count().tolist()
    scores = {name: view.scores(name) for name in view.study.scores}
    means = {name: labels.mean(values) for name, values in scores.items()}
    missing = {name: labels.sum(np.isnan(values)) for name, values in scores.items()}
    unrated = dict.fromkeys(GroupMos.model_fields) | {"items": 0}
    for index in range(len(sizes))[page]:
        figures = by_name.get(labels.names[index], unrated)
        yield Group(
            **figures | {"name": labels.names[index], "items": sizes[index]},
            left_out=sizes[index] - figures["items"],
            scores={
                name: MeanScore(mean=means[name][index], left_out=missing[name][index])
                for name in scores
            },
        )
