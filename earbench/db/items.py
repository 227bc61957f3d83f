"""Writing and reading a study's items and their scores."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, Text, cast, delete, false, func, insert, select, update
from sqlalchemy.orm import Session

from earbench.db.database import any_contains, in_lists, upsert
from earbench.db.models.batches import Task, TaskState
from earbench.db.models.studies import Item, ItemScore, StudyRow
from earbench.db.score_columns import drop_packed
from earbench.errors import NotFoundError
from earbench.execution.pairs import PairInput, PairScores, is_reusable, measures_changed
from earbench.scoring.records import Failure, Options, Score
from earbench.study.scores import PREDICTOR_PREFIX, score_name

_SCORES_BY_ITEM = TypeAdapter(dict[int, dict[str, Score]])


@dataclass(frozen=True)
class ItemUpdate:
    """What is now said of an item. What is left unsaid keeps its stored value."""

    name: str
    condition: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    pair: PairInput | None = None


def find_item(session: Session, study: StudyRow, name: str) -> Item:
    item = session.scalar(select(Item).where(Item.study_id == study.id, Item.name == name))
    if item is None:
        raise NotFoundError(f"Study {study.name!r} has no item named {name!r}.")
    return item


def items_of(session: Session, study: StudyRow) -> Iterable[Item]:
    return session.scalars(select(Item).where(Item.study_id == study.id).order_by(Item.id))


def lacks_a_reference(session: Session, study_name: str) -> bool:
    """Whether any of a study's recordings has none."""
    alone = select(Item.id).join(StudyRow).where(StudyRow.name == study_name)
    alone = alone.where(Item.reference.is_(None), Item.degraded.is_not(None))
    return session.scalar(alone.limit(1)) is not None


def pair_of(item: Item | Row[*tuple[Any, ...]]) -> PairInput | None:
    if item.degraded is None:
        return None
    return PairInput(
        item.reference,
        item.degraded,
        Options.model_validate(item.options),
        item.reference_name or "reference",
        item.degraded_name or "degraded",
    )


def put_items(session: Session, study: StudyRow, updates: Sequence[ItemUpdate]) -> dict[str, int]:
    """Create or change items, whose names are distinct. Returns their ids by name.

    An item that gets another pair loses the scores of the old one, and keeps its ratings.
    """
    stored: dict[str, Item] = {}
    for names in in_lists([entry.name for entry in updates]):
        named = select(Item).where(Item.study_id == study.id, Item.name.in_(names))
        stored.update((item.name, item) for item in session.scalars(named))

    new_rows = []
    outdated: dict[tuple[str, ...] | None, list[int]] = defaultdict(list)
    for entry in updates:
        item = stored.get(entry.name)
        if item is None:
            described = {"name": entry.name, "condition": entry.condition, "tags": dict(entry.tags)}
            new_rows.append({"study_id": study.id, **described, **_pair_columns(entry.pair)})
            continue
        item.condition = entry.condition or item.condition
        item.tags = {**item.tags, **entry.tags}
        if entry.pair is not None:
            if (old_pair := pair_of(item)) and old_pair != entry.pair:
                outdated[measures_changed(old_pair, entry.pair)].append(item.id)
            for column, value in _pair_columns(entry.pair).items():
                setattr(item, column, value)
    for measures, item_ids in outdated.items():
        _forget_results(session, item_ids, measures)

    ids = {name: item.id for name, item in stored.items()}
    if new_rows:
        created = session.connection().execute(insert(Item).returning(Item.name, Item.id), new_rows)
        ids.update((name, id_) for name, id_ in created)
    return ids


def save_results(
    session: Session, study: StudyRow, results: Mapping[int, PairScores | Failure]
) -> None:
    """Give items, by id, their scores and diagnostics, or the reason that they have none."""
    item_rows: list[dict[str, Any]] = []
    score_rows: dict[bool, list[dict[str, Any]]] = defaultdict(list)
    for item_id, result in results.items():
        if isinstance(result, Failure):
            item_rows.append({"id": item_id, "error": result.model_dump()})
            continue
        diagnostics = result.diagnostics.model_dump(mode="json")
        item_rows.append(
            {"id": item_id, "diagnostics": diagnostics, "warnings": result.warnings, "error": None}
        )
        key = {"study_id": study.id, "item_id": item_id, "origin": "computed"}
        for name, score in result.scores.items():
            score_rows[is_reusable(score)].append({**key, "measure": name, **_score_columns(score)})
    if item_rows:
        session.execute(update(Item), item_rows)
    write = upsert(session, ItemScore)
    for is_of_the_pair, rows in score_rows.items():
        replace = write.on_conflict_do_update(
            index_elements=["study_id", "measure", "origin", "item_id"],
            set_={name: write.excluded[name] for name in ("value", "version", "rest")},
            # A crash, or a machine without the licence, does not cost an item the value it has.
            where=None if is_of_the_pair else ItemScore.value.is_(None),
        )
        session.execute(replace, rows)
        drop_packed(session, study, {row["measure"] for row in rows}, "computed")


def search_items(
    session: Session,
    study: StudyRow,
    *,
    text: str | None = None,
    condition: str | None = None,
    batch_id: str | None = None,
    state: TaskState | None = None,
    only_names: Collection[str] | None = None,
    offset: int,
    limit: int,
) -> tuple[Sequence[Item], int]:
    """A page of items in the order that they were added, and how many match in all."""
    filters = [Item.study_id == study.id]
    if text:
        columns = (Item.name, Item.condition)
        filters.append(any_contains(columns, text))
    if condition is not None:
        filters.append(Item.condition == condition)
    if batch_id is not None:
        tasks = select(Task.item_id).filter_by(batch_id=batch_id)
        filters.append(Item.id.in_(tasks.filter_by(state=state) if state else tasks))
    ids = select(Item.id).where(*filters).order_by(Item.id)
    if only_names is not None:
        # There may be more of them than a statement can bind.
        matching = [
            id_ for id_, name in session.execute(ids.add_columns(Item.name)) if name in only_names
        ]
        on_page, total = Item.id.in_(matching[offset : offset + limit]), len(matching)
    else:
        on_page = Item.id.in_(ids.offset(offset).limit(limit))
        total = session.scalar(select(func.count()).select_from(Item).where(*filters)) or 0
    return session.scalars(select(Item).where(on_page).order_by(Item.id)).all(), total


def scores_of(
    session: Session, study: StudyRow, item_ids: Collection[int]
) -> dict[int, dict[str, Score]]:
    """Scores by item and name. An item has one version of a measure, so none is named by it."""
    columns = (ItemScore.item_id, ItemScore.measure, ItemScore.origin)
    query = select(*columns, ItemScore.value, ItemScore.version, cast(ItemScore.rest, Text))
    query = query.where(ItemScore.item_id.in_(item_ids)).order_by(*columns[:2])
    rows = session.connection().execute(query).all()
    imported = {measure for _, measure, origin, *_ in rows if origin == "imported"}
    shadowed = {name for name in imported if _is_computed_in(session, study, name)}
    # Most scores of a measure have the same details.
    parse = cache(json.loads)
    scores: dict[int, dict[str, Any]] = defaultdict(dict)
    for item_id, measure, origin, value, version, rest in rows:
        name = score_name(measure, None, measure in shadowed) if origin == "imported" else measure
        scores[item_id][name] = {
            "value": value,
            "version": version or origin,
            **parse(rest or "{}"),
        }
    return _SCORES_BY_ITEM.validate_python(scores)


def _is_computed_in(session: Session, study: StudyRow, measure: str) -> bool:
    computed = select(ItemScore.item_id).filter_by(
        study_id=study.id, measure=measure, origin="computed"
    )
    return session.scalar(computed.limit(1)) is not None


def outdated_scores(item_ids: Sequence[int], measures: Sequence[str] | None) -> ColumnElement[bool]:
    """The items' scores of the measures that changed, and of predictors, which may use them."""
    computed = ItemScore.item_id.in_(item_ids) & (ItemScore.origin == "computed")
    if measures is None:
        return computed
    is_predicted = ItemScore.measure.startswith(PREDICTOR_PREFIX) if measures else false()
    return computed & (ItemScore.measure.in_(measures) | is_predicted)


def _forget_results(
    session: Session, item_ids: Sequence[int], measures: Sequence[str] | None
) -> None:
    for ids in in_lists(item_ids):
        session.execute(delete(ItemScore).where(outdated_scores(ids, measures)))
        if measures is None:
            untried = {"diagnostics": None, "warnings": None, "error": None}
            session.execute(update(Item).where(Item.id.in_(ids)).values(untried))
        # Earlier batches scored, or are now scoring, a pair that the item no longer has.
        session.execute(
            update(Task).where(Task.item_id.in_(ids)).values(state="cancelled", job=None)
        )


def stored_options(options: Options) -> dict[str, Any]:
    """Equal options are stored as equal text, whichever release wrote them."""
    return options.model_dump(mode="json", exclude_defaults=True)


def _pair_columns(pair: PairInput | None) -> dict[str, Any]:
    return {
        "reference": pair and pair.reference,
        "degraded": pair and pair.degraded,
        "reference_name": pair and pair.reference and pair.reference_name,
        "degraded_name": pair and pair.degraded_name,
        "options": pair and stored_options(pair.options),
        "left_behind": False,
    }


def _score_columns(score: Score) -> dict[str, Any]:
    rest = score.model_dump(mode="json", exclude={"value", "version"}, exclude_defaults=True)
    return {"value": score.value, "version": score.version, "rest": rest or None}
