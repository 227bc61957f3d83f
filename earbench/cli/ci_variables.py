"""The commit and the branch that a CI job is building."""

import json
import os
from pathlib import Path
from typing import Any


def commit_in_ci() -> str | None:
    head = _pull_request().get("head", {})
    is_of_the_target = os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target"
    return (is_of_the_target and head.get("sha")) or _first_set("GITHUB_SHA", "CI_COMMIT_SHA")


def branch_in_ci() -> str | None:
    """A pull request goes by its number, so that it is never taken for the trunk.

    Its own branch may be a fork's `main`, and `pull_request_target` names the target's.
    """
    if number := os.environ.get("CI_MERGE_REQUEST_IID"):
        return f"mr-{number}"
    if os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target":
        return f"{_pull_request().get('number', 0)}/merge"
    return _first_set("GITHUB_REF_NAME", "CI_COMMIT_REF_NAME")


def _pull_request() -> dict[str, Any]:
    # A container may be given the variables without the file.
    event = Path(os.environ.get("GITHUB_EVENT_PATH", ""))
    return dict(json.loads(event.read_bytes()).get("pull_request", {})) if event.is_file() else {}


def _first_set(*names: str) -> str | None:
    return next(filter(None, map(os.environ.get, names)), None)
