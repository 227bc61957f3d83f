"""A batch's tasks: opening them, sharing them among jobs, and closing each exactly once."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session, aliased

from earbench.db.database import upsert
from earbench.db.items import pair_of, save_results
from earbench.db.models.audio import Audio
from earbench.db.models.base import now
from earbench.db.models.batches import BatchRow, Task, TaskState
from earbench.db.models.studies import ItemRow, StudyRow, new_id
from earbench.db.packed import note_changes, pack
from earbench.db.studies import study_for_writing
from earbench.errors import NotFoundError
from earbench.execution.pairs import PairInput, PairScores, is_reusable
from earbench.scoring.records import Failure

# A job costs several milliseconds of queueing, and its results appear only when it ends.
_MOST_PAIRS_IN_A_JOB = 16
_MOST_BYTES_IN_A_JOB = 32_000_000
_FEWEST_JOBS = 16
_CACHED_PAIRS_IN_A_JOB = 128
# Starts the id of a job that is in no queue, since a program with no server made it.
LOCAL = "local"
_IS_LOCAL = Task.job.between(LOCAL, f"{LOCAL}z")

StartTasks = Callable[[Session, BatchRow, Collection[int]], list[str]]
"""As `start_tasks`, but it also sees that the jobs will be run."""


@dataclass(frozen=True)
class Job:
    id: str
    study: str
    measures: list[str] | None
    pairs: dict[int, PairInput]


def find_batch(session: Session, batch_id: str) -> tuple[BatchRow, StudyRow]:
    found = session.execute(
        select(BatchRow, StudyRow).join(StudyRow).where(BatchRow.id == batch_id)
    ).first()
    if found is None:
        raise NotFoundError(f"There is no batch {batch_id!r}.")
    return found[0], found[1]


def batches_of(session: Session, study: StudyRow) -> Sequence[str]:
    newest_first = (
        select(BatchRow.id).filter_by(study_id=study.id).order_by(BatchRow.created_at.desc())
    )
    return session.scalars(newest_first).all()


def open_batch(
    session: Session,
    study: StudyRow,
    digest: str,
    measures: list[str] | None,
    item_ids: Sequence[int],
) -> BatchRow:
    """The study's batch of this digest, with a task for each item. No task is started."""
    batch = session.scalar(select(BatchRow).filter_by(study_id=study.id, digest=digest))
    if batch is None:
        batch = BatchRow(study_id=study.id, digest=digest, measures=measures)
        session.add(batch)
        session.flush()
    elif batch.id != batches_of(session, study)[0]:
        # A batch in between may have stored other versions of its scores.
        done = update(Task).filter_by(batch_id=batch.id, state="done")
        session.execute(done.values(state="cancelled"))
        batch.created_at = now()
    rows = [{"batch_id": batch.id, "item_id": id_, "state": "cancelled"} for id_ in item_ids]
    session.execute(upsert(session, Task).on_conflict_do_nothing(), rows)
    return batch


def note_submission(session: Session, batch: BatchRow) -> None:
    """Record that a batch brought its items' pairs, and mark the items that it left behind.

    A batch repeats an earlier one if it names any of that one's items, with other audio or with the
    same measures. One that only adds items, or measures, repeats nothing.
    """
    is_named = ItemRow.id.in_(select(Task.item_id).filter_by(batch_id=batch.id))
    earlier = session.execute(
        select(BatchRow, func.count().filter(ItemRow.diagnostics.is_(None)))
        .join(ItemRow, ItemRow.submitted_in == BatchRow.id)
        .where(is_named)
        .group_by(BatchRow.id)
    )
    repeated = [old.id for old, new_pairs in earlier if new_pairs or old.measures == batch.measures]
    of_study = update(ItemRow).filter_by(study_id=batch.study_id)
    of_study = of_study.returning(ItemRow.id).execution_options(synchronize_session=False)
    left = of_study.where(ItemRow.submitted_in.in_(repeated)).values(left_behind=True)
    brought = of_study.where(is_named, ItemRow.left_behind | ItemRow.submitted_in.is_(None))
    changed = {*session.scalars(left)}
    changed.update(session.scalars(brought.values(submitted_in=batch.id, left_behind=False)))
    note_changes(session, session.get_one(StudyRow, batch.study_id), changed)


def start_tasks(
    session: Session, batch: BatchRow, cached: Collection[int], prefix: str = ""
) -> list[str]:
    """Make every failed or cancelled task pending. Returns the jobs to be queued for them.

    The items in `cached` should need no scoring, so they go last, in large jobs.
    """
    reference, degraded = aliased(Audio), aliased(Audio)
    tasks = session.execute(
        select(Task.item_id, func.coalesce(reference.size, 0) + degraded.size)
        .join_from(Task, ItemRow)
        .outerjoin(reference, ItemRow.reference == reference.sha256)
        .join(degraded, ItemRow.degraded == degraded.sha256)
        .where(Task.batch_id == batch.id, Task.state.in_(("failed", "cancelled")))
        # Neighbours share a reference, which is then analysed once.
        .order_by(ItemRow.reference, ItemRow.id)
    ).all()
    quick = [item_id for item_id, _ in tasks if item_id in cached]
    tasks = [task for task in tasks if task.item_id not in cached]
    most_pairs = min(_MOST_PAIRS_IN_A_JOB, 1 + len(tasks) // _FEWEST_JOBS)
    groups: list[list[int]] = []
    group_bytes = 0
    for item_id, size in tasks:
        if not groups or len(groups[-1]) == most_pairs or group_bytes > _MOST_BYTES_IN_A_JOB:
            groups.append([])
            group_bytes = 0
        groups[-1].append(item_id)
        group_bytes += size
    step = _CACHED_PAIRS_IN_A_JOB
    groups += [quick[start : start + step] for start in range(0, len(quick), step)]
    return assign_jobs(session, batch.id, groups, prefix)


def assign_jobs(
    session: Session, batch_id: str, groups: Sequence[Sequence[int]], prefix: str = ""
) -> list[str]:
    jobs = [prefix + new_id() for _ in groups]
    rows = [
        {"batch_id": batch_id, "item_id": item_id, "state": "pending", "job": job}
        for job, group in zip(jobs, groups, strict=True)
        for item_id in group
    ]
    if rows:
        session.execute(update(Task), rows)
    return jobs


def batches_with_local_jobs(session: Session) -> Sequence[str]:
    return session.scalars(select(Task.batch_id).where(_IS_LOCAL).distinct()).all()


def reassign_local_jobs(session: Session, batch_id: str) -> list[str]:
    """Give their tasks to new jobs, which are to be queued."""
    tasks = select(Task.job, Task.item_id).where(Task.batch_id == batch_id, _IS_LOCAL)
    groups: dict[str | None, list[int]] = {}
    for job, item_id in session.execute(tasks.order_by(Task.item_id)):
        groups.setdefault(job, []).append(item_id)
    return assign_jobs(session, batch_id, list(groups.values()))


def cancel_tasks(session: Session, batch: BatchRow) -> None:
    pending = update(Task).filter_by(batch_id=batch.id, state="pending")
    session.execute(pending.values(state="cancelled", job=None))


def load_job(session: Session, job_id: str) -> Job | None:
    """What is left of a job, or None if nothing is."""
    rows = session.execute(
        select(ItemRow, BatchRow.measures, StudyRow.name)
        .select_from(Task)
        .join(ItemRow, ItemRow.id == Task.item_id)
        .join(BatchRow, BatchRow.id == Task.batch_id)
        .join(StudyRow, StudyRow.id == BatchRow.study_id)
        .where(Task.job == job_id)
        .order_by(ItemRow.reference, ItemRow.id)
    ).all()
    if not rows:
        return None
    pairs = {item.id: pair for item, _, _ in rows if (pair := pair_of(item))}
    return Job(job_id, rows[0].name, rows[0].measures, pairs)


def unfinished_jobs(session: Session, job_ids: Sequence[str]) -> list[str]:
    with_tasks = select(Task.job).where(Task.job.in_(job_ids)).distinct()
    return [job_id for job_id in session.scalars(with_tasks) if job_id]


def pending_jobs(session: Session, batch_id: str, most: int) -> list[str]:
    jobs = select(Task.job).filter_by(batch_id=batch_id, state="pending").group_by(Task.job)
    in_order = jobs.order_by(func.count() > _MOST_PAIRS_IN_A_JOB, func.min(Task.item_id)).limit(
        most
    )
    return [job_id for job_id in session.scalars(in_order) if job_id]


def lock_job(session: Session, job: Job) -> tuple[StudyRow, Sequence[Task]]:
    """Lock the job's study. Returns it and the tasks that no one has finished or taken away."""
    study = study_for_writing(session, job.study)
    return study, session.scalars(select(Task).where(Task.job == job.id)).all()


def finish_tasks(session: Session, job: Job, results: Mapping[int, PairScores | Failure]) -> None:
    """Store results for the tasks that are still this job's, so a second run changes nothing."""
    study, tasks = lock_job(session, job)
    finished = [task for task in tasks if task.item_id in results]
    save_results(session, study, {task.item_id: results[task.item_id] for task in finished})
    for task in finished:
        result = results[task.item_id]
        is_whole = isinstance(result, PairScores) and all(map(is_reusable, result.scores.values()))
        task.state = "done" if is_whole else "failed"
        task.job = None
    if finished:
        pending = select(Task.item_id).filter_by(batch_id=finished[0].batch_id, state="pending")
        if session.scalar(pending.limit(1)) is None:
            pack(session, study)


def count_tasks(session: Session, batch: BatchRow) -> dict[TaskState, int]:
    counts: dict[TaskState, int] = {"pending": 0, "done": 0, "failed": 0, "cancelled": 0}
    by_state = select(Task.state, func.count()).filter_by(batch_id=batch.id).group_by(Task.state)
    counts.update((state, count) for state, count in session.execute(by_state))
    return counts


def queue_depth(session: Session) -> int:
    return session.scalar(select(func.count()).where(Task.state == "pending")) or 0
