"""Studies with chosen scores, in memory or written as a batch would write them."""

from dataclasses import dataclass, field, replace

import numpy as np

from earbench.db.batches import open_batch, start_tasks
from earbench.db.database import upsert
from earbench.db.items import ItemUpdate, put_items, save_results
from earbench.db.models.audio import Audio
from earbench.db.models.base import now
from earbench.db.packed import pack
from earbench.db.series import label_study, set_study_policy, unpin
from earbench.db.studies import find_study, study_for_writing
from earbench.execution.pairs import PairInput, PairScores
from earbench.gate.records import TrendQuery
from earbench.scoring.records import Diagnostics, Failure, Options, Score
from earbench.service.comparisons import compare_stored
from earbench.service.rescoring import GateStudies
from earbench.service.series import pin_stored, trend_stored
from earbench.study.building import ScoredItem, study_of_items

CLEAN = Diagnostics(
    delay_ms=0,
    delay_method="waveform",
    delay_confidence=1,
    reference_level_db=-26,
    degraded_level_db=-26,
    gain_db=0,
    polarity="normal",
    reference_clipping=0,
    degraded_clipping=0,
    reference_bandwidth_hz=8000,
    degraded_bandwidth_hz=8000,
    missing_speech=0,
    added_treble_db=-40,
    degraded_offset=0,
    silent=False,
    reference_rate=16000,
    degraded_rate=16000,
    reference_seconds=4,
    degraded_seconds=4,
    reference_channels=1,
    degraded_channels=1,
    silent_channels=0,
    channel_level_change_db=0,
    channel_delay_change_ms=0,
    channel_correlation_change=0,
    leakage_db=-60,
)


@dataclass(frozen=True)
class Scored:
    name: str
    reference: str
    scores: dict
    condition: str | None = None
    tags: dict = field(default_factory=dict)
    diagnostics: dict = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    # Or "pending", "cancelled" or "unreadable".
    state: str = "done"

    def scoring(self, **scores):
        """With other scores. None removes one."""
        merged = {name: s for name, s in (self.scores | scores).items() if s is not None}
        return replace(self, scores=merged)

    @property
    def pair(self):
        return PairInput(self.reference, str(hash(repr(self))), self.options, "in", "out")

    def result(self):
        if self.state in ("pending", "cancelled"):
            return None
        if self.state == "unreadable":
            return Failure(code="unreadable", message="out.wav is empty.")
        scores = {n: s if isinstance(s, Score) else Score(value=s) for n, s in self.scores.items()}
        return PairScores(16000, CLEAN.model_copy(update=self.diagnostics), [], scores)


def failure(code):
    return Score(error=Failure(code=code, message=f"It is {code}."))


def quality(value, events=(), **details):
    return Score(value=value, details={"events": list(events), **details})


def event(kind="burst", at=2.0, severity=0.8, seconds=0.02):
    return {"kind": kind, "start_s": at, "end_s": at + seconds, "severity": severity}


def items(count=20, *, shift=0.0, prefix="", **fields):
    """`shift` is added to each item's `quality`, and may be one number or one for each."""
    shifts = [shift] * count if isinstance(shift, int | float) else shift
    return [
        Scored(
            f"{prefix}{number}",
            f"reference {number}",
            {"quality": 3.5 + number % 7 / 10 + each, "pesq_wb": 3.0, "lsd": 4.0},
            **fields,
        )
        for number, each in enumerate(shifts)
    ]


def wobble(count, mean, deviation, seed=0):
    """Changes with exactly this mean and standard deviation."""
    noise = np.random.default_rng(seed).normal(size=count)
    return list(mean + deviation * (noise - noise.mean()) / noise.std(ddof=1))


def conditions(**shifts):
    return [
        each
        for name, shift in shifts.items()
        for each in items(10, shift=shift, prefix=f"{name}/", condition=name)
    ]


def study(scored, name="study"):
    made = study_of_items(
        name, [ScoredItem(s.name, s.pair, s.result(), s.condition, s.tags) for s in scored]
    )
    pending = np.array([each.state == "pending" for each in scored], bool)
    return replace(made, pairs=replace(made.pairs, pending=pending))


def judge(baseline, candidate, policy=None):
    return study(candidate, "new").compare(study(baseline, "old"), policy)


def but_first(scored, **fields):
    return [replace(scored[0], **fields), *scored[1:]]


class Studies:
    def __init__(self, database):
        self.database = database

    def add(self, name, scored, *, series=None, branch=None, commit=None):
        updates = [ItemUpdate(each.name, each.condition, each.tags, each.pair) for each in scored]
        hashes = {sha256 for each in updates for sha256 in each.pair.hashes.values()}
        audio = [{"sha256": h, "size": 1, "stored": True, "touched_at": now()} for h in hashes]
        with self.database.writing() as session:
            study = study_for_writing(session, name, create=True)
            label_study(session, study, series=series, commit=commit, branch=branch)
            if not scored:
                return name
            session.execute(upsert(session, Audio).on_conflict_do_nothing(), audio)
            ids = put_items(session, study, updates)
            session.flush()
            tried = [each for each in scored if each.state not in ("pending", "cancelled")]
            save_results(session, study, {ids[each.name]: each.result() for each in tried})
            if pending := [ids[each.name] for each in scored if each.state == "pending"]:
                start_tasks(session, open_batch(session, study, "digest", None, pending), cached=())
            pack(session, study)
        return name

    def compare(self, name, baseline=None, policy=None):
        return compare_stored(GateStudies(self.database), name, baseline, policy)

    def pin(self, series, name):
        pin_stored(self.database, series, name)

    def unpin(self, series):
        with self.database.writing() as session:
            unpin(session, series)

    def set_policy(self, name, policy):
        with self.database.writing() as session:
            set_study_policy(session, find_study(session, name), policy)

    def trend(self, series, policy=None, **query):
        return trend_stored(GateStudies(self.database), series, TrendQuery(policy=policy, **query))


def codes(comparison):
    return [finding.code for finding in comparison.findings]


def change_in(comparison, measure, condition=None):
    [change] = [c for c in comparison.changes if (c.measure, c.condition) == (measure, condition)]
    return change
