"""Imports: of scores against another checkout of earbench, and of votes against `executemany`.

    python -m benchmarks.imports [--against CHECKOUT] [--backend postgresql] [--votes 0]

Scores go to a new server over HTTP, in wall time, so that PostgreSQL's own work counts. That
backend needs the variables of the tests. Votes go to a service in this process, in CPU time.
"""

import argparse
import sqlite3
from contextlib import chdir, closing
from functools import partial
from pathlib import Path

import httpx2
import numpy as np
import pandas as pd
import psutil

from benchmarks.material import MEASURES, cpu_seconds, local_client, serving, timed, write_scores

VOTES_PER_ITEM = 100

best_of_three = partial(cpu_seconds, repeat=3)


def import_seconds(table, backend, checkout):
    """Wall and the service's CPU time: into a new study, and then of the same table again."""
    with chdir(checkout), serving(backend, PYTHONPATH=str(checkout)) as server:
        process = psutil.Process(server.process.pid)

        def cpu():
            return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))

        def send():
            url = f"{server.url}/v1/studies/scores/imports"
            files, before = {"table": (table.name, table.read_bytes())}, cpu()
            wall = timed(lambda: httpx2.post(url, files=files, timeout=600).raise_for_status())
            return wall, cpu() - before

        return np.array([send(), send()])


def time_scores(folder, items, backend, other):
    write_scores(table := folder / "scores.csv", items)
    print(f"{items:,} items by {MEASURES} measures on {backend}")
    line = "{}: {:.2f} ({:.2f} CPU); the same table again {:.2f} ({:.2f} CPU)"
    ours = import_seconds(table, backend, Path(__file__).parents[1])
    print(line.format("seconds here", *ours.flat))
    if other:
        theirs = import_seconds(table, backend, other.resolve())
        print(line.format(f"seconds in {other}", *theirs.flat))
        print(line.format("ratio", *(ours / theirs).flat))


def time_votes(client, folder, votes):
    random = np.random.default_rng(0)
    items = votes // VOTES_PER_ITEM
    item = random.integers(items, size=votes)
    table = {"item": [f"clip{number}.wav" for number in item], "condition": item % 50}
    table["listener"] = [f"worker{number}" for number in np.arange(votes) // 200]
    table["vote"] = random.integers(1, 6, votes)
    pd.DataFrame(table).to_csv(folder / "votes.csv", index=False)

    def forget():
        if any(study.name == "votes" for study in client.studies()):
            client.delete_study("votes")

    ours = best_of_three(lambda: client.import_table("votes", folder / "votes.csv"), forget)
    with closing(sqlite3.connect(folder / "earbench.db")) as connection:
        connection.execute("PRAGMA foreign_keys=ON")
        columns = "item_id, scale, panel, listener, value, delivery"
        rows = connection.execute(f"SELECT {columns} FROM votes ORDER BY item_id").fetchall()

        def empty():
            with connection:
                connection.execute("DELETE FROM votes")

        def insert():
            with connection:
                connection.executemany(f"INSERT INTO votes ({columns}) VALUES (?,?,?,?,?,?)", rows)

        peer = best_of_three(insert, empty)
    print(
        f"{votes:,} votes: import {ours:.2f} s; executemany of the rows, ready and sorted, "
        f"{peer:.2f} s; ratio {ours / peer:.2f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--votes", type=int, default=1_000_000)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--backend", choices=["sqlite", "postgresql"], default="sqlite")
    arguments = parser.parse_args()
    with local_client() as (client, folder):
        time_scores(folder, arguments.items, arguments.backend, arguments.against)
        if arguments.votes:
            time_votes(client, folder, arguments.votes)


if __name__ == "__main__":
    main()
