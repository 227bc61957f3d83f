"""One uploaded table, from its bytes to a report of what was stored."""

from collections.abc import Iterator

import numpy as np

from earbench.db.database import Database
from earbench.db.imports import Stored, store_table
from earbench.db.ratings import scales_in
from earbench.db.studies import id_of, is_large, study_for_writing
from earbench.documents.ratings import Imported, ImportOptions
from earbench.scoring.names import usual_direction
from earbench.service.context import Service
from earbench.stats.scales import Scale
from earbench.tables import Table, TableLimits, TableOptions, read_table
from earbench.tables.directions import unknown_direction_note

# Of the bytes that an xlsx file may unpack to: its XML is far wordier than the same CSV.
_UNPACKED_FACTOR = 3
_FEW_BYTES = 100_000


def import_upload(
    service: Service, study_name: str, data: bytes, file_name: str, options: ImportOptions
) -> Imported:
    """A dry run does everything, and then rolls back."""
    settings = service.settings
    limits = TableLimits(settings.max_table_bytes * _UNPACKED_FACTOR, settings.max_table_rows)
    with service.database.reading() as session:
        large = len(data) > _FEW_BYTES or is_large(session, id_of(study_name))
    return service.run(_import, study_name, data, file_name, options, limits, is_large=large)


def _import(
    database: Database,
    study_name: str,
    data: bytes,
    file_name: str,
    options: ImportOptions,
    limits: TableLimits,
) -> Imported:
    with database.reading() as session:
        preferred = scales_in(session, study_name)
    table = read_table(
        data,
        file_name,
        TableOptions(
            options.scale,
            options.column,
            options.wide,
            options.sheet,
            options.higher_is_better,
            options.lower_is_better,
        ),
        limits=limits,
        preferred_scales=preferred,
    )
    with database.writing() as session:
        study = study_for_writing(session, study_name, create=True)
        stored = store_table(session, study, table, options.existing)
        stated = study.directions or {}
        replaced = stored.votes_removed + stored.ratings_replaced + stored.scores_replaced
        if is_dry_run := options.dry_run or (options.dry_run_if_replacing and replaced > 0):
            session.rollback()

    scales = {*table.votes.scale.names, *table.ratings.scale.names}
    rated = np.bincount(np.concatenate([table.votes.item, table.ratings.item]))
    unknown = [n for n in table.scores if n not in stated and usual_direction(n) is None]
    return Imported(
        study=study_name,
        table=table.name,
        dry_run=is_dry_run,
        layout=table.layout,
        rows=table.rows,
        columns=table.columns,
        scales=[scale for scale in Scale if scale in scales],
        scale_was_inferred=table.inferred_scale is not None,
        items=len(table.items),
        new_items=stored.new_items,
        unrated_items=len(table.items) - np.count_nonzero(rated),
        ratings=stored.ratings,
        votes=stored.votes,
        votes_replaced=stored.votes_removed,
        ratings_replaced=stored.ratings_replaced,
        scores_replaced=stored.scores_replaced,
        scores={name: np.count_nonzero(~np.isnan(each)) for name, each in table.scores.items()},
        notes=[*table.notes, *_notes(table, stored), *unknown_direction_note(unknown)],
    )


def _notes(table: Table, stored: Stored) -> Iterator[str]:
    if not (len(table.votes) or len(table.ratings) or table.scores):
        yield "The table has no mos, vote or score:NAME values, so it only describes items."
    if len(table.votes) and not stored.votes:
        yield f"Its {len(table.votes):,} votes were imported before, and are not added again."
    if stored.outranked:
        yield f"{stored.outranked:,} of its ratings are ignored, as those items have votes."
    if stored.items_before and stored.new_items == len(table.items):
        yield f"None of its items is named like one of the study's {stored.items_before:,}."
