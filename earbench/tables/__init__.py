"""Tables as people save them: one reader for manifests and imports, and the writers of exports."""

from earbench.tables.grid import TableLimits
from earbench.tables.manifest import read_manifest
from earbench.tables.reader import Table, TableItem, TableOptions, read_cells, read_table

__all__ = [
    "Table",
    "TableItem",
    "TableLimits",
    "TableOptions",
    "read_cells",
    "read_manifest",
    "read_table",
]
