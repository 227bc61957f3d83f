"""The gate on a large study and on a long series, against pandas with SciPy.

Scores are made up and written straight to a scratch SQLite store. "Cold" is the first
request after the studies have changed.
"""

import argparse
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

import earbench
from benchmarks.correlations import as_after_posts
from benchmarks.material import RATE, SYNTHETIC, cpu_seconds, noisy_pair
from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.scoring.records import Score
from tests.gate.helpers import Studies, items

CONDITIONS = 20
SCORES = """
    SELECT items.name, condition, measure, value,
           diagnostics ->> 'degraded_bandwidth_hz' AS bandwidth,
           abs(diagnostics ->> 'gain_db') AS level_error,
           diagnostics ->> 'missing_speech' AS missing_speech
    FROM items JOIN item_scores ON item_id = items.id JOIN studies ON studies.id = items.study_id
    WHERE studies.name = ?
"""


def made_up(count, seed, conditions):
    """Every file differs between two studies, and each score has the details of a real one."""
    details = _details()
    noise = np.random.default_rng(seed).normal(0, 0.05, count).tolist()
    return [
        replace(each, condition=f"c{number % conditions}").scoring(
            quality=Score(value=each.scores["quality"], details=details)
        )
        for number, each in enumerate(items(shift=noise))
    ]


@cache
def _details():
    pair = noisy_pair(SYNTHETIC, 3)
    return earbench.score(*pair, RATE, ["quality"]).scores["quality"].details


def compare_with_pandas(path):
    """Paired t-tests only: no check of states, versions or references, and no clusters."""

    def load(connection, name):
        rows = pd.read_sql(SCORES, connection, params=[name]).set_index(["condition", "name"])
        scores = rows.pivot(columns="measure", values="value")
        return scores.join(rows[~rows.index.duplicated()].drop(columns=["measure", "value"]))

    with closing(sqlite3.connect(path)) as connection:
        changes = load(connection, "new") - load(connection, "old")
    return [stats.ttest_1samp(group, 0) for _, group in changes.groupby("condition")]


def large_study(studies, path, count):
    for seed, name in enumerate(("old", "new")):
        studies.add(name, made_up(count, seed, CONDITIONS))
    cold, warm = (cpu_seconds(lambda: studies.compare("new", "old")) for _ in range(2))
    peer = cpu_seconds(lambda: compare_with_pandas(path))
    print(f"{count:,} items: {cold:.2f} s cold, {warm:.3f} s again; pandas {peer / cold:.1f}x cold")
    for name in ("old", "new"):
        as_after_posts(studies.database, name)
    cold = cpu_seconds(lambda: studies.compare("new", "old"))
    print(f"as single posts leave them at worst: {cold:.2f} s cold; pandas {peer / cold:.1f}x")


def long_series(studies, count):
    for seed in range(count):
        studies.add(f"run {seed}", made_up(100, seed, 2), series="codec")
    cold, warm = (cpu_seconds(lambda: studies.trend("codec", limit=1000)) for _ in range(2))
    studies.add("next", made_up(100, count, 2), series="codec")
    latest = cpu_seconds(lambda: studies.compare("next"))
    print(f"{count:,} studies of 100 items: trend {cold:.2f} s cold, {warm:.3f} s again")
    print(f"the next study of that series: {latest:.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--studies", type=int, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/earbench.db"
        with closing(Database(f"sqlite:///{path}")) as database:
            migrate(database)
            large_study(Studies(database), path, arguments.items)
            long_series(Studies(database), arguments.studies)


if __name__ == "__main__":
    main()
