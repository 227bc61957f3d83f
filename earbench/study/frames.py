"""A study to and from pandas."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from earbench.errors import InputError
from earbench.stats.options import Selection
from earbench.study.exports import EXPORTS
from earbench.study.study import Study
from earbench.study.view import View
from earbench.tables import Table, TableOptions, read_cells, read_table
from earbench.tables.columns import DIAGNOSTIC

# Where a frame remembers the headers of its scores and diagnostics, which it shows without prefix.
_HEADERS = "earbench_headers"


def frame_of(study: Study, rows: str) -> pd.DataFrame:
    if rows not in EXPORTS:
        raise InputError(f"A frame's rows are {', '.join(EXPORTS)}; not {rows!r}.")
    export = EXPORTS[rows](study)
    columns: dict[str, Any] = {}
    # Scores get their plain names before a tag of the same name can.
    names = {
        h: h.partition(":")[2].rstrip("↑↓") for h in export if h.startswith(("score:", DIAGNOSTIC))
    }
    taken = set(names.values())
    for header, cells in export.items():
        name = names.setdefault(header, f"tag_{header}" if header in taken else header)
        is_score = header.startswith("score:")
        columns[name] = (
            np.array(cells, np.float64) if is_score else [c if c != "" else None for c in cells]
        )
    view = View(study, Selection())
    if rows == "scores" and view.scale:
        ratings = view.ratings
        columns |= {"scale": view.scale.value, "mos": ratings.mos, "std": ratings.std}
        columns |= {"votes": ratings.votes, "ci95": ratings.ci95}
    frame = pd.DataFrame(columns)
    frame.attrs[_HEADERS] = {name: header for header, name in names.items() if ":" in header}
    return frame


def table_of(source: pd.DataFrame | str | os.PathLike[str], options: TableOptions) -> Table:
    if not isinstance(source, pd.DataFrame):
        return read_table(Path(source).read_bytes(), Path(source).name, options)
    known = source.attrs.get(_HEADERS, {})
    frame = source.reset_index([name for name in source.index.names if name is not None])
    headers = [known.get(header, header) for header in frame.columns]
    columns = [column.to_numpy(object, na_value=np.nan) for _, column in frame.items()]
    return read_cells(headers, columns, "The frame", options, row_names=frame.index)
