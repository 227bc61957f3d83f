"""What the analyses share: their queries, and what each says about the data behind it."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from earbench.errors import LimitError
from earbench.scoring.catalogue import PANELS
from earbench.stats.options import Format, Level, MappingKind, Selection, Texts
from earbench.stats.scales import Scale
from earbench.stats.talker_effects import TalkerEffects
from earbench.study.analyses.basis import Basis, with_columns
from earbench.study.view import View
from earbench.tables.results import Tabular
from earbench.tables.writers import ResultTable, Row

MAX_MEASURES = 1_000


class AnalysisQuery(Selection):
    format: Format = Field(default="json", description="The document, or its tables.")

    @property
    def reads_votes(self) -> bool:
        """Whether single votes must be loaded, which is slow in a large test."""
        return self.changes_votes

    @property
    def reads_pairs(self) -> bool:
        return False


class VotesQuery(AnalysisQuery):
    @property
    def reads_votes(self) -> bool:
        return True


class MeasuresQuery(AnalysisQuery):
    measures: Texts = Field(default=[], description="Repeated, or with commas. Default: all.")


class LevelQuery(AnalysisQuery):
    level: Level = "item"


class MappedQuery(LevelQuery):
    mapping: MappingKind = "linear"


class Analysis(Tabular):
    study: str
    scale: Scale | None = Field(description="The scale that was taken; null with no ratings.")
    notes: list[str]
    basis: Basis

    def table(
        self, what: str, rows: list[Row], *notes: str, parts: Sequence[Sequence[str]] = ()
    ) -> ResultTable:
        """A table whose title and notes state the data and the method."""
        choices = [*([f"{self.scale.name} scale"] if self.scale else []), *self.basis.choices()]
        title = f"{self.study} ({'; '.join(choices)})" if choices else self.study
        all_notes = [*notes, *self.notes, *self.basis.sentences()]
        return ResultTable(f"{title}: {what}", rows, parts, all_notes)

    def plain_table(self) -> ResultTable:
        return with_columns(self.tables()[0], self.context())

    def context(self) -> Row:
        """What a CSV file, which has no title or notes, says in every row."""
        return {"study": self.study, "scale": self.scale} | self.basis.columns()


def mapping_words(mapping: MappingKind) -> str:
    return "no mapping" if mapping == "none" else f"{mapping} mapping"


def method_of_agreement(view: View, level: Level, mapping: MappingKind) -> str:
    method = f"ITU-T P.1401 by {level}, {mapping_words(mapping)}"
    if level == "condition":
        return method
    has_talkers = TalkerEffects.of(view.talkers, view.conditions) is not None
    talkers = f" and for {len(view.talkers.names):,} talkers or sentences" if has_talkers else ""
    return f"{method}, allowing for conditions{talkers}"


def heading(view: View, *notes: str, method: str = "") -> dict[str, Any]:
    """The fields of `Analysis`."""
    return {
        "study": view.study.name,
        "scale": view.scale,
        "notes": [*view.notes, *notes],
        "basis": Basis.of(view, method),
    }


def chosen_measures(view: View, names: Sequence[str], most: int = MAX_MEASURES) -> list[str]:
    """The names asked for, each of which may be a comma list or a panel, or else all."""
    asked = []
    for name in filter(None, map(str.strip, ",".join(names).split(","))):
        panel = () if name in view.study.scores else PANELS.get(name, ())
        asked += [each for each in panel if each in view.study.scores] or [name]
    for name in asked:
        view.study.score(name)
    chosen = list(dict.fromkeys(asked)) or list(view.study.scores)
    if len(chosen) > most:
        raise LimitError(
            f"This takes {most} measures, not {len(chosen):,}: choose with `measures`."
        )
    return chosen
