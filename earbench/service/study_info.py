"""Studies as the API lists them."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from earbench.db.models.studies import StudyRow
from earbench.db.studies import count_items
from earbench.documents.studies import StudyInfo


def describe_studies(session: Session, studies: Sequence[StudyRow]) -> list[StudyInfo]:
    return [
        StudyInfo(
            name=study.name,
            series=study.series,
            commit=study.commit,
            branch=study.branch,
            created_at=study.created_at,
            items=counts.items,
            pending=counts.pending,
        )
        for study, counts in zip(studies, count_items(session, studies), strict=True)
    ]
