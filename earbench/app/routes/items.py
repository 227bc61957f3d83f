"""A study's items."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response

from earbench.app.parameters import InPath, Limit, Offset, Search, TheService, Where
from earbench.db.items import find_item, remove_item
from earbench.db.studies import find_study, study_for_writing
from earbench.documents.base import Name, Page
from earbench.documents.studies import Item
from earbench.service import caches
from earbench.service.listings import items_as_json, page_of_items
from earbench.service.studies import apply_to, revisions_of
from earbench.stats.options import Selection
from earbench.stats.scales import Scale
from earbench.study.ordering import names_in_order

router = APIRouter(prefix="/v1/studies", tags=["studies"])

Sort = Annotated[
    str | None,
    Query(description="`item`, `condition`, `mos` or `score:NAME`. A leading `-` reverses it."),
]


@router.get("/{name}/items", response_model=Page[Item])
def list_items(
    name: InPath,
    service: TheService,
    search: Search = None,
    condition: Name | None = None,
    where: Where = None,
    sort: Sort = None,
    scale: Scale | None = None,
    panel: Name | None = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Response:
    """As added, unless sorted. `scale` and `panel` choose the ratings for `sort=mos`."""
    selection = Selection(where=where or [], scale=scale, panel=panel)

    def work_out() -> bytes:
        order = partial(names_in_order, selection, sort)
        chosen = apply_to(service, [name], order) if where or sort else None
        return service.run(
            page_of_items, name, search, condition, chosen, offset, limit, is_large=False
        )

    request = list_items, selection.model_dump_json(), sort, search, condition, offset, limit
    page = caches.answer((request, revisions_of(service, [name])), work_out)
    return Response(page, media_type="application/json")


@router.get("/{name}/items/{item}", response_model=Item)
def get_item(name: InPath, item: InPath, service: TheService) -> Response:
    with service.database.reading() as session:
        study = find_study(session, name)
        [found] = items_as_json(session, study, [find_item(session, study, item)])
    return Response(found, media_type="application/json")


@router.delete("/{name}/items/{item}", status_code=204)
def delete_item(name: InPath, item: InPath, service: TheService) -> None:
    with service.database.writing() as session:
        remove_item(session, study_for_writing(session, name), item)
