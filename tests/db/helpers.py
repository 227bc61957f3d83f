import shutil
import textwrap

from alembic.script import ScriptDirectory

from earbench.db import migrate

# SQLite copies the table and drops the old one. PostgreSQL rewrites it in place.
REBUILD_EVERY_TABLE = """
from earbench.db.models.base import whole_schema

for name in whole_schema().tables:
    op.add_column(name, sa.Column("trial", sa.Integer()))
    with op.batch_alter_table(name) as batch:
        batch.alter_column("trial", type_=sa.Double())
    op.drop_column(name, "trial")
"""


def add_migration(monkeypatch, folder, body, deletes_from=()):
    """Make this process's `migrate` run `body` after the real migrations."""
    scripts = shutil.copytree(migrate.SCRIPTS, folder / "alembic")
    head = ScriptDirectory(scripts).get_current_head()
    (scripts / "versions" / "trial.py").write_text(
        "import sqlalchemy as sa\nfrom alembic import op\n"
        f"revision, down_revision, deletes_from = 'trial', {head!r}, {deletes_from!r}\n"
        f"def upgrade():\n{textwrap.indent(body, '    ')}\n"
    )
    monkeypatch.setattr(migrate, "SCRIPTS", scripts)


def is_blocking(connection):
    """Whether another waits for a lock that this connection to PostgreSQL holds."""
    waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    return connection.execute(waiting).fetchone() is not None
