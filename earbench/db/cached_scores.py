"""Each pair's scores and diagnostics, kept so that nothing is computed twice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from sqlalchemy import Text, cast, select
from sqlalchemy.orm import Session

from earbench.db.database import in_lists, upsert
from earbench.db.models.audio import CachedPair, CachedScore
from earbench.execution.pairs import Known, PairInput, PairScores, is_reusable
from earbench.scoring.catalogue import catalogue, resolve_measures
from earbench.scoring.records import Diagnostics, Options, Score

_KEY = (CachedScore.pair_id, CachedScore.measure, CachedScore.digest)


def recall(
    session: Session, pairs: Sequence[PairInput], measures: Sequence[str] | None
) -> list[Known | None]:
    """For each pair, what was computed before; None if it is new."""
    ids = [pair.cache_id for pair in pairs]
    columns = (CachedPair.reference_rate, cast(CachedPair.diagnostics, Text), CachedPair.warnings)
    rows = session.execute(select(CachedPair.id, *columns).where(CachedPair.id.in_(ids)))
    seen = {pair_id: (rate, found, warnings) for pair_id, rate, found, warnings in rows}
    texts = select(*_KEY, cast(CachedScore.score, Text)).where(CachedScore.pair_id.in_(seen))
    stored = {
        (pair_id, measure, digest): text
        for pair_id, measure, digest, text in session.connection().execute(texts).all()
    }
    digests_of = _digests(measures)

    def known(pair: PairInput) -> Known:
        rate, diagnostics, warnings = seen[pair.cache_id]
        wanted = digests_of(rate, pair.options)
        scores = {
            name: Score.model_validate_json(text)
            for name, digest in wanted.items()
            if (text := stored.get((pair.cache_id, name, digest)))
        }
        cached = PairScores(rate, Diagnostics.model_validate_json(diagnostics), warnings, scores)
        return Known(cached, list(wanted))

    return [known(pair) if pair.cache_id in seen else None for pair in pairs]


def wholly_cached(
    session: Session, pairs: Mapping[int, PairInput], measures: Sequence[str] | None
) -> set[int]:
    """The items, by id, that `recall` would leave nothing to compute for. It reads no score."""
    found, digests_of = set(), _digests(measures)
    for some in in_lists(list(pairs.items())):
        ids = [pair.cache_id for _, pair in some]
        seen = select(CachedPair.id, CachedPair.reference_rate).where(CachedPair.id.in_(ids))
        rates = dict(session.execute(seen).all())
        keys = session.connection().execute(select(*_KEY).where(CachedScore.pair_id.in_(rates)))
        stored = set(map(tuple, keys.all()))
        for item_id, pair in some:
            if pair.cache_id in rates:
                wanted = digests_of(rates[pair.cache_id], pair.options).items()
                if stored.issuperset((pair.cache_id, *each) for each in wanted):
                    found.add(item_id)
    return found


def _digests(measures: Sequence[str] | None) -> Callable[[int | None, Options], dict[str, str]]:
    """The wanted measures of a pair, with their digests. Most pairs of a batch share them."""
    digest = cache(lambda name, options: catalogue()[name].digest(options))

    @cache
    def of(reference_rate: int | None, options: Options) -> dict[str, str]:
        shared = options.model_copy(update={"transcript": None})
        names = resolve_measures(measures, reference_rate=reference_rate, options=options)
        return {
            m.name: digest(m.name, options if m.uses_transcript or m.variant else shared)
            for m in map(catalogue().__getitem__, names)
        }

    return of


def remember(session: Session, results: Iterable[tuple[PairInput, PairScores]]) -> None:
    pair_rows, score_rows = [], []
    # Sorted, so that two writers with pairs in common cannot deadlock.
    for pair, result in sorted(results, key=lambda entry: entry[0].cache_id):
        pair_id = pair.cache_id
        pair_rows.append(
            {
                "id": pair_id,
                "reference": pair.reference,
                "degraded": pair.degraded,
                "reference_rate": result.reference_rate,
                "diagnostics": result.diagnostics.model_dump(mode="json"),
                "warnings": result.warnings,
            }
        )
        score_rows += [
            {
                "pair_id": pair_id,
                "measure": name,
                "digest": catalogue()[name].digest(pair.options),
                "score": score.model_dump(mode="json"),
            }
            for name, score in sorted(result.scores.items())
            if is_reusable(score)
        ]
    for model, rows in ((CachedPair, pair_rows), (CachedScore, score_rows)):
        if rows:
            session.execute(upsert(session, model).on_conflict_do_nothing(), rows)
