"""One posted pair, from upload to stored evaluation. Nothing is stored until it has been scored."""

from sqlalchemy.orm import Session

from earbench.db.audio import Upload, mark_stored, write_files
from earbench.db.cached_scores import remember
from earbench.db.items import ItemUpdate, find_item, pair_of, put_items, save_results
from earbench.db.models.base import now
from earbench.db.models.studies import EvaluationRow, StudyRow, new_id
from earbench.db.packed import pack
from earbench.db.ratings import set_rating
from earbench.db.studies import study_for_writing
from earbench.documents.studies import Evaluation, Placement
from earbench.errors import NotFoundError
from earbench.execution.pairs import PairInput, PairScores
from earbench.scoring.records import build_report
from earbench.scratch import scratch_folder
from earbench.service.context import Service
from earbench.service.measures import MeasurePlan
from earbench.service.uploads import copy_to


def evaluate_uploads(
    service: Service,
    uploads: list[Upload],
    pair: PairInput,
    plan: MeasurePlan,
    placement: Placement,
) -> Evaluation:
    by_hash = {upload.sha256: upload for upload in uploads}
    with scratch_folder() as scratch:
        scored = service.scorer.score(
            [pair], plan, lambda sha256: copy_to(by_hash[sha256], scratch), urgent=True
        )
    [result] = scored.results
    if not isinstance(result, PairScores):
        raise result
    write_files(service.database, service.store, uploads)
    with service.database.writing() as session:
        # The study is locked before the audio, as a batch does it.
        study = (
            study_for_writing(session, placement.study, create=True) if placement.study else None
        )
        mark_stored(session, service.store, uploads)
        item_name, item_id = _place(session, study, pair, result, placement)
        remember(session, scored.computed)
        evaluation = Evaluation(
            id=new_id(),
            created_at=now(),
            study=placement.study,
            item=item_name,
            **dict(build_report(result.scores, result.diagnostics, result.warnings)),
        )
        session.add(
            EvaluationRow(
                id=evaluation.id,
                item_id=item_id,
                reference=pair.reference,
                degraded=pair.degraded,
                document=evaluation.model_dump(mode="json"),
            )
        )
    return evaluation


def _place(
    session: Session,
    study: StudyRow | None,
    pair: PairInput,
    result: PairScores,
    placement: Placement,
) -> tuple[str | None, int | None]:
    """Make the pair an item of the named study, if one is named. Returns its name and id."""
    if study is None:
        return None, None
    name = placement.item or _free_name(session, study, pair, placement.condition)
    item_id = put_items(session, study, [ItemUpdate(name, placement.condition, pair=pair)])[name]
    save_results(session, study, {item_id: result})
    if placement.mos is not None:
        set_rating(session, study, item_id, placement.mos, placement.scale)
    pack(session, study)
    return name, item_id


def _free_name(session: Session, study: StudyRow, pair: PairInput, condition: str | None) -> str:
    """Named after its file, yet never in place of other audio: CI calls every file out.wav."""
    name = f"{condition[:300]}/{pair.degraded_name}" if condition else pair.degraded_name
    try:
        held = pair_of(find_item(session, study, name))
    except NotFoundError:
        return name
    if held is None or (held.reference, held.degraded) == (pair.reference, pair.degraded):
        return name
    return f"{name}#{''.join(sha256[:6] for sha256 in pair.hashes.values())}"
