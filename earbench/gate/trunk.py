"""Which branch of a series is its trunk: the one whose studies can become baselines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_USUAL = ("main", "master")
# As GitHub names them, and as docs/ci.md does for GitLab.
_PULL_REQUEST = re.compile(r"\d+/merge|mr-\d+")


class TrunkChoice(NamedTuple):
    branch: str | None

    is_final: bool
    """It is then stored, so that no later study can change it."""


def choose_trunk(series: str, branches: Sequence[str | None]) -> TrunkChoice:
    """From the branches of a series' studies, oldest first.

    The first study's branch stands in. It stays once it has a second study, unless one that is
    named like a trunk comes before that, or the series is named after `main` or `master`.
    """
    ending = series.rpartition("/")[2]
    candidates = [each for each in branches if not _PULL_REQUEST.fullmatch(each or "")]
    for position, branch in enumerate(candidates):
        is_established = position > 0 and branch == candidates[0] and ending not in _USUAL
        if branch and (is_established or is_named_like_a_trunk(series, branch)):
            return TrunkChoice(branch, True)
    return TrunkChoice(candidates[0] if candidates else None, False)


def is_named_like_a_trunk(series: str, branch: str) -> bool:
    return branch in _USUAL or series.endswith(f"/{branch}")
