"""${message}"""

import sqlalchemy as sa
from alembic import op
${imports if imports else ""}
revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}
# The tables that this migration means to delete rows from. Any other loss undoes the upgrade.
deletes_from = ()


def upgrade() -> None:
    ${upgrades if upgrades else "pass"}
