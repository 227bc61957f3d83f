"""Heartbeats, read against the database's clock since machines' clocks differ."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import delete, func, select, text
from sqlalchemy.orm import Session

from earbench.db.database import connection_name, upsert
from earbench.db.models.base import UtcDateTime
from earbench.db.models.batches import Worker

_CLOCK = func.current_timestamp(type_=UtcDateTime)


def beat(session: Session, worker_id: str, provides: Collection[str], processes: int) -> None:
    row = upsert(session, Worker).values(
        id=worker_id, provides=sorted(provides), processes=processes, seen_at=_CLOCK
    )
    session.execute(row.on_conflict_do_update(index_elements=["id"], set_={"seen_at": _CLOCK}))


def live_workers(session: Session, timeout_s: float) -> list[Worker]:
    timeout = timedelta(seconds=timeout_s)
    rows = session.execute(select(Worker, _CLOCK))
    return [worker for worker, clock in rows if clock - worker.seen_at <= timeout]


def silent_workers(session: Session, timeout_s: float) -> set[str]:
    every = set(session.scalars(select(Worker.id)))
    return every - {worker.id for worker in live_workers(session, timeout_s)}


def release_locks_of(session: Session, worker_ids: Collection[str]) -> None:
    """Roll back these workers' transactions, since no time-out ends one frozen mid-statement."""
    if session.get_bind().dialect.name == "postgresql":
        end_transactions = text(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE application_name = ANY(:names) AND usename = current_user AND state <> 'idle'"
        )
        session.execute(end_transactions, {"names": list(map(connection_name, worker_ids))})


def forget_workers(session: Session, worker_ids: Collection[str]) -> None:
    session.execute(delete(Worker).where(Worker.id.in_(worker_ids)))
