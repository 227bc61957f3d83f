"""Makes a `Study` of scored pairs, or of a table, with no database."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from earbench.errors import ConflictError
from earbench.execution.pairs import PairInput, PairScores
from earbench.scoring.records import Failure, Score
from earbench.stats.labels import Labels
from earbench.stats.votes import RatingRows, Votes
from earbench.study.pairs import Pairs, diagnostic_columns
from earbench.study.scores import ScoreColumn, name_columns, split_by_version, sub_scores_in
from earbench.study.study import Study
from earbench.tables import Table


@dataclass(frozen=True)
class ScoredItem:
    name: str
    pair: PairInput
    result: PairScores | Failure | None = None
    """None until it has been tried."""

    condition: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)


def study_of_items(name: str, items: Sequence[ScoredItem]) -> Study:
    scored = [item.result if isinstance(item.result, PairScores) else None for item in items]
    tags = dict.fromkeys(tag for item in items for tag in item.tags)
    numbers, words = diagnostic_columns(
        [each.diagnostics.model_dump_json() if each else None for each in scored]
    )
    pairs = Pairs(
        references=Labels.of(item.pair.reference for item in items),
        degraded=Labels.of(item.pair.degraded for item in items),
        options=Labels.of(i.pair.options.model_dump_json(exclude_defaults=True) for i in items),
        diagnostic_numbers=numbers,
        diagnostic_words=words,
        warnings=Labels.of(each and json.dumps(each.warnings) for each in scored),
        errors=Labels.of(
            i.result.message if isinstance(i.result, Failure) else None for i in items
        ),
        pending=np.array([item.result is None for item in items], np.bool_),
        left_behind=np.zeros(len(items), np.bool_),
    )
    return Study(
        name=name,
        items=[item.name for item in items],
        conditions=Labels.of(item.condition for item in items),
        tags={tag: Labels.of(item.tags.get(tag, "") for item in items) for tag in tags},
        scores=name_columns(list(_columns(scored))),
        ratings=Votes.none().ratings(),
        votes=Votes.none(),
        pairs=pairs,
    )


def with_table(study: Study, table: Table) -> Study:
    """As an import does: rows join items on their names, and an empty cell changes nothing."""
    names = Labels.of([*study.items, *(item.name for item in table.items)])
    places, size = names.codes[len(study) :], len(names.names)

    def updated(labels: Labels, new: Sequence[str | None]) -> Labels:
        texts = [*labels.tolist(), *[""] * (size - len(study))]
        for place, text in zip(places.tolist(), new, strict=True):
            texts[place] = text or texts[place]
        return Labels.of(texts)

    tags = dict.fromkeys([*study.tags, *(tag for item in table.items for tag in item.tags)])
    columns = {(each.measure, each.version): each.padded(size) for each in study.scores.values()}
    for measure, values in table.scores.items():
        if (known := ~np.isnan(values)).any():
            column = columns.setdefault(
                (measure, None), ScoreColumn(np.full(size, np.nan), measure)
            )
            column.values[places[known]] = values[known]
            direction = table.directions.get(measure, column.stated_direction)
            columns[measure, None] = replace(column, stated_direction=direction)

    votes = replace(table.votes, item=places[table.votes.item])
    given = replace(table.ratings, item=places[table.ratings.item])
    outdated = study.outdated_ratings
    renewed = outdated.take(~outdated.from_votes).without(outdated.without(given))
    every_vote = study.votes.followed_by(votes)
    return replace(
        study,
        items=names.names,
        conditions=updated(study.conditions, [item.condition for item in table.items]),
        tags={
            tag: updated(study.tag(tag), [item.tags.get(tag) for item in table.items])
            for tag in tags
        },
        scores=name_columns(list(columns.values())),
        ratings=_ratings(study, given, votes),
        outdated_ratings=outdated.without(renewed).without(votes.ratings()),
        votes=every_vote.take(np.argsort(every_vote.item, kind="stable")),
        pairs=study.pairs.padded(size),
    )


def _columns(scored: Sequence[PairScores | None]) -> Iterator[ScoreColumn]:
    by_measure: dict[str, dict[int, Score]] = defaultdict(dict)
    for row, result in enumerate(scored):
        for measure, score in result.scores.items() if result else ():
            by_measure[measure][row] = score
    for measure, scores in by_measure.items():
        every = [scores.get(row) for row in range(len(scored))]
        mixed = ScoreColumn(
            np.array([score and score.value for score in every], np.float64),
            measure,
            failures={row: score.error for row, score in scores.items() if score.error},
            details={row: score.details for row, score in scores.items()},
            sub_scores=sub_scores_in(measure, [score.details if score else {} for score in every]),
        )
        yield from split_by_version(mixed, Labels.of(score and score.version for score in every))


def _ratings(study: Study, given: RatingRows, votes: Votes) -> RatingRows:
    """The mean of votes comes before a table's MOS, and that before an earlier table's."""
    earlier, derived = study.votes.ratings(), votes.ratings()
    if len(derived.without(earlier)) < len(derived):
        raise ConflictError(
            "The study already has votes on some of these items. To add more, put all the votes "
            "in one table, and join that to the study as it was before."
        )
    ratings = earlier.followed_by(derived)
    for lesser in (given, study.ratings):
        ratings = ratings.followed_by(lesser.without(ratings))
    panels, scales = (np.array(each.tolist(), str) for each in (ratings.panel, ratings.scale))
    return ratings.take(np.lexsort((panels, scales, ratings.item)))
