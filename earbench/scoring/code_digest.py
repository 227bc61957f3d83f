"""Names the code that made a result, for the caches that outlive a process."""

import hashlib
from functools import cache
from pathlib import Path

import earbench
from earbench.scoring.catalogue import catalogue
from earbench.scoring.records import Options


@cache
def code_digest() -> str:
    """Changes with earbench's source, and with the measures that are declared and installed."""
    declared = [
        (m.name, m.identity(Options()), m.available, m.higher_is_better, m.gate_margins)
        for m in catalogue().values()
    ]
    digest = hashlib.sha256(repr(declared).encode())
    for file in sorted(Path(earbench.__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()
