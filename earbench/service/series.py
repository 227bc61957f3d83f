"""Pinning a study of a series, and following the series from commit to commit."""

from earbench.db.database import Database
from earbench.db.series import as_member, audio_digest, find_series, ids_in, set_pin
from earbench.db.studies import find_study, id_of, is_large, lock_study
from earbench.errors import ConflictError
from earbench.gate.policy import Policy
from earbench.gate.records import Series, Trend, TrendPoint, TrendQuery
from earbench.gate.verdict import judge
from earbench.service.comparisons import StoredSeries, compare_members, load_for_gate
from earbench.service.context import Service


def pin(service: Service, series: str, name: str, by: str | None) -> None:
    with service.database.reading() as session:
        large = is_large(session, id_of(name))
    service.run(pin_stored, series, name, by, is_large=large)


def pin_stored(database: Database, series: str, name: str, by: str | None = None) -> None:
    with database.reading() as session:
        policy = Policy.parse(find_series(session, series).policy)
        study = find_study(session, name)
        digest = audio_digest(session, study)
    # A measure that fails on some items may be one that the caller's own policy does not gate.
    for finding in judge(load_for_gate(database, as_member(study)), None, policy).findings:
        if finding.code in ("empty", "left_behind", "pending", "silent", "unreadable"):
            raise ConflictError(f"{name} cannot be a baseline. {finding.message}")
    with database.writing() as session:
        if lock_study(session, name).revision != study.revision:
            raise ConflictError(f"{name} changed while it was being pinned.")
        set_pin(session, series, study, digest, by)


def trend(service: Service, name: str, query: TrendQuery) -> Trend:
    with service.database.reading() as session:
        large = is_large(session, ids_in(name))
    return service.run(trend_stored, name, query, is_large=large)


def trend_stored(database: Database, name: str, query: TrendQuery) -> Trend:
    with database.reading() as session:
        series = Series.model_validate(find_series(session, name))
        policy = Policy.parse(series.policy if query.policy is None else query.policy)
        stored = StoredSeries(database, session, name, policy)
    history, end = stored.history, query.offset + query.limit
    judged = list(history.walk(history.members))
    shown = [each for each in reversed(judged) if query.branch in (None, each.study.branch)]
    page = shown[query.offset : end]
    outlines = stored.outlines([each.study for each in page])
    stored.remember()
    drift = history.drift_ends(judged) if query.offset == 0 else None

    points, conditions = [], set[str]()
    for each in page:
        if (outline := outlines.get(each.study.id)) is None:
            continue  # It was deleted meanwhile.
        conditions.update(filter(None, outline.by_condition))
        of_condition = outline.by_condition.get(query.condition or "", {})
        points.append(
            TrendPoint(
                study=each.study.name,
                commit=each.study.commit,
                branch=each.study.branch,
                created_at=each.study.created_at,
                baseline=each.baseline.name if each.baseline else None,
                verdict=each.verdict,
                summary=outline.summary,
                accepted=each.study in history.pins.accepted,
                means=of_condition if query.condition else outline.means,
                versions=outline.versions,
            )
        )
    return Trend(
        items=points,
        total=len(shown),
        next_offset=end if end < len(shown) else None,
        series=series,
        conditions=sorted(conditions),
        drift=compare_members(database, *drift, policy) if drift else None,
    )
