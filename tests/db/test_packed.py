"""A packed study must read exactly as its rows do, whatever has been written since."""

import random
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from earbench.db.batches import note_submission, open_batch
from earbench.db.database import Database
from earbench.db.imports import store_table
from earbench.db.items import find_item, items_of, remove_item
from earbench.db.migrate import migrate
from earbench.db.models.studies import ChangedItem
from earbench.db.ratings import remove_rating, set_rating
from earbench.db.studies import find_study, study_for_writing
from earbench.db.study_values import StudyParts, read_parts, read_study
from earbench.db.votes import remove_votes
from earbench.errors import EarbenchError
from earbench.gate.columns import column_of, sub_scores
from earbench.scoring.catalogue import catalogue
from earbench.scoring.events import Event, event_details
from earbench.scoring.records import Score
from earbench.stats.scales import Scale
from earbench.study.exports import EXPORTS
from earbench.tables import read_table
from tests.gate.helpers import Scored, Studies, event, failure, quality
from tests.servers import fresh_store

NAMES = [f"item {number}" for number in range(30)]


@pytest.fixture
def database(backend, tmp_path, monkeypatch):
    monkeypatch.setattr("earbench.db.packed._FEW_ITEMS", 8)
    url = fresh_store(backend, tmp_path).get("EARBENCH_DATABASE_URL", f"sqlite:///{tmp_path}/db")
    with closing(Database(url)) as opened:
        migrate(opened)
        yield opened


def scored(chance, name):
    value, pick = chance.uniform(1, 5), chance.choice
    events = event_details([Event(**event(at=value))], more=2)
    scores = {
        "quality": pick([quality(value, distortion=value), quality(value, **events)]),
        pick(["lsd", "snr"]): pick([value, failure("silent"), Score(value=value, version="2")]),
    }
    tags = {tag: pick("xyz") for tag in chance.sample("abc", chance.randrange(3))}
    state = pick(["done"] * 5 + ["pending", "unreadable"])
    condition, diagnostics = pick([None, "p", "q"]), {"gain_db": value}
    return Scored(name, pick("rs"), scores, condition, tags, diagnostics, state=state)


def write_something(database, chance, study_name):
    names, value = chance.sample(NAMES, 2), chance.randint(1, 5)
    if chance.random() < 0.3:
        Studies(database).add(study_name, [scored(chance, name) for name in names])
        return
    header = chance.choice(["score:lsd", "score:mine", "mos", "vote", "room"])
    table = read_table(
        "\n".join([f"item,{header}", *(f"{n},{value}" for n in names)]).encode(), "t"
    )
    with database.writing() as session:
        study = study_for_writing(session, study_name)
        item, last = find_item(session, study, names[0]), list(items_of(session, study))[-1]
        chance.choice(
            [
                lambda: store_table(session, study, table, "replace"),
                lambda: store_table(session, study, table, "replace"),
                lambda: set_rating(session, study, item.id, value, Scale.ACR),
                lambda: remove_rating(session, study, item.id, Scale.ACR, None),
                lambda: remove_votes(session, study, [item.id], None, None, None),
                lambda: remove_item(session, study, chance.choice([item, last]).name),
                lambda: note_submission(
                    session, open_batch(session, study, str(value), None, [item.id, last.id])
                ),
            ]
        )()


def contents(session, row):
    study = read_parts(session, row, read_study(session, row), StudyParts(True, True, True)).study
    return (
        {name: list(export(study).items()) for name, export in EXPORTS.items()},
        [labels.names for labels in (study.conditions, study.ratings.scale, *study.tags.values())],
        [(name, column.version, column.failures) for name, column in study.scores.items()],
        [str(column_of(study, name).values.tolist()) for name in sub_scores()],
        [mask.tolist() for mask in (study.pairs.left_behind, study.outdated_ratings.item)],
    )


def test_a_packed_study_reads_as_its_rows_do(database):
    chance, merged = random.Random(0), 0
    for name in "st":
        Studies(database).add(name, [scored(chance, item) for item in NAMES])
    for _ in range(80):
        name = chance.choice("sst")
        try:
            write_something(database, chance, name)
        except EarbenchError:
            continue
        with database.reading() as session:
            row = find_study(session, name)
            merged += bool(
                row.packed_items and session.scalar(select(func.count(ChangedItem.item_id)))
            )
            packed = contents(session, row)
            session.expunge(row)
            row.packed_items = None
            assert packed == contents(session, row)
    assert merged > 30


def test_ratings_of_earlier_audio_judge_no_measure(database):
    def submit(**changes):
        first, *rest = (Scored(str(n), "r", {"snr": float(n)}) for n in range(12))
        Studies(database).add("s", [replace(first, **changes), *rest])

    def vote(listener, existing="check"):
        rows = (f"{n},{listener},{1 + n // 3}" for n in range(12))
        table = read_table("\n".join(["item,listener,vote", *rows]).encode(), "t")
        with database.writing() as session:
            store_table(session, study_for_writing(session, "s"), table, existing)

    def analysed():
        with database.reading() as session:
            study = read_study(session, find_study(session, "s")).study
        found = study.correlate()
        notes = [note for note in found.notes + study.mos().notes if "Other audio" in note]
        return found.measures["snr"].n, len(notes)

    submit()
    vote("ann")
    assert analysed() == (12, 0)
    submit(scores={"snr": 40.0})
    assert analysed() == (11, 2)
    submit()
    assert analysed() == (12, 0), "the rated audio is back"
    submit(scores={"snr": 40.0})
    vote("bob")
    assert analysed() == (11, 2), "half of the votes are still on the old audio"
    vote("bob", "replace")
    assert analysed() == (12, 0)


def test_a_copy_is_not_read_by_code_that_would_have_packed_other_columns(database, monkeypatch):
    """As after an upgrade, or on a server with other plug-ins."""
    with monkeypatch.context() as older:
        without = {name: each for name, each in catalogue().items() if name != "quality"}
        older.setattr("earbench.db.item_columns.catalogue", lambda: without)
        scores = {"quality": quality(3.0, distortion=2.0)}
        Studies(database).add("s", [Scored(name, "r", scores) for name in NAMES])
    with database.reading() as session:
        row = find_study(session, "s")
        assert row.packed_items
        study = read_parts(session, row, read_study(session, row), StudyParts(events=True)).study
    assert column_of(study, "distortion").values.tolist() == [2.0] * len(NAMES)
