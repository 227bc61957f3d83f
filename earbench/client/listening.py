"""Importing listening tests, and the analyses of them."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from earbench.client.connection import Connection, path_of
from earbench.documents.base import Page
from earbench.documents.ratings import Imported, Rating, VotesDeleted
from earbench.files import as_text

# The reports load SciPy, which a client that only submits should not wait for.
if TYPE_CHECKING:
    from earbench.study.analyses.calibration import StoredPredictor
    from earbench.study.analyses.correlations import Correlations
    from earbench.study.analyses.mos import MosReport

Analysis = Literal[
    "facets",
    "summary",
    "mos",
    "condition-tests",
    "condition-pairs",
    "requirement-tests",
    "listeners",
    "p835",
    "correlations",
    "wrong-pairs",
    "measure-tests",
    "intercorrelations",
    "scatter",
]


class ListeningCalls(Connection):
    """Keyword arguments that are not named here are the route's own parameters."""

    def import_table(self, study: str, table: Path | str, **options: Any) -> Imported:
        with Path(table).open("rb") as file:
            path = path_of("studies", study, "imports")
            files = {"table": (as_text(Path(table).name), file)}
            return self.fetch(Imported, "POST", path, params=options, files=files)

    def rate(self, study: str, item: str, mos: float, **details: Any) -> list[Rating]:
        path = path_of("studies", study, "items", item, "rating")
        response = self.request("PUT", path, json={"mos": mos, **details})
        return [Rating.model_validate(rating) for rating in response.json()]

    def delete_votes(self, study: str, **which: str | None) -> int:
        path = path_of("studies", study, "votes")
        return self.fetch(VotesDeleted, "DELETE", path, params=which).votes

    def correlations(self, study: str, **query: Any) -> "Correlations":
        from earbench.study.analyses.correlations import Correlations

        return Correlations.model_validate_json(self.analysis(study, "correlations", **query))

    def mos(self, study: str, **query: Any) -> "MosReport":
        from earbench.study.analyses.mos import MosReport

        return MosReport.model_validate_json(self.analysis(study, "mos", **query))

    def analysis(self, study: str, kind: Analysis, **query: Any) -> str:
        """Any analysis as text: JSON, unless `format` is csv, markdown, latex or text."""
        return self.request("GET", path_of("studies", study, kind), params=query).text

    def agreement_across(self, studies: Sequence[str], measure: str, **query: Any) -> str:
        params = {"study": list(studies), "measure": measure, **query}
        return self.request("GET", "/v1/agreement", params=params).text

    def export(self, study: str, rows: str, format: str = "csv") -> Iterator[bytes]:
        path = path_of("studies", study, "export", rows)
        with closing(self.request("GET", path, params={"format": format}, stream=True)) as response:
            yield from response.iter_bytes()

    def fit_predictor(
        self, name: str, study: str, measures: Sequence[str], **options: Any
    ) -> "StoredPredictor":
        from earbench.study.analyses.calibration import StoredPredictor

        request = {"name": name, "study": study, "measures": list(measures), **options}
        return self.fetch(StoredPredictor, "POST", "/v1/predictors", json=request)

    def predictor(self, name: str, version: int | None = None) -> "StoredPredictor":
        from earbench.study.analyses.calibration import StoredPredictor

        path = path_of("predictors", name)
        return self.fetch(StoredPredictor, "GET", path, params={"version": version})

    def predictors(self) -> "Iterator[StoredPredictor]":
        from earbench.study.analyses.calibration import StoredPredictor

        return self.pages(Page[StoredPredictor], "/v1/predictors")

    def delete_predictor(self, name: str) -> None:
        self.request("DELETE", path_of("predictors", name))
