"""Each pair's scores and diagnostics, kept so that nothing is computed twice."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from earbench.db.database import upsert
from earbench.db.models.audio import CachedPair, CachedScore
from earbench.execution.pairs import Known, PairInput, PairScores, is_reusable
from earbench.scoring.catalogue import catalogue, resolve_measures
from earbench.scoring.records import Diagnostics, Options, Score


def recall(
    session: Session, pairs: Sequence[PairInput], measures: Sequence[str] | None
) -> list[Known | None]:
    """For each pair, what was computed before; None if it is new."""
    ids = [pair.cache_id for pair in pairs]
    seen = {
        row.id: row for row in session.scalars(select(CachedPair).where(CachedPair.id.in_(ids)))
    }
    rows = select(CachedScore.pair_id, CachedScore.measure, CachedScore.digest, CachedScore.score)
    stored = {
        (pair_id, measure, digest): score
        for pair_id, measure, digest, score in session.execute(
            rows.where(CachedScore.pair_id.in_(seen))
        )
    }

    def known(row: CachedPair, options: Options) -> Known:
        wanted = resolve_measures(measures, reference_rate=row.reference_rate, options=options)
        scores = {
            name: Score.model_validate(score)
            for name in wanted
            if (score := stored.get((row.id, name, catalogue()[name].digest(options))))
        }
        diagnostics = Diagnostics.model_validate(row.diagnostics)
        return Known(PairScores(row.reference_rate, diagnostics, row.warnings, scores), wanted)

    return [
        known(seen[id_], pair.options) if id_ in seen else None
        for id_, pair in zip(ids, pairs, strict=True)
    ]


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
