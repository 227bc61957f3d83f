"""Audio files in a folder or an object store, each under the SHA-256 of its bytes.

Every read is checked against that hash, so a damaged file is never scored or passed on.
"""

import hashlib
import os
import shutil
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit
from urllib.request import url2pathname

import obstore
from obstore.exceptions import BaseError
from obstore.store import from_url

from earbench.db.disk import flush_folder
from earbench.errors import NotFoundError, UnavailableError
from earbench.files import sha256_of
from earbench.scratch import remove_abandoned, scratch_folder

_CHUNK_BYTES = 1 << 20
_REQUESTS_AT_ONCE = 16
_CLIENT_OPTIONS = (
    *("allow_http", "allow_invalid_certificates", "http1_only", "http2_only", "user_agent"),
    *("proxy_url", "proxy_ca_certificate", "proxy_excludes"),
    *("timeout", "read_timeout", "connect_timeout", "pool_idle_timeout"),
)


class LostAudioError(NotFoundError):
    code = "missing_audio"

    def __init__(self, sha256: str, *, is_damaged: bool = False) -> None:
        state = "is damaged in the store" if is_damaged else "is not in the store"
        super().__init__(f"Audio {sha256} {state}. Submit its file again.")
        self.sha256 = sha256
        self.is_damaged = is_damaged


class AudioStore:
    def __init__(self, url: str, on_damage: Callable[[str], None] = lambda sha256: None) -> None:
        """`on_damage` is told the hash of each file that is found with other content."""
        self.folder = _folder_at(url)
        self._on_damage = on_damage
        with _reported():
            self._files = _Folder(self.folder) if self.folder else _Bucket(url)

    def put(self, sha256: str, file: BinaryIO) -> None:
        """Store the whole file or nothing, in place of any that has this hash."""
        with _reported():
            file.seek(0)
            self._files.put(_key(sha256), file)

    def stream(self, sha256: str) -> Iterator[bytes]:
        """The file in chunks. Damage raises before the last one, and for a short file at once."""
        chunks = self._checked_chunks(sha256)
        return chain([next(chunks)], chunks)

    def local_path(self, sha256: str, scratch: Path) -> Path:
        """A path that a child process can read: the file itself, or a copy in `scratch`."""
        if self.folder:
            self._read_through(sha256)
            return self.folder / _key(sha256)
        path, unfinished = scratch / sha256, scratch / f"{sha256}.part"
        if not path.exists():
            with unfinished.open("wb") as copy:
                copy.writelines(self.stream(sha256))
            unfinished.replace(path)
        return path

    def lost(self, sizes: Mapping[str, int], *, read: bool) -> dict[str, LostAudioError]:
        """Which of these files are missing or damaged: by their size, or with `read` their hash."""

        def fault_of(sha256: str) -> LostAudioError | None:
            try:
                if read or self._size(sha256) != sizes[sha256]:
                    self._read_through(sha256)
            except LostAudioError as error:
                return error
            return None

        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
            is_quick = self.folder and not read
            faults = map(fault_of, sizes) if is_quick else threads.map(fault_of, sizes)
            return {fault.sha256: fault for fault in faults if fault}

    def delete(self, hashes: Sequence[str]) -> None:
        for sha256 in hashes:
            with _reported(), suppress(FileNotFoundError):
                self._files.delete(_key(sha256))

    def remove_partial_uploads(self) -> None:
        """Those of processes that died. S3 does this by a lifecycle rule of the bucket."""
        if isinstance(self._files, _Folder):
            with _reported():
                self._files.remove_partial_uploads()

    def check(self) -> None:
        """Raise unless the store answers."""
        with _reported():
            self._files.check()

    def _size(self, sha256: str) -> int | None:
        with _reported(), suppress(FileNotFoundError):
            return self._files.size(_key(sha256))
        return None

    def _read_through(self, sha256: str) -> None:
        deque(self._checked_chunks(sha256), maxlen=0)

    def _checked_chunks(self, sha256: str) -> Iterator[bytes]:
        digest, held_back = hashlib.sha256(), b""
        with _reported():
            try:
                for chunk in self._files.chunks(_key(sha256)):
                    digest.update(chunk)
                    if held_back:
                        yield held_back
                    held_back = chunk
            except FileNotFoundError:
                # S3 gives the same answer when it is the bucket that does not exist.
                self._files.check()
                raise LostAudioError(sha256) from None
        if digest.hexdigest() != sha256:
            self._on_damage(sha256)
            raise LostAudioError(sha256, is_damaged=True)
        yield held_back


class _Folder:
    """Not obstore's, which neither syncs nor removes what a killed process was writing."""

    def __init__(self, root: Path) -> None:
        self._root = root
        remove_abandoned(root)

    def put(self, key: str, file: BinaryIO) -> None:
        path = self._root / key
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self._root) as scratch:
            with (scratch / path.name).open("wb") as copy:
                shutil.copyfileobj(file, copy)
                copy.flush()
                # A row must not outlive its file in a power cut.
                os.fsync(copy.fileno())
            try:
                (scratch / path.name).replace(path)
            except PermissionError:
                # Windows cannot replace a file that is being read. If it is whole, it can stay.
                if not path.exists() or sha256_of(path) != path.name:
                    raise
        flush_folder(path.parent)

    def chunks(self, key: str) -> Iterator[bytes]:
        with (self._root / key).open("rb") as file:
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")

    def size(self, key: str) -> int:
        return (self._root / key).stat().st_size

    def delete(self, key: str) -> None:
        (self._root / key).unlink()

    def remove_partial_uploads(self) -> None:
        remove_abandoned(self._root)
        # Release 0.1.0 left them beside their files.
        for path in self._root.glob(f"??/{'?' * 64}#*"):
            path.unlink(missing_ok=True)

    def check(self) -> None:
        with suppress(FileNotFoundError):
            os.scandir(self._root).close()


class _Bucket:
    def __init__(self, url: str) -> None:
        # By default a whole transfer gets 30 s. Here it may last while bytes keep coming.
        options: Any = {"timeout": timedelta(days=1), "read_timeout": timedelta(seconds=60)}
        # Given any of these options, obstore drops those that it found in the environment.
        for name in _CLIENT_OPTIONS:
            if value := os.environ.get(f"AWS_{name.upper()}"):
                options[name] = value
        self._objects = from_url(
            url,
            client_options=options,
            # The default keeps trying for three minutes, while a request waits.
            retry_config={"retry_timeout": timedelta(seconds=10)},
        )

    def put(self, key: str, file: BinaryIO) -> None:
        obstore.put(self._objects, key, file)

    def chunks(self, key: str) -> Iterator[bytes]:
        return map(bytes, obstore.get(self._objects, key).stream(min_chunk_size=_CHUNK_BYTES))

    def size(self, key: str) -> int:
        return obstore.head(self._objects, key)["size"]

    def delete(self, key: str) -> None:
        obstore.delete(self._objects, key)

    def check(self) -> None:
        obstore.list_with_delimiter(self._objects, "ready")


def _folder_at(url: str) -> Path | None:
    parts = urlsplit(url)
    if parts.scheme != "file":
        return None
    is_on_a_share = os.name == "nt" and parts.netloc not in ("", "localhost")
    return Path(url2pathname(f"//{parts.netloc}{parts.path}" if is_on_a_share else parts.path))


def _key(sha256: str) -> str:
    return f"{sha256[:2]}/{sha256}"


@contextmanager
def _reported() -> Iterator[None]:
    """The cause names paths and hosts, so it is kept for the log and out of the message."""
    try:
        yield
    except (BaseError, OSError) as error:
        raise UnavailableError(
            "The audio store is full or cannot be reached.", code="storage_unavailable"
        ) from error
