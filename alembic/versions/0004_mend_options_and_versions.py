"""Put alignment options into scores' versions, and mend the items of restored studies"""

from collections import defaultdict
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"
deletes_from = ("packed_scores",)

DEFAULTS = {"align": True, "speaker_cepstra": "mel", "speaker_order": 20, "evidence": False}

items = sa.table(
    "items",
    sa.column("id"),
    sa.column("study_id"),
    sa.column("options", sa.JSON(none_as_null=True)),
)


def upgrade() -> None:
    connection = op.get_bind()
    suffixes, restored, changed = [], defaultdict(list), set()
    has_options = sa.cast(items.c.options, sa.Text) != "{}"
    for item_id, study_id, options in connection.execute(sa.select(items).where(has_options)):
        # A restore wrote out every default, which made the study unlike any other.
        chosen = {name: value for name, value in options.items() if value != DEFAULTS.get(name)}
        if chosen != options:
            restored[study_id].append({"item": item_id, "chosen": chosen})
            changed.add(study_id)
        if suffix := version_suffix(chosen):
            suffixes.append({"item": item_id, "suffix": suffix})
            changed.add(study_id)

    if suffixes:
        run(
            "UPDATE item_scores SET version = version || :suffix WHERE item_id = :item "
            "AND origin = 'computed' AND measure NOT LIKE 'predictor:%'",
            suffixes,
        )
    for study_id, rows in restored.items():
        write = items.update().where(items.c.id == sa.bindparam("item"))
        connection.execute(write.values(options=sa.bindparam("chosen")), rows)
        count_as_one_submission(study_id, rows)
    for study_id in changed:
        values = {"study": study_id, "revision": uuid4().hex}
        run("DELETE FROM packed_scores WHERE study_id = :study AND origin = 'computed'", values)
        run("UPDATE studies SET revision = :revision WHERE id = :study", values)


def version_suffix(options: dict) -> str:
    suffix = "+align=off" if "align" in options else ""
    if "delay_ms" in options:
        suffix += f"+delay_ms={options['delay_ms'] + 0.0:.12g}"
    if "channel" in options:
        suffix += f"+channel={options['channel']}"
    return suffix


def count_as_one_submission(study_id: int, rows: list[dict]) -> None:
    """So that a later submission of some of these items leaves the others behind."""
    batch = {"batch": uuid4().hex, "study": study_id}
    run(
        "INSERT INTO batches (id, study_id, digest, created_at) "
        "SELECT :batch, id, 'restored', created_at FROM studies WHERE id = :study",
        batch,
    )
    run(
        "UPDATE items SET submitted_in = :batch WHERE id = :item AND submitted_in IS NULL "
        "AND NOT EXISTS (SELECT 1 FROM evaluations WHERE item_id = items.id)",
        [{"item": row["item"], **batch} for row in rows],
    )
    run(
        "INSERT INTO tasks (batch_id, item_id, state) "
        "SELECT submitted_in, id, CASE WHEN error IS NULL THEN 'done' ELSE 'failed' END "
        "FROM items WHERE study_id = :study AND submitted_in = :batch",
        batch,
    )


def run(statement: str, values: dict | list[dict]) -> None:
    op.get_bind().execute(sa.text(statement), values)
