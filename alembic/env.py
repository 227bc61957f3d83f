"""Runs migrations on the service's database or, from Alembic's command line, on the store's."""

from typing import Literal

from alembic import context
from alembic.runtime.migration import MigrationInfo
from sqlalchemy import Connection

from earbench.db.database import Database
from earbench.db.migrate import Census, changing_schema
from earbench.db.models.base import UtcDateTime, whole_schema
from earbench.settings import load_settings

schema = whole_schema()


def is_ours(name: str | None, kind: str, _parents: object) -> bool:
    # On SQLite the job queue keeps its tables in the same file, and migrates them itself.
    return kind != "table" or name in schema.tables


def render_type(kind: str, item: object, _context: object) -> str | Literal[False]:
    # A migration must not depend on classes that later releases may change.
    is_time = kind == "type" and isinstance(item, UtcDateTime)
    return "sa.DateTime(timezone=True)" if is_time else False


def run(connection: Connection) -> None:
    before = Census.take(connection)

    def check_step(step: MigrationInfo, **_others: object) -> None:
        nonlocal before
        script = step.up_revision
        after = Census.take(connection)
        after.check_against(before, script.revision, getattr(script.module, "deletes_from", ()))
        before = after

    context.configure(
        connection=connection,
        target_metadata=schema,
        include_name=is_ours,
        render_item=render_type,
        render_as_batch=True,
        on_version_apply=check_step,
    )
    context.run_migrations()


database = context.config.attributes.get("database") or Database(load_settings().database())
with changing_schema(database) as connection:
    run(connection)
