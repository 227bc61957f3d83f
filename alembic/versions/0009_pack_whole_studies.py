"""Keep imported scores with their items, pack whole studies, and mark ratings of earlier audio"""

from itertools import groupby, islice

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"
deletes_from = ("item_scores", "packed_scores")

items = sa.table("items", sa.column("id"), sa.column("imported_scores", sa.JSON()))


def upgrade() -> None:
    op.add_column("studies", sa.Column("packed_items", sa.Integer()))
    op.add_column("items", sa.Column("imported_scores", sa.JSON(none_as_null=True)))
    op.add_column("ratings", sa.Column("rated_audio", sa.Text()))
    move_imported_scores()
    drop_origins()

    op.drop_table("packed_scores")
    op.create_table(
        "packed_columns",
        study_id("packed_columns"),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("labels", sa.LargeBinary()),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("study_id", "part", "name", name="pk_packed_columns"),
    )
    op.create_table(
        "changed_items",
        study_id("changed_items"),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("study_id", "item_id", name="pk_changed_items"),
        sqlite_with_rowid=False,
    )


def move_imported_scores() -> None:
    connection = op.get_bind()
    query = sa.text(
        "SELECT item_id, measure, value FROM item_scores "
        "WHERE origin = 'imported' AND value IS NOT NULL ORDER BY item_id, measure"
    )
    found = connection.execute(query.execution_options(yield_per=10_000))
    rows = (
        {"item": item_id, "scores": {measure: value for _, measure, value in scores}}
        for item_id, scores in groupby(found, lambda row: row[0])
    )
    write = items.update().where(items.c.id == sa.bindparam("item"))
    while some := list(islice(rows, 1000)):
        connection.execute(write.values(imported_scores=sa.bindparam("scores")), some)


def drop_origins() -> None:
    """The column is part of the key, so the table is made anew."""
    columns = "study_id, measure, item_id, value, version, rest"
    op.execute(
        f"CREATE TABLE computed_scores AS SELECT {columns} FROM item_scores "
        "WHERE origin = 'computed'"
    )
    op.drop_table("item_scores")
    item = sa.ForeignKey("items.id", name="fk_item_scores_item_id", ondelete="CASCADE")
    op.create_table(
        "item_scores",
        study_id("item_scores"),
        sa.Column("measure", sa.Text(), nullable=False),
        sa.Column("item_id", sa.Integer(), item, nullable=False),
        sa.Column("value", sa.Double()),
        sa.Column("version", sa.Text()),
        sa.Column("rest", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("study_id", "measure", "item_id", name="pk_item_scores"),
        sqlite_with_rowid=False,
    )
    op.execute(f"INSERT INTO item_scores ({columns}) SELECT {columns} FROM computed_scores")
    op.drop_table("computed_scores")
    op.create_index("ix_item_scores_item_id", "item_scores", ["item_id"])


def study_id(table: str) -> sa.Column:
    key = sa.ForeignKey("studies.id", name=f"fk_{table}_study_id", ondelete="CASCADE")
    return sa.Column("study_id", sa.Integer(), key, nullable=False)
