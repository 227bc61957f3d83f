"""Keep the policy that a study was judged under"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("studies", sa.Column("policy", sa.Text(), nullable=True))
