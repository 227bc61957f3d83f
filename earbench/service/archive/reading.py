"""Reads an archive in place. No member is ever extracted by its name."""

import tarfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO, TypeVar, cast

from pydantic import BaseModel, ValidationError

from earbench.errors import InputError, LimitError, explain_faults
from earbench.service.archive.format import HEADER, ITEMS, Header, Line
from earbench.settings import Settings

M = TypeVar("M", bound=BaseModel)


class Archive:
    """An archive's members, read in place."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        self._settings = settings
        size = file.seek(0, 2)
        file.seek(0)
        most_members = 2 * settings.max_table_rows
        try:
            # Uncompressed only, so that nothing is larger than it looks.
            self._tar = tarfile.TarFile(fileobj=file)
            members = list(islice(self._tar, most_members + 1))
        except (tarfile.TarError, ValueError, OverflowError, RecursionError, MemoryError) as error:
            raise InputError(f"This is not a whole, uncompressed tar file: {error}") from error
        if len(members) > most_members:
            raise LimitError(f"The archive has more than {most_members:,} files.")
        self._members = {
            member.name.removeprefix("./"): member
            for member in members
            if member.isfile()
            and not member.issparse()
            and member.offset_data + member.size <= size
        }

    def open(self, name: str) -> BinaryIO:
        if name not in self._members:
            raise InputError(f"The archive lacks {name}.")
        return cast(BinaryIO, self._tar.extractfile(self._members[name]))

    def header(self) -> Header:
        return _parse(Header, self.open(HEADER).read(self._settings.max_json_bytes), HEADER)

    def lines(self) -> Iterator[Line]:
        next_line = partial(self.open(ITEMS).readline, self._settings.max_table_bytes)
        for number, text in enumerate(iter(next_line, b""), start=1):
            if number > self._settings.max_table_rows:
                raise LimitError(f"{ITEMS} has more than {number - 1:,} items.")
            yield _parse(Line, text, f"{ITEMS}, line {number}")


def _parse(model: type[M], text: bytes, place: str) -> M:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{place}: {explain_faults(error.errors())}") from None
