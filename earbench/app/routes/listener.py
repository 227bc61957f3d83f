"""All that a listening test's link opens. These routes take its key, and no token."""

from typing import Annotated

from fastapi import APIRouter, Depends, Header, Path, Response
from fastapi.responses import FileResponse

from earbench.app.parameters import TheService
from earbench.app.static import PAGE_HEADERS
from earbench.dashboard.assets import STATIC
from earbench.documents.listening import Answer, Arrival, PlayingRate, Progress, Welcome
from earbench.service.listening import listeners
from earbench.service.listening.creation import PAGE
from earbench.service.listening.listeners import Caller

# A proxy that compressed the audio would make its size depend on its content.
_PRIVATE = {"Cache-Control": "no-store, no-transform"}
_BASE = "/v1/listener"

Key = Annotated[
    str, Header(alias="Earbench-Key", max_length=200, description="What follows # in the link.")
]
Secret = Annotated[
    str,
    Header(
        alias="Earbench-Listener",
        min_length=20,
        max_length=200,
        description="A random secret, which the listener makes up and keeps.",
    ),
]
TrialNumber = Annotated[int, Path(ge=1, le=10**6)]


async def _keep_private(response: Response) -> None:
    response.headers.update(_PRIVATE)


async def _caller(key: Key, secret: Secret) -> Caller:
    return Caller(key, secret)


TheCaller = Annotated[Caller, Depends(_caller)]

router = APIRouter(tags=["taking a listening test"], dependencies=[Depends(_keep_private)])


@router.get(f"/{PAGE}", include_in_schema=False)
def get_listeners_page() -> FileResponse:
    return FileResponse(STATIC / "listen.html", headers=PAGE_HEADERS)


@router.get(f"{_BASE}/test")
def get_welcome(key: Key, service: TheService) -> Welcome:
    return listeners.welcome(service, key)


@router.put(_BASE)
def join_test(arrival: Arrival, caller: TheCaller, service: TheService) -> Progress:
    """Consent, and be given a part. The same secret again finds the same listener."""
    return listeners.join(service, caller, arrival.participant)


@router.get(_BASE)
def get_progress(caller: TheCaller, service: TheService) -> Progress:
    return listeners.progress(service, caller)


@router.delete(_BASE, status_code=204)
def withdraw_from_test(caller: TheCaller, service: TheService) -> None:
    """Delete this listener's answers and votes."""
    listeners.withdraw(service, caller)


@router.get(
    _BASE + "/trials/{number}/audio",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def get_trial_audio(
    number: TrialNumber,
    caller: TheCaller,
    service: TheService,
    rate: PlayingRate = PlayingRate.STUDIO,
) -> Response:
    """16-bit little-endian samples: each channel of each signal in turn, all of one length."""
    audio = listeners.audio(service, caller, number, rate.value)
    return Response(audio, headers=_PRIVATE, media_type="application/octet-stream")


@router.put(_BASE + "/trials/{number}")
def answer_trial(
    number: TrialNumber, answer: Answer, caller: TheCaller, service: TheService
) -> Progress:
    """The first answer to a trial stands, and is stored before this returns."""
    return listeners.answer(service, caller, number, answer.values)
