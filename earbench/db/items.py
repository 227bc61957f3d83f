"""Writing and reading a study's items and their scores."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, repeat
from typing import Any

import msgspec
from pydantic_core import from_json
from sqlalchemy import (
    ColumnElement,
    Row,
    Text,
    bindparam,
    cast,
    delete,
    false,
    func,
    select,
    update,
)
from sqlalchemy.orm import Session

from earbench.db.bulk import fetch_columns, fetch_rows, insert_columns
from earbench.db.database import any_contains, in_lists, upsert
from earbench.db.models.batches import Task, TaskState
from earbench.db.models.studies import ItemRow, ItemScore, StudyRow
from earbench.db.packed import note_changes
from earbench.db.ratings import note_other_audio
from earbench.errors import NotFoundError
from earbench.execution.pairs import PairInput, PairScores, is_reusable, measures_changed
from earbench.scoring.records import Failure, Options, Score
from earbench.study.scores import PREDICTOR_PREFIX, score_name

_SCORES_OF = select(
    ItemScore.item_id,
    ItemScore.measure,
    ItemScore.value,
    ItemScore.version,
    cast(ItemScore.rest, Text),
).where(ItemScore.item_id.in_(bindparam("ids")))
_ANY_SCORE = (
    select(ItemScore.item_id)
    .filter_by(study_id=bindparam("study"), measure=bindparam("measure"))
    .limit(1)
)
_NAMED = select(
    ItemRow.id,
    ItemRow.name,
    ItemRow.condition,
    ItemRow.tags,
    ItemRow.imported_scores,
    ItemRow.left_behind,
    ItemRow.reference,
    ItemRow.degraded,
    ItemRow.reference_name,
    ItemRow.degraded_name,
    ItemRow.options,
).where(ItemRow.study_id == bindparam("study"), ItemRow.name.in_(bindparam("names")))
_NEWEST = (
    select(ItemRow.id)
    .filter_by(study_id=bindparam("study"))
    .order_by(ItemRow.id.desc())
    .limit(bindparam("count"))
)
_SEARCHED = (ItemRow.name, ItemRow.condition)


@dataclass(frozen=True)
class ItemUpdate:
    """New values for an item's fields. A field that is not given keeps its stored value."""

    name: str
    condition: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    pair: PairInput | None = None
    imported_scores: Mapping[str, float] = field(default_factory=dict)


def find_item(session: Session, study: StudyRow, name: str) -> ItemRow:
    item = session.scalar(select(ItemRow).where(ItemRow.study_id == study.id, ItemRow.name == name))
    if item is None:
        raise NotFoundError(f"Study {study.name!r} has no item named {name!r}.")
    return item


def items_of(session: Session, study: StudyRow) -> Iterable[ItemRow]:
    return session.scalars(select(ItemRow).where(ItemRow.study_id == study.id).order_by(ItemRow.id))


def lacks_a_reference(session: Session, study_name: str) -> bool:
    """Whether any of a study's recordings has none."""
    alone = select(ItemRow.id).join(StudyRow).where(StudyRow.name == study_name)
    alone = alone.where(ItemRow.reference.is_(None), ItemRow.degraded.is_not(None))
    return session.scalar(alone.limit(1)) is not None


def pair_of(item: ItemRow | Row[*tuple[Any, ...]]) -> PairInput | None:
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
    session.flush()
    is_empty = not fetch_columns(session, _NEWEST, study=study.id, count=1)[0]
    stored = {
        item.name: item
        for names in in_lists([] if is_empty else [entry.name for entry in updates])
        for item in session.connection().execute(_NAMED, {"study": study.id, "names": names})
    }
    ids = {name: item.id for name, item in stored.items()}
    changed = _change_items(session, [(stored[e.name], e) for e in updates if e.name in stored])
    if new := [entry for entry in updates if entry.name not in stored]:
        new_ids = _add_items(session, study, new)
        ids.update(zip((entry.name for entry in new), new_ids, strict=True))
        changed += new_ids
    note_changes(session, study, changed)
    return ids


def _change_items(
    session: Session, updates: Sequence[tuple[Row[*tuple[Any, ...]], ItemUpdate]]
) -> list[int]:
    """Returns the ids of those that now differ."""
    rows = []
    outdated: dict[tuple[str, ...] | None, list[int]] = defaultdict(list)
    other_audio = {}
    for item, entry in updates:
        stored = item._asdict()
        values = {
            "condition": entry.condition or item.condition,
            "tags": {**item.tags, **entry.tags},
            "imported_scores": {**(item.imported_scores or {}), **entry.imported_scores} or None,
        }
        if entry.pair is not None:
            values |= _pair_columns(entry.pair)
            if (old_pair := pair_of(item)) and old_pair != entry.pair:
                outdated[measures_changed(old_pair, entry.pair)].append(item.id)
                if old_pair.degraded != entry.pair.degraded:
                    other_audio[item.id] = old_pair.degraded, entry.pair.degraded
        if any(stored[column] != value for column, value in values.items()):
            rows.append({"id": item.id, **values})
    if rows:
        session.execute(update(ItemRow), rows)
    for measures, item_ids in outdated.items():
        _forget_results(session, item_ids, measures)
    note_other_audio(session, other_audio)
    return [row["id"] for row in rows]


def _add_items(session: Session, study: StudyRow, new: Sequence[ItemUpdate]) -> list[int]:
    columns: dict[str, Iterable[Any]] = {
        "study_id": repeat(study.id),
        "name": (entry.name for entry in new),
        "condition": (entry.condition for entry in new),
        "tags": (_as_json(entry.tags) for entry in new),
        "imported_scores": (
            _as_json(e.imported_scores) if e.imported_scores else None for e in new
        ),
        "left_behind": repeat(False),
    }
    if any(entry.pair for entry in new):
        pairs = [_pair_columns(entry.pair) for entry in new]
        columns |= {name: [pair[name] for pair in pairs] for name in pairs[0]}
        columns["options"] = [None if o is None else json.dumps(o) for o in columns["options"]]
    insert_columns(session, ItemRow, columns)
    # The study is locked, and ids rise.
    [newest] = fetch_columns(session, _NEWEST, study=study.id, count=len(new))
    return newest[::-1]


def _as_json(values: Mapping[str, Any]) -> str:
    return msgspec.json.encode(values).decode()


def remove_item(session: Session, study: StudyRow, name: str) -> None:
    item = find_item(session, study, name)
    session.delete(item)
    note_changes(session, study, [item.id])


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
        key = {"study_id": study.id, "item_id": item_id}
        for name, score in result.scores.items():
            score_rows[is_reusable(score)].append({**key, "measure": name, **_score_columns(score)})
    if item_rows:
        session.execute(update(ItemRow), item_rows)
    write = upsert(session, ItemScore)
    for is_of_the_pair, rows in score_rows.items():
        replace = write.on_conflict_do_update(
            index_elements=["study_id", "measure", "item_id"],
            set_={name: write.excluded[name] for name in ("value", "version", "rest")},
            # A failure of the machine, such as a crash, does not overwrite a stored value.
            where=None if is_of_the_pair else ItemScore.value.is_(None),
        )
        session.execute(replace, rows)
    note_changes(session, study, results.keys())


def search_items(
    session: Session,
    study: StudyRow,
    *,
    text: str | None = None,
    condition: str | None = None,
    batch_id: str | None = None,
    state: TaskState | None = None,
    only_names: Sequence[str] | None = None,
    offset: int,
    limit: int,
) -> tuple[Sequence[ItemRow], int]:
    """A page of items, in the order of `only_names` or as added, and how many match in all."""
    filters = [ItemRow.study_id == study.id]
    if text:
        filters.append(any_contains(_SEARCHED, text))
    if condition is not None:
        filters.append(ItemRow.condition == condition)
    if batch_id is not None:
        tasks = select(Task.item_id).filter_by(batch_id=batch_id)
        filters.append(ItemRow.id.in_(tasks.filter_by(state=state) if state else tasks))
    if only_names is not None:
        # There may be more of them than a statement can bind.
        if len(filters) > 1:
            matching = set(session.scalars(select(ItemRow.name).where(*filters)))
            only_names = [name for name in only_names if name in matching]
        names = only_names[offset : offset + limit]
        named = select(ItemRow).where(ItemRow.study_id == study.id, ItemRow.name.in_(names))
        found = {item.name: item for item in session.scalars(named)}
        return [found[name] for name in names if name in found], len(only_names)
    ids = select(ItemRow.id).where(*filters).order_by(ItemRow.id).offset(offset).limit(limit)
    total = session.scalar(select(func.count()).select_from(ItemRow).where(*filters)) or 0
    page = select(ItemRow).where(ItemRow.id.in_(ids)).order_by(ItemRow.id)
    return session.scalars(page).all(), total


def names_containing(session: Session, study: StudyRow, text: str) -> set[str]:
    """Of the items that `search_items` finds for this text."""
    matching = select(ItemRow.name).where(
        ItemRow.study_id == study.id, any_contains(_SEARCHED, text)
    )
    return set(session.scalars(matching))


def scores_of(
    session: Session, study: StudyRow, items: Sequence[ItemRow]
) -> dict[int, dict[str, dict[str, Any]]]:
    """By item and name, every field of each `Score`. Building the records would take far longer.

    An item has one version of a measure, so none is named by it.
    """
    blank = Score().model_dump(mode="json")
    # Most scores of a measure have the same details.
    fields_in = cache(lambda rest: blank | from_json(rest or "{}"))
    scores: dict[int, dict[str, dict[str, Any]]] = {item.id: {} for item in items}
    rows = chain.from_iterable(fetch_rows(session, _SCORES_OF, ids=list(scores)))
    for item_id, measure, value, version, rest in rows:
        known = {"value": value, "version": version or "computed"}
        scores[item_id][measure] = fields_in(rest) | known
    imported = {measure for item in items for measure in item.imported_scores or ()}
    names = {m: score_name(m, None, _is_computed_in(session, study, m)) for m in imported}
    for item in items:
        for measure, value in (item.imported_scores or {}).items():
            scores[item.id][names[measure]] = blank | {"value": value, "version": "imported"}
    return {id_: {name: own[name] for name in sorted(own)} for id_, own in scores.items()}


def _is_computed_in(session: Session, study: StudyRow, measure: str) -> bool:
    return session.scalar(_ANY_SCORE, {"study": study.id, "measure": measure}) is not None


def outdated_scores(item_ids: Sequence[int], measures: Sequence[str] | None) -> ColumnElement[bool]:
    """The items' scores of the measures that changed, and of predictors, which may use them."""
    computed = ItemScore.item_id.in_(item_ids)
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
            session.execute(update(ItemRow).where(ItemRow.id.in_(ids)).values(untried))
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
