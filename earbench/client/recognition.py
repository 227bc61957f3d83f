"""Recognition over a whole study."""

from collections.abc import Sequence

from earbench.client.connection import Connection, path_of
from earbench.documents.recognition import Identification, IdentificationQuery, StudyCounts


class RecognitionCalls(Connection):
    def recognition_counts(self, study: str, *, where: Sequence[str] = ()) -> StudyCounts:
        path = path_of("studies", study, "counts")
        return self.fetch(StudyCounts, "GET", path, params={"where": list(where)})

    def identification(
        self, study: str, query: IdentificationQuery | None = None
    ) -> Identification:
        path = path_of("studies", study, "speakers")
        return self.fetch(Identification, "GET", path, params=query.model_dump() if query else None)
