"""Run listening tests"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("votes", sa.Column("vote_trial", sa.Integer(), nullable=True))
    op.add_column("votes", sa.Column("vote_order", sa.Integer(), nullable=True))
    op.add_column("votes", sa.Column("vote_time", sa.Double(), nullable=True))

    op.create_table(
        "listening_tests",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("baseline_id", sa.Integer(), nullable=True),
        sa.Column("link_key", sa.Text(), nullable=True),
        sa.Column("try_key", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("design", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("material", sa.JSON(none_as_null=True), nullable=False),
        _belongs_to("listening_tests", "study_id", "studies"),
        _belongs_to("listening_tests", "baseline_id", "studies"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_listening_tests")),
        sa.UniqueConstraint("name", name=op.f("uq_listening_tests_name")),
        sa.UniqueConstraint("link_key", name=op.f("uq_listening_tests_link_key")),
        sa.UniqueConstraint("try_key", name=op.f("uq_listening_tests_try_key")),
    )
    for column in ("study_id", "baseline_id"):
        op.create_index(op.f(f"ix_listening_tests_{column}"), "listening_tests", [column])

    op.create_table(
        "listeners",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("test_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("secret_sha256", sa.Text(), nullable=False),
        sa.Column("participant", sa.Text(), nullable=True),
        sa.Column("trials", sa.Integer(), nullable=False),
        sa.Column("answered", sa.Integer(), nullable=False),
        sa.Column("checks_met", sa.Integer(), nullable=False),
        sa.Column("checks_missed", sa.Integer(), nullable=False),
        sa.Column("is_screened_out", sa.Boolean(), nullable=False),
        sa.Column("has_withdrawn", sa.Boolean(), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        _belongs_to("listeners", "test_id", "listening_tests"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_listeners")),
        sa.UniqueConstraint(
            "test_id", "secret_sha256", name=op.f("uq_listeners_test_id_secret_sha256")
        ),
    )
    op.create_table(
        "trials",
        sa.Column("listener_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("unit", sa.Integer(), nullable=True),
        sa.Column("content", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("answer", sa.JSON(none_as_null=True), nullable=True),
        _belongs_to("trials", "listener_id", "listeners"),
        sa.PrimaryKeyConstraint("listener_id", "number", name=op.f("pk_trials")),
    )


def _belongs_to(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete="CASCADE")
