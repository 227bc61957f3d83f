"""Uploaded audio: hashed, and within the size limit."""

import hashlib
import shutil
from pathlib import Path
from typing import BinaryIO, cast

from earbench.db.audio import Upload
from earbench.errors import LimitError
from earbench.settings import Settings


def hash_upload(content: BinaryIO, name: str, settings: Settings) -> Upload:
    size = content.seek(0, 2)
    if size > settings.max_audio_bytes:
        raise LimitError(f"{name} has {size:,} bytes; the limit is {settings.max_audio_bytes:,}.")
    content.seek(0)
    sha256 = hashlib.file_digest(cast("hashlib._FileDigestFileObj", content), "sha256").hexdigest()
    content.seek(0)
    return Upload(sha256, size, content)


def copy_to(upload: Upload, folder: Path) -> Path:
    """A file that a child process can open."""
    path = folder / upload.sha256
    with path.open("wb") as copy:
        shutil.copyfileobj(upload.content, copy)
    upload.content.seek(0)
    return path
