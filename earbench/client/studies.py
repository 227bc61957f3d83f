"""Scoring one pair, and reading studies back."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

import httpx2

from earbench.client.connection import Connection, path_of
from earbench.documents.base import Page
from earbench.documents.studies import Catalogue, Evaluation, Item, StudyInfo
from earbench.errors import UnavailableError
from earbench.scoring.measure import MeasureDescription
from earbench.scoring.records import Options


class _FromTheStart:
    """A file as a request's body, whole on every try."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        while chunk := self._file.read(1 << 20):
            yield chunk


class StudyCalls(Connection):
    def measures(self) -> list[MeasureDescription]:
        return self.fetch(Catalogue, "GET", "/v1/measures").measures

    def evaluate(
        self,
        reference: Path | str | None,
        degraded: Path | str,
        *,
        measures: Sequence[str] = (),
        options: Options | None = None,
        study: str | None = None,
        item: str | None = None,
        condition: str | None = None,
        mos: float | None = None,
        scale: str | None = None,
    ) -> Evaluation:
        fields = {
            "measures": ",".join(measures),
            "study": study,
            "item": item,
            "condition": condition,
            "mos": mos,
            "scale": scale,
            **(options.model_dump(mode="json", exclude_defaults=True) if options else {}),
        }
        paths = {"reference": reference, "degraded": degraded}
        with ExitStack() as opened:
            files = {
                side: opened.enter_context(Path(path).open("rb"))
                for side, path in paths.items()
                if path is not None
            }
            return self.fetch(
                Evaluation,
                "POST",
                "/v1/evaluations",
                data={name: value for name, value in fields.items() if value is not None},
                files=files,
            )

    def evaluation(self, evaluation_id: str) -> Evaluation:
        return self.fetch(Evaluation, "GET", path_of("evaluations", evaluation_id))

    def studies(
        self, *, search: str | None = None, series: str | None = None
    ) -> Iterator[StudyInfo]:
        return self.pages(Page[StudyInfo], "/v1/studies", search=search, series=series)

    def study(self, name: str) -> StudyInfo:
        return self.fetch(StudyInfo, "GET", path_of("studies", name))

    def delete_study(self, name: str) -> None:
        self.request("DELETE", path_of("studies", name))

    def download_archive(self, study: str, file: Path | str) -> None:
        """Save the study with its audio. The file appears only once it is whole."""
        unfinished = Path(f"{file}.part")
        response = self.request("GET", path_of("studies", study, "archive"), stream=True)
        try:
            with closing(response), unfinished.open("wb") as archive:
                archive.writelines(response.iter_bytes())
            unfinished.replace(file)
        except httpx2.TransportError as error:
            raise UnavailableError(f"The download broke off: {error}") from error
        finally:
            unfinished.unlink(missing_ok=True)

    def restore_archive(self, study: str, file: Path | str) -> StudyInfo:
        with Path(file).open("rb") as archive:
            path = path_of("studies", study, "archive")
            return self.fetch(
                StudyInfo, "PUT", path, content=_FromTheStart(archive), repeatable=False
            )

    def items(
        self, study: str, *, condition: str | None = None, where: Sequence[str] = ()
    ) -> Iterator[Item]:
        path = path_of("studies", study, "items")
        return self.pages(Page[Item], path, condition=condition, where=list(where))

    def item(self, study: str, name: str) -> Item:
        return self.fetch(Item, "GET", path_of("studies", study, "items", name))
