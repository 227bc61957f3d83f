"""Keeps a study's votes in step with a listener's answers.

The study has the votes of everyone who has neither withdrawn nor failed the screening.
"""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from earbench.db.items import ItemUpdate, put_items
from earbench.db.listening import listener_with, lock_test, tests_of, voted_trials
from earbench.db.models.listening import ListenerRow, ListeningTestRow, TrialRow
from earbench.db.models.studies import ItemRow, StudyRow
from earbench.db.votes import cast_votes, remove_votes
from earbench.errors import NotFoundError
from earbench.listening.design import Design
from earbench.listening.trials import Ballot, Trial
from earbench.stats.labels import Labels
from earbench.stats.votes import Votes

_Cast = tuple[TrialRow, Trial, Ballot]


def store_votes(
    session: Session, studies: Sequence[StudyRow], panel: str, name: str, rows: Sequence[TrialRow]
) -> None:
    """`studies` are the test's study and any baseline, which gets the votes on its own items."""
    for study, cast in zip(studies, _by_build(rows), strict=False):
        ids = _item_ids(session, study, cast)
        controls = {
            ballot.item: ItemUpdate(ballot.item, ballot.condition, trial.tags)
            for _, trial, ballot in cast
            if ballot.is_control and ballot.item not in ids
        }
        ids |= put_items(session, study, list(controls.values()))
        # An item may have been deleted while its listener stood screened out.
        if cast := [each for each in cast if each[2].item in ids]:
            votes = Votes(
                item=np.array([ids[ballot.item] for *_, ballot in cast]),
                scale=Labels.of(ballot.scale.value for *_, ballot in cast),
                panel=Labels.repeat(panel, len(cast)),
                listener=Labels.repeat(name, len(cast)),
                value=np.array([ballot.value for *_, ballot in cast], np.float64),
                occasions=np.array(
                    [(t.place, ballot.order, (row.answer or {})["time"]) for row, t, ballot in cast]
                ),
            )
            cast_votes(session, study, votes)


def take_out_votes(
    session: Session, studies: Sequence[StudyRow], panel: str, name: str, rows: Sequence[TrialRow]
) -> None:
    for study, cast in zip(studies, _by_build(rows), strict=False):
        remove_votes(session, study, _item_ids(session, study, cast).values(), name, panel, None)


def withdraw(session: Session, test: ListeningTestRow, listener: ListenerRow) -> None:
    """Only the name and the secret's hash are left, so that neither is used again."""
    studies, panel = lock_test(session, test), Design.model_validate(test.design).plan.panel
    if listener.name:
        take_out_votes(
            session, studies, panel, listener.name, voted_trials(session, test, listener)
        )
    session.execute(delete(TrialRow).filter_by(listener_id=listener.id))
    listener.has_withdrawn, listener.participant = True, None
    listener.answered = listener.checks_met = listener.checks_missed = 0


def withdraw_named(session: Session, test: ListeningTestRow, name: str) -> None:
    listener = listener_with(session, test, name=name)
    if listener is None:
        raise NotFoundError(f"The listening test {test.name!r} has no listener {name!r}.")
    withdraw(session, test, listener)


def withdraw_from_tests(session: Session, study: StudyRow, name: str, panel: str | None) -> None:
    """For a listener whose votes are deleted from the study, so that no verdict rests on them."""
    for test in tests_of(session, study.id):
        is_meant = panel in (None, Design.model_validate(test.design).plan.panel)
        if is_meant and (listener := listener_with(session, test, name=name)):
            withdraw(session, test, listener)


def _by_build(rows: Sequence[TrialRow]) -> tuple[list[_Cast], list[_Cast]]:
    new: list[_Cast] = []
    old: list[_Cast] = []
    for row in rows:
        trial = Trial.model_validate(row.content)
        for ballot in trial.ballots((row.answer or {})["values"]):
            (old if ballot.is_old else new).append((row, trial, ballot))
    return new, old


def _item_ids(session: Session, study: StudyRow, cast: Sequence[_Cast]) -> dict[str, int]:
    names = {ballot.item for *_, ballot in cast}
    named = select(ItemRow.name, ItemRow.id).where(
        ItemRow.study_id == study.id, ItemRow.name.in_(names)
    )
    return dict(session.execute(named).all())
