"""Make the reference optional"""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    with op.batch_alter_table("cached_pairs") as table:
        table.alter_column("reference", nullable=True)
        table.alter_column("reference_rate", nullable=True)
    with op.batch_alter_table("evaluations") as table:
        table.alter_column("reference", nullable=True)
