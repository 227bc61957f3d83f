"""The typed HTTP client."""

from earbench.client.client import Client
from earbench.tables.pairs import LocalPair, match_folders

__all__ = ["Client", "LocalPair", "match_folders"]
