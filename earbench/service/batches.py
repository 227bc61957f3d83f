"""Accepting a batch: its items, its tasks and its jobs are stored in one transaction."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection
from functools import cache

from sqlalchemy.orm import Session

from earbench.db.audio import hold_audio
from earbench.db.batches import StartTasks, find_batch, note_submission, open_batch, queue_depth
from earbench.db.cached_scores import wholly_cached
from earbench.db.items import ItemUpdate, items_of, lacks_a_reference, pair_of, put_items
from earbench.db.models.batches import BatchRow
from earbench.db.models.studies import StudyRow
from earbench.db.replacements import count_replaced_pairs
from earbench.db.series import label_study
from earbench.db.studies import study_for_writing
from earbench.documents.batches import BatchItem, BatchRequest, Replaced
from earbench.errors import BusyError, InputError
from earbench.execution.pairs import PairInput
from earbench.scoring.catalogue import catalogue
from earbench.scoring.records import Options
from earbench.service.context import Service
from earbench.service.jobs.routing import measures_to_route
from earbench.service.measures import plan_request


def submit_batch(
    service: Service, study_name: str, request: BatchRequest
) -> tuple[str, Replaced | None]:
    """Returns the batch's id, and what it replaced if anything.

    The same request again finds that batch, and retries its failures.
    """
    plan = plan_request(service.database, request.measures)
    if request.items:
        has_references = request.items[0].reference is not None
    else:
        has_references = _has_references(service, study_name)
    start_tasks = service.jobs.starter(
        measures_to_route(plan.measures, has_references=has_references)
    )
    with service.database.writing() as session:
        study = study_for_writing(session, study_name, create=request.items is not None)
        label_study(
            session, study, series=request.series, commit=request.commit, branch=request.branch
        )
        replaced = count_replaced(session, study_name, request)
        if request.items is None:
            pairs = _stored_pairs(session, study, request.options)
        else:
            pairs = _new_pairs(session, study, request.items, request.options)
        digest = _digest(pairs, plan.names)
        batch = open_batch(session, study, digest, plan.names, list(pairs))
        if request.items is not None:
            note_submission(session, batch)
        _start(service, session, batch, start_tasks, wholly_cached(session, pairs, plan.measures))
    service.jobs.attend_to(batch.id, is_new=True)
    return batch.id, replaced if replaced.scores or replaced.rated_items else None


def count_replaced(session: Session, study_name: str, request: BatchRequest) -> Replaced:
    pairs = _pairs_by_name(request.items or [], request.options)
    return Replaced.model_validate(count_replaced_pairs(session, study_name, pairs))


def retry_batch(service: Service, batch_id: str) -> None:
    with service.database.reading() as session:
        batch, study = find_batch(session, batch_id)
    measures = plan_request(service.database, batch.measures).measures
    has_references = _has_references(service, study.name)
    start_tasks = service.jobs.starter(measures_to_route(measures, has_references=has_references))
    with service.database.writing() as session:
        study_for_writing(session, study.name)
        _start(service, session, batch, start_tasks, cached=())
    service.jobs.attend_to(batch_id, is_new=True)


def _has_references(service: Service, study_name: str) -> bool:
    with service.database.reading() as session:
        return not lacks_a_reference(session, study_name)


def _start(
    service: Service,
    session: Session,
    batch: BatchRow,
    start_tasks: StartTasks,
    cached: Collection[int],
) -> None:
    waiting = queue_depth(session)
    jobs = start_tasks(session, batch, cached)
    limit = service.settings.max_queued_items
    # An empty queue takes any batch, or a large one could never be accepted.
    if jobs and waiting and queue_depth(session) > limit:
        raise BusyError(f"{waiting:,} items are queued, and this batch would pass {limit:,}.")


def _new_pairs(
    session: Session, study: StudyRow, items: list[BatchItem], options: Options
) -> dict[int, PairInput]:
    [(name, count)] = Counter(item.item for item in items).most_common(1)
    if count > 1:
        raise InputError(f"{count} items are named {name!r}. Give each a name of its own.")
    lacking = [item.item for item in items if item.reference is None]
    if 0 < len(lacking) < len(items):
        raise InputError(f"Item {lacking[0]!r} has no reference, though others in its batch do.")
    hashes = {sha256 for item in items for sha256 in (item.reference, item.degraded) if sha256}
    stored = hold_audio(session, hashes)
    for item in items:
        for sha256 in {item.reference, item.degraded}.difference(stored, [None]):
            raise InputError(
                f"Item {item.item!r} needs audio {sha256}, which has not been uploaded.",
                code="missing_audio",
            )
    pairs = _pairs_by_name(items, options)
    updates = [ItemUpdate(item.item, item.condition, item.tags, pairs[item.item]) for item in items]
    ids = put_items(session, study, updates)
    return {ids[name]: pair for name, pair in pairs.items()}


def _pairs_by_name(items: list[BatchItem], options: Options) -> dict[str, PairInput]:
    return {
        item.item: PairInput(
            item.reference,
            item.degraded,
            options.model_copy(update={"transcript": item.transcript or options.transcript}),
            item.reference_name or "the reference",
            item.degraded_name or "the degraded file",
        )
        for item in items
    }


def _stored_pairs(session: Session, study: StudyRow, options: Options) -> dict[int, PairInput]:
    if options != Options():
        raise InputError("Stored items keep their own options. To change them, send `items` too.")
    pairs = {item.id: pair for item in items_of(session, study) if (pair := pair_of(item))}
    if not pairs:
        raise InputError(f"Study {study.name!r} has no items with audio.")
    return pairs


def _digest(pairs: dict[int, PairInput], measures: list[str] | None) -> str:
    """After an upgrade, a new extra or a retrained model, the same request is another batch."""

    @cache
    def versions(options: Options) -> str:
        return json.dumps(
            [(m.name, m.identity(options), m.available) for m in catalogue().values()]
        )

    digest = hashlib.sha256(json.dumps(measures and sorted(measures)).encode())
    for item_id, pair in sorted(pairs.items()):
        digest.update(f"{item_id} {pair.cache_id} {pair.options.model_dump_json()}".encode())
        digest.update(versions(pair.options.model_copy(update={"transcript": None})).encode())
    return digest.hexdigest()
