"""The tables that `result_parser.py` of Microsoft's P.808 toolkit writes."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import filterfalse
from pathlib import PurePosixPath
from posixpath import commonpath, dirname

import numpy as np

from earbench.audio.folders import AUDIO_SUFFIXES
from earbench.errors import InputError
from earbench.stats.labels import Labels
from earbench.stats.scales import Scale
from earbench.tables.columns import Columns

QUESTION_SCALES = {"mos": Scale.ACR, "cmos": Scale.CCR, "dmos": Scale.DCR}
QUESTION_SCALES |= {f"mos_{scale}": scale for scale in (Scale.SIG, Scale.BAK, Scale.OVRL)}
_QUESTION = re.compile(r"[cd]?mos|mos_[a-z]+")
# Before there was a `question_type`, only the file's name told P.835's questions apart.
_QUESTION_IN_FILE_NAME = re.compile(r"votes_per_worker_+(sig|bak|ovrl)\b", re.IGNORECASE)


def standardise(columns: Columns, stated: Scale | None) -> Columns:
    """Name the clips, and put each vote on the scale of its question."""
    content = {name: columns.text(name) for name in columns.named}
    # The toolkit's page has already turned the sign where the degraded clip came first.
    content.pop("order", None)
    if columns.has_usual_names and "item" in content:
        clips = content["item"]
        addresses = content.get("file_url", content.get("file", clips))
        is_from_address = all(map(str.endswith, addresses.tolist(), clips.tolist()))
        content["item"] = _name_clips(_without_query(addresses)) if is_from_address else clips
    for name in content.keys() & {"file", "file_url", "reference_url", "processed_url"}:
        content[name] = _without_query(content[name])

    rows, notes = np.arange(len(columns.grid.row_numbers)), columns.notes
    if "question_type" in content and "scale" not in content:
        asked = content.pop("question_type").rename(str.lower)
        for name in filterfalse(_QUESTION.fullmatch, asked.names):
            cause = f"question_type {name!r} is not one such as MOS, CMOS or MOS_SIG"
            raise columns.grid.error(asked.equals(name).argmax(), cause)
        # The user's scale counts for a single question that has none, or that is just MOS.
        if not stated or len(asked.names) > 1 or QUESTION_SCALES.get(asked[0]) not in (None, "acr"):
            rows = np.flatnonzero(asked.isin(QUESTION_SCALES))
            notes = notes + _leave_out(
                columns, set(asked.names) - QUESTION_SCALES.keys(), len(rows)
            )
            content["scale"] = asked.rename(lambda name: QUESTION_SCALES.get(name, ""))
    elif "listener" in content:
        if stated is None and (question := _QUESTION_IN_FILE_NAME.search(columns.grid.name)):
            content.setdefault("scale", Labels.repeat(question[1], len(rows)))
    elif stated is None:
        others = {name for name in content if name.startswith("mos_")} - QUESTION_SCALES.keys()
        notes = notes + _leave_out(columns, others, len(content.keys() & QUESTION_SCALES.keys()))
    content = {name: column.take(rows) for name, column in content.items()}
    return replace(columns, notes=notes).with_content(content, rows)


def _leave_out(columns: Columns, questions: Collection[str], remaining: int) -> list[str]:
    """P.804 and the echo test ask questions for which earbench has no scale."""
    named = ", ".join(sorted(questions)).upper()
    if questions and not remaining:
        raise InputError(
            f"{columns.grid.name} rates {named}, for which there is no scale. "
            "To store one question on another's scale, state that scale"
        )
    return [f"There is no scale for {named}, so these give no ratings."] if questions else []


def _without_query(addresses: Labels) -> Labels:
    """An address may end in a token that grants access to the clip."""

    def bare(url: str) -> str:
        path = url.partition("?")[0]
        return path if PurePosixPath(path).suffix.lower() in AUDIO_SUFFIXES else url

    return addresses.rename(bare)


def _name_clips(addresses: Labels) -> Labels:
    """By their file names or, where two share one, by their paths below the common folder."""
    names = addresses.rename(lambda url: url.rpartition("/")[2])
    if len(names.names) == len(addresses.names):
        return names
    paths = addresses.rename(lambda url: url.rpartition("://")[2].lstrip("/"))
    folder = commonpath([dirname(path) for path in paths.names])
    return paths.rename(lambda path: path.removeprefix(folder).lstrip("/"))
