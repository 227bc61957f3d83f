"""What release 0.1.0 scored wrongly is told apart from what is scored now."""

import json
import tarfile
from contextlib import closing
from io import BytesIO

import pytest
from sqlalchemy import text

from earbench.client import Client
from earbench.db.database import Database
from earbench.scoring.superseded import superseded_suffix
from earbench.settings import load_settings
from tests.db.released.loading import RELEASED, load_store

MIXED = "The degraded file has 2 channels that differ, and they were mixed to mono."
ORDINARY = {
    "silent": False,
    "delay_method": "waveform",
    "delay_ms": 6.5,
    "delay_changes": [],
    "reference_seconds": 8,
    "degraded_seconds": 8.02,
}


def jumps(*milliseconds):
    return {"delay_changes": [{"jump_ms": each} for each in milliseconds]}


@pytest.mark.parametrize(
    ("found", "is_superseded"),
    [
        ({}, False),
        ({"delay_ms": 2000, "degraded_seconds": 11}, False),
        (jumps(40), False),
        (jumps(0.2, -0.2), False),
        ({"degraded_seconds": 30, "delay_method": "off"}, False),
        ({"degraded_seconds": 30, "degraded_channels": 1}, False),
        ({"delay_ms": 8000, "degraded_seconds": 16}, True),
        ({"reference_seconds": 1, "degraded_seconds": 3}, True),
        (jumps(0.19, 0.2), True),
    ],
)
def test_the_stored_diagnostics_tell(found, is_superseded):
    assert superseded_suffix(ORDINARY | found, []) == "+timing=0.1.0" * is_superseded


def versions(client, study):
    return {item.name: item.scores["snr"].version for item in client.items(study)}


def test_an_upgrade_marks_them_and_the_gate_scores_them_again(backend, tmp_path, monkeypatch):
    for name, value in (load_store(backend, tmp_path) | {"EARBENCH_RUN_BATCHES": "0"}).items():
        monkeypatch.setenv(name, value)
    with closing(Database(load_settings().database())) as database, database.engine.begin() as old:
        old.execute(
            text(
                "UPDATE items SET warnings = :warnings WHERE name = 'cori-1' "
                "AND study_id = (SELECT id FROM studies WHERE name = 'run-1')"
            ),
            {"warnings": json.dumps([MIXED])},
        )

    with Client() as client:
        assert client.compare("run-2", "run-1").findings == []
        assert versions(client, "run-1") == {"cori-1": "1+channel=mix", "john-1": "1"}


def test_a_restore_marks_them_once(client, tmp_path):
    with tarfile.open(RELEASED / "run-2.tar") as old, tarfile.open(tmp_path / "a.tar", "w") as new:
        for member in old:
            content = old.extractfile(member).read()
            if member.name == "items.jsonl":
                first, second = map(json.loads, content.splitlines())
                first["item"]["warnings"] = [MIXED]
                first["item"]["diagnostics"]["degraded_seconds"] = 9
                content = f"{json.dumps(first)}\n{json.dumps(second)}\n".encode()
                member.size = len(content)
            new.addfile(member, BytesIO(content))

    client.restore_archive("a", tmp_path / "a.tar")
    client.download_archive("a", tmp_path / "b.tar")
    client.restore_archive("b", tmp_path / "b.tar")
    expected = {"cori-1": "1+channel=mix+timing=0.1.0", "john-1": "1"}
    assert versions(client, "a") == versions(client, "b") == expected
