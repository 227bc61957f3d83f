"""Give another version to the scores of mixed channels, repeats, long surroundings and drift"""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

from earbench.scoring.superseded import superseded_suffix

revision = "0007"
down_revision = "0006"
deletes_from = ("packed_scores",)

items = sa.table(
    "items",
    sa.column("id"),
    sa.column("study_id"),
    sa.column("diagnostics", sa.JSON()),
    sa.column("warnings", sa.JSON()),
)


def upgrade() -> None:
    connection = op.get_bind()
    suffixes, changed = [], set()
    scored = sa.select(items).where(items.c.diagnostics.is_not(None))
    for item_id, study_id, *found in connection.execute(scored.execution_options(yield_per=1000)):
        if suffix := superseded_suffix(*found):
            suffixes.append({"item": item_id, "suffix": suffix})
            changed.add(study_id)
    if not suffixes:
        return

    studies = [{"study": study_id, "revision": uuid4().hex} for study_id in changed]
    for statement, values in (
        (
            "UPDATE item_scores SET version = version || :suffix WHERE item_id = :item "
            "AND origin = 'computed' AND measure NOT LIKE 'predictor:%'",
            suffixes,
        ),
        ("DELETE FROM packed_scores WHERE study_id = :study AND origin = 'computed'", studies),
        ("UPDATE studies SET revision = :revision WHERE id = :study", studies),
    ):
        connection.execute(sa.text(statement), values)
