"""Pinning a study of a series, and following the series from commit to commit."""

from collections.abc import Sequence
from typing import NamedTuple

from earbench.db.database import Database
from earbench.db.series import as_member, audio_digest, find_series, ids_in, members_of, set_pin
from earbench.db.studies import find_study, id_of, is_large, lock_study
from earbench.errors import ConflictError
from earbench.gate.history import JudgedMember, Member, VerdictBasis
from earbench.gate.outline import Outline, worth_showing
from earbench.gate.policy import Policy
from earbench.gate.records import Comparison, Criterion, Series, Trend, TrendPoint, TrendQuery
from earbench.gate.verdict import judge
from earbench.service.comparisons import StoredSeries, compare_members
from earbench.service.context import Service
from earbench.service.rescoring import GateStudies, run_with_rescoring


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
    for finding in judge(GateStudies(database).load(as_member(study)), None, policy).findings:
        if finding.code in ("empty", "left_behind", "pending", "silent", "unreadable"):
            raise ConflictError(f"{name} cannot be a baseline. {finding.message}")
    with database.writing() as session:
        if lock_study(session, name).revision != study.revision:
            raise ConflictError(f"{name} changed while it was being pinned.")
        set_pin(session, series, study, digest, by)


def trend(service: Service, name: str, query: TrendQuery) -> Trend:
    with service.database.reading() as session:
        large = is_large(session, ids_in(name))
    return run_with_rescoring(service, trend_stored, name, query, is_large=large)[0]


def trend_stored(studies: GateStudies, name: str, query: TrendQuery) -> Trend:
    with studies.database.reading() as session:
        series = Series.model_validate(find_series(session, name))
        newest_first = sorted(members_of(session, name), reverse=True)
    matching = [study for study in newest_first if query.branch in (None, study.branch)]
    end = query.offset + query.limit
    page = matching[query.offset : end]

    by_policy: dict[str | None, list[Member]] = {}
    for study in page:
        toml = next((t for t in (query.policy, study.policy) if t is not None), series.policy)
        by_policy.setdefault(toml, []).append(study)
    runs = [
        run
        for toml, members in by_policy.items()
        for run in _judge_all(studies, name, Policy.parse(toml), members)
    ]
    runs.sort(key=lambda run: run.judged.study, reverse=True)

    points = [_point(run, query) for run in runs]
    measures: dict[str, Criterion] = {}
    for run in runs:
        measures |= {n: each for n, each in run.outline.measures.items() if n not in measures}
    return Trend(
        items=points,
        total=len(matching),
        next_offset=end if end < len(matching) else None,
        series=series,
        conditions=sorted({each for run in runs for each in run.outline.by_condition if each}),
        branches=list(dict.fromkeys(study.branch for study in newest_first if study.branch)),
        measures=measures,
        shown=list(worth_showing(measures, [point.means for point in points])),
        drift=_drift(studies, runs) if query.offset == 0 else None,
    )


class _Run(NamedTuple):
    judged: JudgedMember
    outline: Outline
    series: StoredSeries


def _judge_all(
    studies: GateStudies, name: str, policy: Policy, members: Sequence[Member]
) -> list[_Run]:
    """As `compare` judges each under this policy. One that was deleted meanwhile is left out."""
    with studies.database.reading() as session:
        stored = StoredSeries(studies, session, name, policy)
    history, ids, newest = stored.history, {study.id for study in members}, max(members)
    walked = history.walk([study for study in history.members if study[:2] <= newest[:2]])
    judged = [each for each in walked if each.study.id in ids]
    outlines = stored.outlines([each.study for each in judged])
    stored.remember()
    return [_Run(each, found, stored) for each in judged if (found := outlines.get(each.study.id))]


def _point(run: _Run, query: TrendQuery) -> TrendPoint:
    study, baseline, outline = run.judged.study, run.judged.basis.baseline, run.outline
    return TrendPoint(
        study=study.name,
        commit=study.commit,
        branch=study.branch,
        created_at=study.created_at,
        baseline=baseline.name if baseline else None,
        verdict=run.judged.verdict,
        summary=outline.summary,
        starts_series=baseline is None and run.judged.is_complete,
        has_own_policy=study.policy is not None,
        accepted=study in run.series.history.pins.accepted,
        means=outline.by_condition.get(query.condition, {}) if query.condition else outline.means,
        versions=outline.versions,
    )


def _drift(studies: GateStudies, runs: Sequence[_Run]) -> Comparison | None:
    """Of the trunk's newest run, whether or not it passed."""
    for judged, _, series in runs:
        history, accepted = series.history, judged.basis.accepted
        if history.is_on_trunk(judged.study):
            if accepted is None or judged.study in history.pins.accepted:
                return None
            return compare_members(studies, judged.study, VerdictBasis(accepted), series.policy)
    return None
