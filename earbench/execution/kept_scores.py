"""Scores in a folder, a file to a pair, so that `earbench gate` scores only what has changed.

It needs no database, which would take longer to open than a commit's few new files take to score.
"""

import hashlib
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError

from earbench.execution.pairs import PairInput, PairScores, is_reusable
from earbench.scoring.catalogue import catalogue, check_measures, measure_names
from earbench.scoring.code_digest import code_digest
from earbench.scoring.records import Options

_KEPT_S = 30 * 24 * 3600
_SCORES = TypeAdapter(PairScores)


class KeptScores:
    """A folder that cannot be read or written only costs time."""

    def __init__(self, folder: Path, measures: Sequence[str]) -> None:
        self._folder = folder
        names = measure_names(check_measures(measures))
        software = f"{code_digest()} {_installed_packages()}"

        def describe(options: Options) -> str:
            digests = [catalogue()[name].digest(options) for name in names]
            return f"{software} {list(measures)} {digests} {options.model_dump_json()}"

        self._how_scored = cache(describe)

    def recall(self, pair: PairInput) -> PairScores | None:
        file = self._file_of(pair)
        try:
            scores = _SCORES.validate_json(file.read_bytes())
        except (OSError, ValidationError):
            return None
        with suppress(OSError):
            file.touch()
        return scores

    def remember(self, pair: PairInput, scores: PairScores) -> None:
        if not all(map(is_reusable, scores.scores.values())):
            return
        with suppress(OSError):
            # Scores hold what people said.
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            unfinished = self._folder / f"{uuid4().hex}.part"
            unfinished.write_bytes(_SCORES.dump_json(scores))
            unfinished.replace(self._file_of(pair))

    def drop_unused(self) -> None:
        oldest = time.time() - _KEPT_S
        for file in self._folder.glob("*"):
            with suppress(OSError):
                if file.stat().st_mtime < oldest:
                    file.unlink()

    def _file_of(self, pair: PairInput) -> Path:
        key = f"{pair.reference} {pair.degraded} {self._how_scored(pair.options)}"
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def _installed_packages() -> list[str]:
    """Their names and releases. An upgraded library may score otherwise than the kept scores."""
    return sorted({each.name for folder in sys.path for each in Path(folder).glob("*.dist-info")})
