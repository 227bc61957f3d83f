"""A whole study: its summary, and moving it between the service and memory."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from warnings import warn

from earbench.client.batches import BatchCalls
from earbench.client.connection import path_of
from earbench.client.listening import ListeningCalls

# The analyses load SciPy, which a client that only submits should not wait for.
if TYPE_CHECKING:
    from earbench.study.analyses.summary import Summary
    from earbench.study.study import Study


class StudyValueCalls(BatchCalls, ListeningCalls):
    def summary(self, study: str, **query: Any) -> "Summary":
        from earbench.study.analyses.summary import Summary

        return Summary.model_validate_json(self.analysis(study, "summary", **query))

    def load_study(self, name: str) -> "Study":
        from earbench.study.study import Study

        return Study.from_json(self.request("GET", path_of("studies", name, "export")).content)

    def save_study(self, study: "Study", name: str | None = None) -> None:
        """Store a study, by default under its own name.

        If it was scored from files, they are sent, and the service scores them for itself.
        Otherwise, or if the files have changed since, its scores are stored as imported ones.
        """
        from earbench.study.exports import EXPORTS, as_csv
        from earbench.study.local_audio import local_pairs

        name, scores = name or study.name, study.scores
        if found := local_pairs(study):
            pairs, options = found
            measures = [column.measure for column in scores.values() if not column.is_imported]
            batch = self.wait(self.submit(name, pairs, measures=measures, options=options))
            if unscored := batch.total - batch.done:
                warn(f"The service failed on {unscored:,} items (batch {batch.id}).", stacklevel=2)
            scores = {key: column for key, column in scores.items() if column.is_imported}
        elif study.pairs.files:
            warn("Not all of its audio is still in files, so none is sent.", stacklevel=2)
        # The service works out again the ratings that follow from votes.
        rest = replace(study, scores=scores, ratings=study.ratings.take(~study.ratings.from_votes))
        with TemporaryDirectory(prefix="earbench-") as folder:
            for rows in ("scores", "ratings", "votes"):
                if (export := EXPORTS[rows](rest))["item"]:
                    table = Path(folder, f"{rows}.csv")
                    table.write_bytes(as_csv(export))
                    self.import_table(name, table)
