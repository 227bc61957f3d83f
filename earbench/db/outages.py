"""The errors after which the same request may work later."""

from sqlalchemy import exc as sql

# The database is down, full or locked, or the disk is.
OUTAGES = (sql.OperationalError, sql.InterfaceError, sql.TimeoutError, OSError)
