"""Each study's verdict in its series, kept so that a long series is not judged again and again."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from earbench.db.database import in_lists, upsert
from earbench.db.models.base import now
from earbench.db.models.series import CachedVerdict
from earbench.db.models.studies import StudyRow
from earbench.db.series import ids_in

# Any reader may try a policy, so the verdicts of only the latest few are kept.
_POLICIES_KEPT = 8


class KeptVerdict(NamedTuple):
    revisions: str
    verdict: str
    is_complete: bool


def recall_verdicts(session: Session, series: str, policy_digest: str) -> dict[int, KeptVerdict]:
    columns = (getattr(CachedVerdict, field) for field in KeptVerdict._fields)
    query = select(CachedVerdict.study_id, *columns).filter_by(policy_digest=policy_digest)
    rows = session.execute(query.where(CachedVerdict.study_id.in_(ids_in(series))))
    return {study_id: KeptVerdict(*kept) for study_id, *kept in rows}


def recall_outlines(
    session: Session, study_ids: Sequence[int], policy_digest: str
) -> dict[int, dict[str, Any]]:
    query = select(CachedVerdict.study_id, CachedVerdict.outline).filter_by(
        policy_digest=policy_digest
    )
    return dict(session.execute(query.where(CachedVerdict.study_id.in_(study_ids))).all())


def remember_verdicts(
    session: Session,
    series: str,
    policy_digest: str,
    verdicts: Mapping[int, tuple[KeptVerdict, dict[str, Any]]],
) -> None:
    """Keep verdicts and their outlines by study id, but for studies deleted meanwhile."""
    write = upsert(session, CachedVerdict)
    changed = {
        name: write.excluded[name] for name in (*KeptVerdict._fields, "judged_at", "outline")
    }
    write = write.on_conflict_do_update(index_elements=["study_id", "policy_digest"], set_=changed)
    shared = {"policy_digest": policy_digest, "judged_at": now()}
    for ids in in_lists(sorted(verdicts)):
        existing = select(StudyRow.id).where(StudyRow.id.in_(ids)).order_by(StudyRow.id)
        rows = [
            {"study_id": id_, **verdicts[id_][0]._asdict(), "outline": verdicts[id_][1], **shared}
            for id_ in session.scalars(existing.with_for_update(read=True, key_share=True))
        ]
        if rows:
            session.execute(write, rows)

    in_series, digest = CachedVerdict.study_id.in_(ids_in(series)), CachedVerdict.policy_digest
    policies = select(digest).where(in_series).group_by(digest)
    stale = policies.order_by(func.max(CachedVerdict.judged_at).desc()).offset(_POLICIES_KEPT)
    session.execute(delete(CachedVerdict).where(in_series, digest.in_(stale)))
