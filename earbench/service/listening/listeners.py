"""What a listener can do with a link: join, hear a trial, answer it, and withdraw.

The browser makes up its own secret, so any request can be sent again and happens once.
"""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from sqlalchemy import insert
from sqlalchemy.orm import Session

from earbench.audio.arrays import Samples
from earbench.db.items import find_item, pair_of
from earbench.db.listening import (
    count_listeners,
    forget_try_outs,
    hash_secret,
    listener_with,
    lock_test,
    opened_by,
    studies_of,
    voted_trials,
    votes_by_unit,
)
from earbench.db.models.base import now
from earbench.db.models.listening import ListenerRow, ListeningTestRow, TrialRow
from earbench.db.models.studies import ItemRow, StudyRow
from earbench.documents.listening import PlayingRate, Progress, TrialView, Welcome
from earbench.errors import BusyError, ConflictError, EarbenchError, NotFoundError, UnavailableError
from earbench.execution.pairs import PairInput
from earbench.listening import sound
from earbench.listening.design import Design, Material
from earbench.listening.material import Source
from earbench.listening.parts import trials_for
from earbench.listening.trials import Signal, Trial, fails_screening
from earbench.listening.wording import page_text, questions
from earbench.service import caches
from earbench.service.context import Service
from earbench.service.listening import votes
from earbench.service.signals import reader_of

# After this long, what a listener has not answered is offered to others.
_PATIENCE = timedelta(minutes=10)
_MOST_TRY_OUTS = 20


@dataclass(frozen=True)
class Caller:
    key: str
    secret: str

    @property
    def secret_sha256(self) -> str:
        return hash_secret(self.key, self.secret)


def welcome(service: Service, key: str) -> Welcome:
    with service.database.reading() as session:
        test = opened_by(session, key)
        design, is_try_out = Design.model_validate(test.design), key == test.try_key
    return Welcome(
        method=design.settings.method,
        is_try_out=is_try_out,
        language=design.settings.language,
        text=page_text(design.settings, design.plan.minutes),
        questions=questions(design.settings),
        rates=list(PlayingRate),
    )


def join(service: Service, caller: Caller, participant: str | None) -> Progress:
    with service.database.writing() as session:
        lock_test(session, opened_by(session, caller.key))
        test = opened_by(session, caller.key)
        listener = listener_with(session, test, secret_sha256=caller.secret_sha256)
        if listener is None and caller.key == test.try_key:
            forget_try_outs(session, test, keep=_MOST_TRY_OUTS - 1)
            listener = _enrol(session, test, caller, None, None)
        listener = listener or _admit(session, test, caller, participant)
        return _progress(session, test, listener)


def progress(service: Service, caller: Caller) -> Progress:
    with service.database.reading() as session:
        return _progress(session, *_identify(session, caller))


def audio(service: Service, caller: Caller, number: int, rate: int) -> bytes:
    """All of a trial's signals at once, so that no address or time belongs to any one of them."""
    with service.database.reading() as session:
        test, listener = _identify(session, caller)
        trial = Trial.model_validate(_trial_row(session, listener, number, ahead=1).content)
        studies, channels = studies_of(session, test), Design.model_validate(test.design).channels
        items = [_item_of(session, studies, signal.source) for signal in trial.signals]
        pairs = [(pair_of(item), (item.diagnostics or {}).get("delay_ms") or 0) for item in items]
    if trial.ears:
        return sound.as_pcm([sound.beeps_in_ears(trial.ears, rate)])
    return sound.as_pcm(
        [
            _rendered(service, signal, pair, delay_ms, channels, rate)
            for signal, (pair, delay_ms) in zip(trial.signals, pairs, strict=True)
            if pair
        ]
    )


def answer(service: Service, caller: Caller, number: int, values: list[int]) -> Progress:
    """The first answer to a trial stands."""
    with service.database.writing() as session:
        studies = lock_test(session, opened_by(session, caller.key))
        test, listener = _identify(session, caller)
        row = _trial_row(session, listener, number, ahead=0)
        if number > listener.answered:
            trial = Trial.model_validate(row.content)
            trial.check_answer(values)
            for signal in trial.signals:
                _item_of(session, studies, signal.source)
            listener.answered, listener.seen_at = number, now()
            if listener.name:
                row.answer = {"values": values, "time": round(listener.seen_at.timestamp(), 3)}
                _count(session, studies, test, listener, row, trial)
        return _progress(session, test, listener)


def withdraw(service: Service, caller: Caller) -> None:
    with service.database.writing() as session:
        test = opened_by(session, caller.key)
        if listener := listener_with(session, test, secret_sha256=caller.secret_sha256):
            votes.withdraw(session, test, listener)


def _identify(session: Session, caller: Caller) -> tuple[ListeningTestRow, ListenerRow]:
    test = opened_by(session, caller.key)
    listener = listener_with(session, test, secret_sha256=caller.secret_sha256)
    if listener is None:
        raise NotFoundError("This listener has not joined the test.", code="not_joined")
    if listener.has_withdrawn:
        raise ConflictError("This listener has withdrawn.", code="withdrawn")
    return test, listener


def _admit(
    session: Session, test: ListeningTestRow, caller: Caller, participant: str | None
) -> ListenerRow:
    if participant and (earlier := listener_with(session, test, participant=participant)):
        # An id is not secret, so it must not give access to another browser's answers.
        if earlier.checks_met or voted_trials(session, test, earlier):
            raise ConflictError("This id has started in another browser.", code="already_started")
        earlier.secret_sha256, earlier.answered = caller.secret_sha256, 0
        return earlier
    count, most = (
        count_listeners(session, test),
        Design.model_validate(test.design).plan.most_listeners,
    )
    if count >= most:
        raise ConflictError(f"This test takes {most} listeners, and is full.", code="test_full")
    return _enrol(session, test, caller, f"L{count + 1}", participant)


def _enrol(
    session: Session,
    test: ListeningTestRow,
    caller: Caller,
    name: str | None,
    participant: str | None,
) -> ListenerRow:
    design, material = Design.model_validate(test.design), Material.model_validate(test.material)
    so_far = votes_by_unit(session, test, len(material.units), now() - _PATIENCE)
    trials = trials_for(design, material, so_far, np.random.default_rng())
    listener = ListenerRow(
        test_id=test.id,
        name=name,
        secret_sha256=caller.secret_sha256,
        participant=participant,
        trials=len(trials),
    )
    session.add(listener)
    session.flush()
    rows = [
        {
            "listener_id": listener.id,
            "number": number,
            "unit": trial.unit,
            "content": trial.model_dump(mode="json", exclude_defaults=True),
        }
        for number, trial in enumerate(trials, 1)
    ]
    session.connection().execute(insert(TrialRow), rows)
    return listener


def _count(
    session: Session,
    studies: list[StudyRow],
    test: ListeningTestRow,
    listener: ListenerRow,
    row: TrialRow,
    trial: Trial,
) -> None:
    """Screen the listener on a new answer, and bring the study's votes into line."""
    assert listener.name and row.answer
    was_out = listener.is_screened_out
    if trial.stage == "rating" and trial.right:
        listener.checks_met += 1
        listener.checks_missed += not trial.is_passed(row.answer["values"])
        listener.is_screened_out = fails_screening(
            listener.checks_missed, listener.checks_met, is_mushra=trial.is_mushra
        )
    whose = session, studies, Design.model_validate(test.design).plan.panel, listener.name
    if listener.is_screened_out != was_out:
        change = votes.store_votes if was_out else votes.take_out_votes
        change(*whose, voted_trials(session, test, listener))
    elif row.unit is not None and not was_out:
        votes.store_votes(*whose, [row])


def _progress(session: Session, test: ListeningTestRow, listener: ListenerRow) -> Progress:
    if listener.has_withdrawn:
        raise ConflictError("This listener has withdrawn.", code="withdrawn")
    design, view = Design.model_validate(test.design), None
    if row := session.get(TrialRow, (listener.id, listener.answered + 1)):
        trial = Trial.model_validate(row.content)
        is_practice_trap = trial.stage == "practice" and trial.right
        view = TrialView(
            number=row.number,
            stage=trial.stage,
            place=trial.place,
            of=trial.of,
            signals=1 if trial.ears else len(trial.signals),
            channels=2 if trial.ears else design.channels,
            questions=trial.questions,
            hint="beeps" if is_practice_trap else None,
        )
    # A try-out gets no completion code, or a crowd worker could be paid for it.
    code = design.settings.completion_code if listener.name and not view else None
    return Progress(
        listener=listener.name, trial=view, trials=listener.trials, completion_code=code
    )


def _trial_row(session: Session, listener: ListenerRow, number: int, *, ahead: int) -> TrialRow:
    row = session.get(TrialRow, (listener.id, number))
    if row is None:
        raise NotFoundError(f"This listener has {listener.trials} trials, and no more.")
    if number > listener.answered + 1 + ahead:
        raise ConflictError(f"Trial {listener.answered + 1} comes first.", code="out_of_turn")
    return row


def _item_of(session: Session, studies: list[StudyRow], source: Source) -> ItemRow:
    """Refusals name no item, since they go to a listener."""
    try:
        item = find_item(session, studies[source.is_old], source.item)
    except NotFoundError:
        item = None
    if item is None or item.degraded != source.audio:
        raise ConflictError(
            "The test's audio has been replaced, so it cannot go on. Please tell the experimenter.",
            code="test_outdated",
        )
    return item


def _rendered(
    service: Service, signal: Signal, pair: PairInput, delay_ms: float, channels: int, rate: int
) -> Samples:
    how = signal.sound, delay_ms, channels, rate

    def render() -> Samples:
        with reader_of(service, pair) as reader:
            return service.pool.call(sound.render, reader, *how)

    try:
        rendered = caches.stimulus((pair, *how), render)
    except BusyError:
        raise
    except EarbenchError as error:
        # The cause may name a file, so it goes to the log alone.
        raise UnavailableError("A sample cannot be read at present.", code="no_sample") from error
    return sound.ending_in_beeps(rendered, signal.beeps, rate) if signal.beeps else rendered
