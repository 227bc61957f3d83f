"""Every cache of the service, under one rule: a key names all that decides its value.

That is a study's revision or a file's hash, the request, and, for what outlives a process, the
code. So nothing is ever invalidated, and any entry can be dropped. Read a revision before the data:
a write in between then only spoils the entry of a revision that is gone for good.
docs/architecture.md lists these caches and those in the database.
"""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from earbench.audio.arrays import Samples
from earbench.db.study_values import StoredStudy
from earbench.execution.excerpts import AlignedPair
from earbench.study.view import View
from earbench.tables.results import Tabular

T = TypeVar("T")
Memo = Callable[[Hashable, Callable[[], T]], T]


def _memo(kept: LRUCache[Hashable, Any]) -> Memo[Any]:
    """Callers that want the same key wait for the first."""
    remembering = cached(kept, key=lambda key, _: key, condition=Condition())
    return remembering(lambda _key, compute: compute())


answer: Memo[bytes] = _memo(LRUCache(64 * 2**20, getsizeof=len))
study: Memo[StoredStudy] = _memo(LRUCache(12))
view: Memo[View] = _memo(LRUCache(2))
result: Memo[Tabular] = _memo(LRUCache(2))
aligned_pair: Memo[AlignedPair] = _memo(LRUCache(4))
stimulus: Memo[Samples] = _memo(LRUCache(256 * 2**20, getsizeof=lambda signal: signal.nbytes))
