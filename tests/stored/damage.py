"""Damages the stored copy of a file."""

import hashlib
from pathlib import Path

import obstore
from obstore.store import from_url

DAMAGES = {
    "cut short": lambda content: content[: len(content) // 2],
    "changed": lambda content: content[:-2000] + bytes(2000),
    "gone": lambda content: None,
}


def storage_of(variables):
    home = Path(variables["EARBENCH_HOME"])
    return from_url(variables.get("EARBENCH_STORAGE_URL") or (home / "audio").as_uri())


def damage(variables, file, how):
    """Returns the file's hash."""
    sha256 = hashlib.sha256(file.read_bytes()).hexdigest()
    key, content = f"{sha256[:2]}/{sha256}", DAMAGES[how](file.read_bytes())
    if content is None:
        obstore.delete(storage_of(variables), key)
    else:
        obstore.put(storage_of(variables), key, content)
    return sha256
