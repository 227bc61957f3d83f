"""Studies with chosen scores, written as a batch would write them."""

from dataclasses import dataclass, field, replace

from earbench.db.batches import open_batch, start_tasks
from earbench.db.database import upsert
from earbench.db.items import ItemUpdate, put_items, save_results
from earbench.db.models.audio import Audio
from earbench.db.models.base import now
from earbench.db.series import label_study, unpin
from earbench.db.studies import study_for_writing
from earbench.execution.pairs import PairInput, PairScores
from earbench.gate.records import TrendQuery
from earbench.scoring.records import Diagnostics, Failure, Options, Score
from earbench.service.comparisons import compare_stored
from earbench.service.series import pin_stored, trend_stored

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
    silent=False,
    reference_rate=16000,
    degraded_rate=16000,
    reference_seconds=4,
    degraded_seconds=4,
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

    def result(self):
        if self.state == "unreadable":
            return Failure(code="unreadable", message="out.wav is empty.")
        scores = {n: s if isinstance(s, Score) else Score(value=s) for n, s in self.scores.items()}
        return PairScores(16000, CLEAN.model_copy(update=self.diagnostics), [], scores)


def failure(code):
    return Score(error=Failure(code=code, message=f"It is {code}."))


def items(count=20, *, pesq=0.0, prefix="", **fields):
    """`pesq` is added to each item's PESQ, and may be one number or one for each."""
    shifts = [pesq] * count if isinstance(pesq, int | float) else pesq
    return [
        Scored(
            f"{prefix}{number}",
            f"reference {number}",
            {"pesq_wb": 3.5 + number % 7 / 10 + shift, "lsd": 4.0, "phone_accuracy": 90.0},
            **fields,
        )
        for number, shift in enumerate(shifts)
    ]


def but_first(scored, **fields):
    return [replace(scored[0], **fields), *scored[1:]]


class Studies:
    def __init__(self, database):
        self.database = database
        self._count = 0

    def add(self, name, scored, *, series=None, branch=None, commit=None):
        degraded = {each.name: str(hash(repr(each))) for each in scored}
        updates = [
            ItemUpdate(
                each.name,
                each.condition,
                each.tags,
                PairInput(each.reference, degraded[each.name], each.options, "in", "out"),
            )
            for each in scored
        ]
        hashes = {*degraded.values(), *(each.reference for each in scored)}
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
                start_tasks(session, open_batch(session, study, "digest", None, pending))
        return name

    def judge(self, baseline, candidate, policy=None):
        """Store two sets of items and compare them."""
        self._count += 1
        old, new = (
            self.add(f"old {self._count}", baseline),
            self.add(f"new {self._count}", candidate),
        )
        return self.compare(new, old, policy)

    def compare(self, name, baseline=None, policy=None):
        return compare_stored(self.database, name, baseline, policy)

    def pin(self, series, name):
        pin_stored(self.database, series, name)

    def unpin(self, series):
        with self.database.writing() as session:
            unpin(session, series)

    def trend(self, series, policy=None, **query):
        return trend_stored(self.database, series, TrendQuery(policy=policy, **query))


def codes(comparison):
    return [finding.code for finding in comparison.findings]


def change_in(comparison, measure, condition=None):
    [change] = [c for c in comparison.changes if (c.measure, c.condition) == (measure, condition)]
    return change
