"""Series of studies. Their names hold slashes, which may be written plainly."""

from typing import Annotated

from fastapi import APIRouter, Query

from earbench.app.parameters import Caller, InPath, Limit, Offset, Search, TheService
from earbench.db.series import find_series, search_series, set_policy, unpin
from earbench.documents.base import Page
from earbench.gate.policy import Policy
from earbench.gate.records import PinRequest, PolicyRequest, Series, Trend, TrendQuery
from earbench.service.series import pin, trend

router = APIRouter(prefix="/v1/series", tags=["gate"])


@router.get("")
def list_series(
    service: TheService, search: Search = None, offset: Offset = 0, limit: Limit = 100
) -> Page[Series]:
    """The one with the newest study first."""
    with service.database.reading() as session:
        found, total = search_series(session, text=search, offset=offset, limit=limit)
    return Page[Series].of(list(map(Series.model_validate, found)), offset=offset, total=total)


@router.get("/{name:path}/trend")
def get_trend(name: InPath, query: Annotated[TrendQuery, Query()], service: TheService) -> Trend:
    """Each study's verdict and means, and the change that has added up over them."""
    return trend(service, name, query)


@router.put("/{name:path}/baseline")
def pin_baseline(name: InPath, request: PinRequest, service: TheService, by: Caller) -> Series:
    """Pin a study, which accepts its changes. Once unpinned, the series moves on from it."""
    if request.study is None:
        with service.database.writing() as session:
            unpin(session, name, request.unpin, by)
    else:
        pin(service, name, request.study, by)
    return get_series(name, service)


@router.put("/{name:path}/policy")
def store_policy(name: InPath, request: PolicyRequest, service: TheService) -> Series:
    """Set the policy of comparisons and trends that bring none, such as the dashboard's."""
    Policy.parse(request.policy)
    with service.database.writing() as session:
        find_series(session, name)
        set_policy(session, name, request.policy)
    return get_series(name, service)


# Last, since it matches the paths above too.
@router.get("/{name:path}")
def get_series(name: InPath, service: TheService) -> Series:
    with service.database.reading() as session:
        return Series.model_validate(find_series(session, name))
