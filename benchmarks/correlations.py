"""Correlations of a stored study, against pandas with SciPy on the same scores in SQLite.

    python -m benchmarks.correlations [--items 1000 10000 100000]

The service runs in this process and is reached through the client, so the CPU time counts both
ends. Each time is of the first request after the study has changed. Scores are made up: they are
imported, and then left as a batch would leave them, and as single posts would at their worst.
"""

import argparse
import sqlite3
from contextlib import closing
from functools import partial
from itertools import count

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.material import MEASURES, cpu_seconds, local_client, write_scores
from earbench.db.database import Database
from earbench.db.items import items_of
from earbench.db.packed import most_unpacked, note_changes, pack
from earbench.db.studies import study_for_writing

AS_COMPUTED = """
    INSERT INTO item_scores (study_id, measure, item_id, value, version)
    SELECT study_id, key, items.id, value, '1' FROM items, json_each(imported_scores)
    WHERE study_id = ? ORDER BY key, items.id
"""


def correlate_with_pandas(database, study):
    """The three coefficients and an rmse, with none of earbench's intervals."""
    of_study = "study_id = (SELECT id FROM studies WHERE name = ?)"
    with closing(sqlite3.connect(database)) as connection:
        query = f"SELECT item_id, measure, value FROM item_scores WHERE {of_study}"
        scores = pd.read_sql(query, connection, params=[study])
        query = f"SELECT item_id, mos FROM ratings WHERE {of_study}"
        ratings = pd.read_sql(query, connection, params=[study], index_col="item_id")
    table = scores.pivot(index="item_id", columns="measure", values="value").join(ratings)
    mos = table.pop("mos")
    return {
        name: (
            stats.pearsonr(column, mos),
            stats.spearmanr(column, mos),
            stats.kendalltau(column, mos),
            np.std(mos - np.polyval(np.polyfit(column, mos, 1), column), ddof=2),
        )
        for name, column in table.items()
    }


def as_after_a_batch(database, name):
    with database.writing() as session:
        study = study_for_writing(session, name)
        run = partial(session.connection().exec_driver_sql, parameters=(study.id,))
        run(AS_COMPUTED)
        run("UPDATE items SET imported_scores = NULL WHERE study_id = ?")
        note_changes(session, study, run("SELECT id FROM items WHERE study_id = ?").scalars().all())
        pack(session, study)


def as_after_posts(database, name):
    """With as many items still unpacked as there can be."""
    with database.writing() as session:
        study = study_for_writing(session, name)
        ids = [item.id for item in items_of(session, study)]
        note_changes(session, study, ids[-most_unpacked(study) :])


def measure(client, folder, items):
    name, path, commits = f"{items} items", folder / "earbench.db", count()

    def cold(study):
        def change():
            client.request("PATCH", f"/v1/studies/{study}", json={"commit": str(next(commits))})

        return cpu_seconds(lambda: client.correlations(study), change, repeat=3)

    times = {}
    for study, is_tagged in (("untagged", False), ("imported", True)):
        write_scores(folder / "scores.csv", items, is_tagged=is_tagged)
        client.import_table(f"{name} {study}", folder / "scores.csv")
        times[study] = cold(f"{name} {study}")
    with closing(Database(f"sqlite:///{path}")) as database:
        for how, remake in (("batch", as_after_a_batch), ("posts", as_after_posts)):
            remake(database, f"{name} imported")
            times[how] = cold(f"{name} imported")
    peer = cpu_seconds(lambda: correlate_with_pandas(path, f"{name} imported"), repeat=3)
    ours = ", ".join(f"{how} {taken:.3f} s ({peer / taken:.1f}x)" for how, taken in times.items())
    print(f"{items:,} items by {MEASURES} measures: pandas and SciPy {peer:.3f} s; {ours}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    with local_client() as (client, folder):
        for items in parser.parse_args().items:
            measure(client, folder, items)


if __name__ == "__main__":
    main()
