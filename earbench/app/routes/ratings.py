"""Bringing ratings, votes and outside scores in, correcting them, and taking them out."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response, UploadFile

from earbench.app.answers import MEDIA_TYPES
from earbench.app.parameters import InPath, Search, TheService, Where
from earbench.app.uploads import file_name
from earbench.db.items import find_item
from earbench.db.packed import pack
from earbench.db.ratings import ratings_of, remove_rating, set_rating
from earbench.db.studies import study_for_writing
from earbench.db.votes import remove_votes
from earbench.documents.base import Name
from earbench.documents.ratings import (
    Imported,
    ImportOptions,
    Rating,
    RatingGiven,
    VotesDeleted,
)
from earbench.errors import InputError
from earbench.service.analyses import export, export_whole
from earbench.service.imports import import_upload
from earbench.service.listening.votes import withdraw_from_tests
from earbench.stats.options import Selection
from earbench.stats.scales import Scale

router = APIRouter(prefix="/v1/studies/{name}", tags=["listening tests"])


@router.post("/imports")
def import_table(
    name: InPath, table: UploadFile, options: Annotated[ImportOptions, Query()], service: TheService
) -> Imported:
    """Store a CSV or xlsx table of ratings, votes or scores: all of it, or on any error nothing.

    The study is created on first use, and rows join its items on their names.
    """
    return import_upload(service, name, table.file.read(), file_name(table, "the table"), options)


@router.put("/items/{item}/rating")
def put_rating(name: InPath, item: InPath, given: RatingGiven, service: TheService) -> list[Rating]:
    """Set or correct an item's MOS. Answers with all of the item's ratings."""
    with service.database.writing() as session:
        study = study_for_writing(session, name)
        item_id = find_item(session, study, item).id
        set_rating(session, study, item_id, **given.model_dump())
        pack(session, study)
        return [Rating.model_validate(each) for each in ratings_of(session, [item_id])[item_id]]


@router.delete("/items/{item}/rating", status_code=204)
def delete_rating(
    name: InPath, item: InPath, scale: Scale, service: TheService, panel: Name | None = None
) -> None:
    with service.database.writing() as session:
        study = study_for_writing(session, name)
        remove_rating(session, study, find_item(session, study, item).id, scale, panel)


@router.delete("/votes")
def delete_votes(
    name: InPath,
    service: TheService,
    listener: Name | None = None,
    item: Name | None = None,
    panel: Name | None = None,
    scale: Scale | None = None,
) -> VotesDeleted:
    """Delete the votes that match all that is given, as when a listener withdraws."""
    if not (listener or item or panel or scale):
        raise InputError("Say which votes to delete: by `listener`, `item`, `panel` or `scale`.")
    with service.database.writing() as session:
        study = study_for_writing(session, name)
        ids = [find_item(session, study, item).id] if item else None
        deleted = VotesDeleted(votes=remove_votes(session, study, ids, listener, panel, scale))
        if listener and not (item or scale):
            withdraw_from_tests(session, study, listener, panel)
        return deleted


@router.get(
    "/export", response_class=Response, responses={200: {"content": {"application/json": {}}}}
)
def export_study(name: InPath, service: TheService) -> Response:
    """All but the audio, for `earbench.Study.from_json` of the same release."""
    return Response(export_whole(service, name), media_type="application/json")


@router.get(
    "/export/{rows}",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}, "application/json": {}}}},
)
def export_rows(
    name: InPath,
    rows: Literal["items", "scores", "ratings", "votes", "events"],
    service: TheService,
    format: Literal["csv", "json"] = "csv",
    where: Where = None,
    search: Search = None,
    scale: Scale | None = None,
    panel: Name | None = None,
) -> Response:
    """The stored rows. All but the events are under the headers that an import takes.

    `where` and `search` choose the items, and `scale` and `panel` their ratings and votes.
    """
    selection = Selection(where=where or [], scale=scale, panel=panel)
    content = export(service, name, rows, format, selection, search)
    return Response(content, media_type=MEDIA_TYPES[format])
