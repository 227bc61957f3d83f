"""An item's signals, aligned as they were for scoring or as recorded, a window at a time."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from earbench.app.parameters import InPath, TheService
from earbench.documents.signals import AudioQuery, Phones, SpectrogramQuery, Spectrograms, Window
from earbench.service.signals import audio_in, pair_named, phones_in, spectrograms_in

router = APIRouter(prefix="/v1/studies/{name}/items/{item}", tags=["signals"])


@router.get("/spectrograms")
def get_spectrograms(
    name: InPath, item: InPath, query: Annotated[SpectrogramQuery, Query()], service: TheService
) -> Spectrograms:
    """Both spectrograms and the distance by frame. The size does not grow with the window."""
    return spectrograms_in(service, pair_named(service, name, item), query)


@router.get("/audio", response_class=Response, responses={200: {"content": {"audio/wav": {}}}})
def get_aligned_audio(
    name: InPath, item: InPath, query: Annotated[AudioQuery, Query()], service: TheService
) -> Response:
    """Up to 60 s as a float WAV file: the reference on the left, the degraded on the right.

    With `stereo` it has four channels: those two of channel 0, then those of channel 1.
    """
    audio = audio_in(service, pair_named(service, name, item), query)
    return Response(audio, media_type="audio/wav")


@router.get("/phones")
def get_phones(
    name: InPath, item: InPath, window: Annotated[Window, Query()], service: TheService
) -> Phones:
    """The phones recognised in up to 60 s of both files, and where they differ."""
    return phones_in(service, pair_named(service, name, item), window)
