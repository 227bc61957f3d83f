from .grid import TableLimits as TableLimits
from .manifest import read_manifest as read_manifest
from .reader import Table as Table
from .reader import TableItem as TableItem
from .reader import TableOptions as TableOptions
from .reader import read_cells as read_cells
from .reader import read_table as read_table
