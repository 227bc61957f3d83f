"""An upgrade, or a new measure in the policy, does not stop a series."""

from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import text

from earbench.client import Client
from earbench.db.database import Database
from earbench.settings import load_settings


@pytest.fixture
def local(monkeypatch):
    monkeypatch.setenv("EARBENCH_PROCESSES", "1")
    with Client() as client:
        yield client


@pytest.fixture
def submit(local, noisy_pairs):
    def submit_(name, snr, measures):
        pairs = [
            replace(pair, item=pair.reference.stem, condition=None)
            for pair in noisy_pairs
            if pair.tags["snr"] == str(snr)
        ]
        local.wait(local.submit(name, pairs, measures=measures, series="codec"))
        return name

    return submit_


def as_before_an_upgrade():
    with closing(Database(load_settings().database())) as database, database.engine.begin() as old:
        old.execute(text("UPDATE item_scores SET version = '0', value = 1.5, rest = NULL"))
        old.execute(text("UPDATE studies SET revision = revision || 'old'"))
        old.execute(text("DELETE FROM cached_scores"))


def outcome(client, name, **policy):
    found = client.compare(name, **policy)
    return found.verdict, found.baseline.name


def test_older_scores_are_made_again_and_the_stored_ones_stay(local, submit):
    for name in ("first", "second"):
        submit(name, 30, ["quality"])
    as_before_an_upgrade()
    assert outcome(local, submit("worse", 15, ["quality"])) == ("regression", "second")
    assert outcome(local, submit("same", 30, ["quality"])) == ("pass", "second")

    verdicts = [point.verdict for point in local.trend("codec").items]
    assert verdicts == ["pass", "regression", "pass", "undecided"]
    assert {item.scores["quality"].value for item in local.items("second")} == {1.5}


def test_a_measure_that_the_baseline_lacks_is_added_over_as_many_requests_as_it_takes(
    local, submit, monkeypatch
):
    monkeypatch.setattr("earbench.service.rescoring._LONGEST_WAIT_S", 0)
    monkeypatch.setattr("earbench.service.rescoring._PAIRS_AT_A_TIME", 1)
    submit("old", 30, ["lsd"])
    submit("new", 15, ["quality", "stoi"])
    assert [each.code for each in local.compare("new", wait_s=0).findings] == ["pending"]
    found = local.compare("new", policy="[measures.stoi]")
    assert {each.measure for each in found.changes if each.rule} >= {"quality", "stoi"}


def test_a_baseline_whose_audio_is_lost_leaves_it_undecided(local, submit):
    submit("old", 30, ["quality"])
    as_before_an_upgrade()
    submit("new", 15, ["quality"])
    for item in local.items("old"):
        [file] = load_settings().home.rglob(item.degraded.sha256)
        file.unlink()
    assert [each.code for each in local.compare("new").findings] == ["versions_differ"]
