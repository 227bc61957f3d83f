"""The bodies and file names of requests."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PureWindowsPath
from tempfile import TemporaryFile
from typing import BinaryIO

from fastapi import Request, UploadFile

from earbench.documents.base import LONGEST_NAME


@asynccontextmanager
async def body_as_file(request: Request) -> AsyncIterator[BinaryIO]:
    with TemporaryFile() as file:
        async for chunk in request.stream():
            file.write(chunk)
        yield file


def file_name(file: UploadFile, unnamed: str) -> str:
    """The name without any folder, fit for messages and for naming an item."""
    name = PureWindowsPath(file.filename or "").name
    return name[-LONGEST_NAME // 4 :] if name.isprintable() and name.strip(".") else unnamed
