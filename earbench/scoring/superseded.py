"""Which scores of release 0.1.0 this release would not give, told from what was stored with them.

Their versions get a suffix, at an upgrade and at a restore, so that they are never pooled or
compared with new ones. New scores get none for what a file holds: a gate must be able to compare a
clean baseline with a build that has lost a channel or gained a drift.
"""

from collections.abc import Mapping, Sequence
from typing import Any

_MIXED = "+channel=mix"
_OLD_TIMING = "+timing=0.1.0"

_LONGEST_DELAY_S = 2.5
_ANOTHER_PLAY = 0.9
_LARGEST_DRIFT_MS_A_SECOND = 2.0


def superseded_suffix(diagnostics: Mapping[str, Any] | None, warnings: Sequence[str] | None) -> str:
    """Empty for an ordinary pair, and for any that a later release scored."""
    if not diagnostics or diagnostics.get("degraded_channels") is not None:
        return ""
    was_mixed = any("were mixed to mono" in warning for warning in warnings or ())
    return _MIXED * was_mixed + _OLD_TIMING * _has_other_timing(diagnostics)


def _has_other_timing(found: Mapping[str, Any]) -> bool:
    """Whether it had room for ringing or another play, or its delay stepped as a drift does."""
    if found["silent"] or found["delay_method"] == "off":
        return False
    seconds = found["reference_seconds"]
    surplus, lead = found["degraded_seconds"] - seconds, found["delay_ms"] / 1000
    tail = surplus - lead
    if max(lead, tail) > _LONGEST_DELAY_S or tail > _ANOTHER_PLAY * seconds:
        return True
    jumps = [change["jump_ms"] for change in found["delay_changes"]]
    one_way = len({jump > 0 for jump in jumps}) == 1
    return one_way and abs(sum(jumps)) < _LARGEST_DRIFT_MS_A_SECOND * seconds
