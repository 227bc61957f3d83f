"""Stored studies as `Study` values, and the functions of them that requests ask for."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TypeVar, cast

from earbench.db.database import Database
from earbench.db.studies import find_study, is_large, revision_of
from earbench.db.study_values import StudyParts, read_parts, read_study
from earbench.service import caches
from earbench.service.context import Service
from earbench.study.study import Study
from earbench.study.view import matching_items

T = TypeVar("T")

NO_PARTS = StudyParts()
FEW_VOTES = 100_000


def load_study(database: Database, name: str, parts: StudyParts = NO_PARTS) -> Study:
    """The transaction is over by the time that it returns."""
    with database.reading() as session:
        row = find_study(session, name)
        stored = caches.study(row.revision, partial(read_study, session, row))
        if parts.few_votes:
            ratings = stored.study.ratings
            count = ratings.values.votes[ratings.from_votes].sum()
            parts = parts._replace(votes=parts.votes or 0 < count <= FEW_VOTES, few_votes=False)
        if parts != NO_PARTS:
            read = partial(read_parts, session, row, stored, parts)
            stored = caches.study((row.revision, parts), read)
    return stored.study


def apply_to(
    service: Service,
    names: Sequence[str],
    function: Callable[..., T],
    parts: StudyParts = NO_PARTS,
) -> T:
    """`function(*studies)`. It runs in a child process if they are large, so it must pickle."""
    with service.database.reading() as session:
        large = is_large(session, [find_study(session, name).id for name in names])
    return cast(T, service.run(_load_and_apply, names, function, parts, is_large=large))


def answer_from(
    service: Service,
    names: Sequence[str],
    request: Hashable,
    function: Callable[..., bytes],
    parts: StudyParts = NO_PARTS,
) -> bytes:
    """As `apply_to`, but once for each `request` and revision of the studies."""
    key = request, revisions_of(service, names)
    return caches.answer(key, lambda: apply_to(service, names, function, parts))


def revisions_of(service: Service, names: Sequence[str]) -> tuple[str, ...]:
    with service.database.reading() as session:
        return tuple(revision_of(session, name) for name in names)


def matching_names(service: Service, name: str, where: Sequence[str]) -> set[str]:
    return apply_to(service, [name], partial(_matching_names, where))


def _load_and_apply(
    database: Database, names: Sequence[str], function: Callable[..., T], parts: StudyParts
) -> T:
    return function(*(load_study(database, name, parts) for name in names))


def _matching_names(where: Sequence[str], study: Study) -> set[str]:
    return set(study.labels("item").take(matching_items(study, where)).names)
