"""Loads the released store, and compares answers with the release's own."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.servers import fresh_store

RELEASED = Path(__file__).parent


def answers_from(backend):
    """With the one change that an upgrade makes: versions come to name alignment options."""
    answers = json.loads((RELEASED / f"{backend}.json").read_text())
    for study, suffix in (("unaligned", "+align=off"), ("listening", "+delay_ms=0")):
        for item in answers[f"/v1/studies/{study}/items"]["items"]:
            if item["options"] and item["name"] != "posted":
                for score in item["scores"].values():
                    score["version"] += suffix
    # It also gives a restored study a batch.
    del answers["/v1/studies/restored/batches"]
    return answers


def as_far_as(old, new):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def assert_same_answers(client, answers):
    for path, old in answers.items():
        path, _, query = path.partition("?")
        new = client.request("GET", path, params=dict([query.split("=")] if query else [])).json()
        if "/export/" in path:
            # Their order is the database's.
            old, new = (sorted(rows, key=str) for rows in (old, new))
        assert as_far_as(old, new) == old, path


def load_store(backend, folder):
    """Returns the variables that point earbench at a new copy."""
    variables = fresh_store(backend, folder)
    variables.pop("EARBENCH_STORAGE_URL", None)
    shutil.copytree(RELEASED / "audio", folder / "home" / "audio")
    script = (RELEASED / f"{backend}.sql").read_text(encoding="utf-8")
    if backend == "sqlite":
        with closing(sqlite3.connect(folder / "home" / "earbench.db")) as connection:
            connection.executescript(script + "UPDATE workers SET seen_at = '2020-01-01 00:00:00';")
    else:
        import psycopg

        url = variables["EARBENCH_DATABASE_URL"].replace("+psycopg", "")
        with psycopg.connect(url) as connection:
            connection.execute(script + "UPDATE public.workers SET seen_at = '2020-01-01';")
    return variables
