"""A study to and from pandas."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from earbench.errors import InputError
from earbench.stats.options import Selection
from earbench.stats.scales import Scale
from earbench.study.exports import EXPORTS
from earbench.study.study import Study
from earbench.study.view import View
from earbench.tables import Table, TableOptions, read_cells, read_table
from earbench.tables.columns import DIAGNOSTIC, ROLES

# Where a frame remembers the headers of its scores and diagnostics, which it shows without prefix.
_HEADERS = "earbench_headers"


def frame_of(study: Study, rows: str) -> pd.DataFrame:
    if rows not in EXPORTS:
        raise InputError(f"A frame's rows are {', '.join(EXPORTS)}; not {rows!r}.")
    export = EXPORTS[rows](study)
    view, rated = View(study, Selection()), {}
    if rows == "scores" and view.scale:
        rated = {"scale": view.scale.value} | {
            name: getattr(view.ratings, name) for name in ("mos", "std", "votes", "ci95")
        }
    # A plain name goes to a role such as `mos`, else a score, else a diagnostic, else a tag.
    headers: dict[str, str] = {}
    for header in export:
        plain = header.partition(":")[2].rstrip("↑↓")
        if header.startswith(("score:", DIAGNOSTIC)) and plain not in {*ROLES, *rated}:
            headers.setdefault(plain, header)
    names = {name: f"tag_{name}" for name in headers} | {h: name for name, h in headers.items()}
    columns = {
        names.get(header, header): np.array(cells, np.float64)
        if header.startswith("score:")
        else [None if cell == "" else cell for cell in cells]
        for header, cells in export.items()
    }
    frame = pd.DataFrame(columns | rated)
    frame.attrs[_HEADERS] = headers
    return frame


def table_for(
    study: Study, source: pd.DataFrame | str | os.PathLike[str], options: TableOptions
) -> Table:
    """As in an import, ratings that name no scale are on one that the study has, if they fit."""
    scales = list(map(Scale, study.ratings.scale.names))
    if not isinstance(source, pd.DataFrame):
        file = Path(source)
        return read_table(file.read_bytes(), file.name, options, preferred_scales=scales)
    known = source.attrs.get(_HEADERS, {})
    frame = source.reset_index([name for name in source.index.names if name is not None])
    headers = [known.get(header, header) for header in frame.columns]
    columns = [column.to_numpy(object, na_value=np.nan) for _, column in frame.items()]
    return read_cells(
        headers, columns, "The frame", options, row_names=frame.index, preferred_scales=scales
    )
