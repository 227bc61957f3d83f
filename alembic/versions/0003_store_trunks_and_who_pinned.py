"""Store each series' trunk, and who set each pin"""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("pins", sa.Column("pinned_by", sa.Text(), nullable=True))
    trunks = op.create_table(
        "trunks",
        sa.Column("series", sa.Text(), nullable=False),
        sa.Column("branch", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("series", name=op.f("pk_trunks")),
    )
    branches = defaultdict(list)
    for series, branch in op.get_bind().exec_driver_sql(
        "SELECT series, branch FROM studies WHERE series IS NOT NULL AND branch IS NOT NULL "
        "ORDER BY created_at, id"
    ):
        branches[series].append(branch)
    # Of the branches that release 0.1.0 could have taken for the trunk, the one that came first.
    # Where there is none, the series' next study decides.
    for series, used in branches.items():
        for branch in used:
            if branch in ("main", "master") or f"/{series}".endswith(f"/{branch}"):
                op.execute(trunks.insert().values(series=series, branch=branch))
                break
