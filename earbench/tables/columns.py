"""What each column of a table means: earbench's names, other tools' names, the user's mapping."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Literal

from earbench.errors import InputError
from earbench.files import composed
from earbench.stats.labels import Floats, Indices, Labels
from earbench.stats.scales import Scale
from earbench.tables.cells import Cells
from earbench.tables.grid import Grid, parse_number
from earbench.tables.usual_headers import CLIP, NUMBERED_CONDITION, UsualHeaders, count_usual

Layout = Literal["long", "wide", "p808", "webmushra"]

# A P.835 table has each of these once for each question, as in mos_sig.
QUESTIONS = {"": None, "_sig": Scale.SIG, "_bak": Scale.BAK, "_ovrl": Scale.OVRL}
ROLES = {"item", "condition", "reference", "degraded", "transcript", "listener", "panel"} | {
    stem + question for stem in ("mos", "std", "votes", "ci95", "vote") for question in QUESTIONS
}
ROLES |= {"cmos", "dmos"}
IGNORE = "ignore"
# An export has these columns. They come from audio, and so are not imported.
DIAGNOSTIC = "diagnostic:"
# What spreadsheets have below or beside their votes.
SUMMARIES = {"mean", "average", "avg", "total", "sum", "sd", "stdev"}

WEBMUSHRA = {
    "listener": "session_uuid",
    "condition": "rating_stimulus",
    "vote": "rating_score",
    "trial": "trial_id",
}
NUMBERED_VOTE = re.compile(r"vote_?\d+")
NUMBERED_LISTENER = re.compile(r"(listener|subject|participant|rater|[lsp])_?\d+")


def normalise(header: str) -> str:
    """` MOS Sig ` and `mos_sig` are one column, as are `Score: PESQ_WB` and `score:pesq_wb`."""
    plain = re.sub(r"\(?[↑↓]\)?", "", header.lower())
    return ":".join("_".join(part.split()) for part in plain.split(":"))


def measure_in(header: str) -> str:
    """The measure in a normalised header such as `score:stoi`, or an export's `stoi@imported`."""
    return header.removeprefix("score:").removesuffix("@imported")


def count_known(row: Collection[str], mapping: Mapping[str, str]) -> int:
    """How many of a row's cells are names of columns, which marks the header."""
    names = set(map(normalise, row))
    own = names & {*ROLES, *mapping, *WEBMUSHRA.values()}
    own |= {name for name in names if name.startswith("score:")}
    return len(own) + count_usual(names - own)


@dataclass(frozen=True)
class Columns:
    """`named` finds a column by its role or tag name; `wide` lists the columns of votes."""

    grid: Grid
    layout: Layout
    named: dict[str, int]
    wide: list[int]
    has_usual_names: bool
    """Whether another tool's column names the rows, in place of `item` or `degraded`."""

    notes: list[str]

    def __contains__(self, name: str) -> bool:
        return name in self.named

    def text(self, name: str) -> Labels:
        if name in self.named:
            return self.grid.text(self.named[name])
        return Labels.repeat("", len(self.grid.row_numbers))

    def numbers(self, name: str) -> Floats:
        return self.grid.numbers(self.named[name])

    def with_content(self, content: Mapping[str, Labels], rows: Indices) -> "Columns":
        """Other columns in place of these. `rows` says from which row each of theirs comes."""
        grid = replace(
            self.grid,
            headers=list(content),
            columns=list(content.values()),
            row_numbers=self.grid.row_numbers[rows],
        )
        return replace(self, grid=grid, named={name: i for i, name in enumerate(content)}, wide=[])


def assign_columns(
    grid: Grid, mapping: Mapping[str, str], wide: str | None, measures: Collection[str]
) -> Columns:
    """`mapping` takes a normalised header to a role, a tag name or "ignore". `measures` are
    headers that hold scores."""
    headers = [normalise(header) for header in grid.headers]
    if missing := [header for header in mapping if header not in headers]:
        raise InputError(
            f"{grid.name} has no column {missing[0]!r} to map; it has {', '.join(grid.headers)}"
        )
    named: dict[str, int] = {}
    for index, header in enumerate(headers):
        name = mapping.get(header, header)
        if name in named:
            raise InputError(f"{grid.name} has two columns for {name!r}: rename or ignore one")
        if name not in ("", IGNORE) and not name.startswith(DIAGNOSTIC):
            named[name] = index

    if {"workerid", "answer.q1_url"} <= named.keys():
        raise InputError(
            f"{grid.name} holds the P.808 toolkit's raw answers. Screen them with its "
            "result_parser.py, and import the file of votes that it writes"
        )
    has_usual_names = not named.keys() & {"item", "degraded"}
    layout = _layout(named, headers)
    if layout == "webmushra":
        for role, header in WEBMUSHRA.items():
            if header in named:
                named.setdefault(role, named.pop(header))
        # The rest is the questionnaire and free comments, which may identify a person.
        wanted = {*WEBMUSHRA, *mapping.values()}
        named = {name: index for name, index in named.items() if name in wanted}

    usual = UsualHeaders(grid, named, fixed={*ROLES, *mapping.values()})
    if layout == "p808":
        usual.adopt("item", CLIP)
        usual.adopt("condition", NUMBERED_CONDITION)
        usual.adopt("votes", ["n"])
        for question in QUESTIONS:
            usual.adopt(f"ci95{question}", [f"95%ci{question}"])
    usual.adopt_opinions()
    usual.adopt_names(is_wide=bool(_wide_columns(grid, named, wide)))

    vote_columns = _wide_columns(grid, named, wide)
    if wide and not vote_columns:
        raise InputError(f"{grid.name} has no column of votes that matches {wide!r}")
    if vote_columns and layout == "long":
        layout = "wide"
    indices = [named.pop(name) for name in vote_columns]
    usual.adopt_measures(measures)
    renamed = _rename_unlike_scores(named)
    # A path must stay as the disk has it.
    for name in named.keys() - {"reference", "degraded"}:
        column = grid.columns[index := named[name]]
        if not (isinstance(column, Cells) and column.is_ascii):
            grid.columns[index] = grid.text(index).rename(composed)
    notes = [*grid.notes, *usual.notes, *renamed]
    return Columns(grid, layout, named, indices, has_usual_names, notes)


def _rename_unlike_scores(named: dict[str, int]) -> list[str]:
    """An export may have several columns of a measure, or a predictor's. Returns notes on them."""
    notes = []
    for name in [name for name in named if name.startswith("score:")]:
        measure = measure_in(name)
        is_second = name.endswith("@imported") and f"score:{measure}" in named
        if is_second or "@" in measure or measure.startswith("predictor:"):
            own = "score:" + re.sub(r"\W+", "_", name.removeprefix("score:"))[:100]
            if own not in named:
                named[own] = named.pop(name)
                notes.append(
                    f"{name} would mix with other scores, so it is stored as {measure_in(own)}."
                )
    return notes


def _layout(named: Collection[str], headers: Collection[str]) -> Layout:
    if {"trial_id", "rating_stimulus", "rating_score"} <= set(headers):
        return "webmushra"
    marks_of_p808 = (
        *({"n", name} for name in ("file_url", "short_file_name", "condition_name")),
        *({"vote", name} for name in ("hitid", "short_file_name", "canonical_b_minus_a")),
        {"vote", "question_type", "workerid"},
    )
    return "p808" if any(marks <= set(named) for marks in marks_of_p808) else "long"


def _wide_columns(grid: Grid, named: Mapping[str, int], pattern: str | None) -> list[str]:
    free = [name for name in named if name not in ROLES and not name.startswith("score:")]
    if pattern:
        # A `reference` of numbers is MUSHRA's hidden reference, not a file.
        if "reference" in named and None not in map(parse_number, grid.values(named["reference"])):
            free.append("reference")
        free = [name for name in free if name not in SUMMARIES]
        parts = [normalise(part) for part in pattern.split(",")]
        return [name for name in free if any(fnmatchcase(name, part) for part in parts)]
    if numbered := [name for name in free if NUMBERED_VOTE.fullmatch(name)]:
        return numbered
    if named.keys() & {"mos", "vote", "reference", "listener"}:
        return []
    listeners = [name for name in free if NUMBERED_LISTENER.fullmatch(name)]
    return listeners if len(listeners) > 1 else []
