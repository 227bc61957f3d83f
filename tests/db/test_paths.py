"""The store, in the folders and under the rules of each system."""

import hashlib
import io
import sys
from contextlib import closing
from pathlib import Path

import pytest

from earbench.db.database import Database
from earbench.db.store import AudioStore
from earbench.errors import UnavailableError
from earbench.settings import Settings


def test_a_home_may_have_the_signs_of_a_url_in_its_name(tmp_path):
    home = tmp_path / ("feature%2Fé #1" + ("" if sys.platform == "win32" else "?"))
    settings = Settings(home=home)
    with closing(Database(settings.database())) as database:
        database.check()
    assert (home / "earbench.db").exists()
    assert AudioStore(settings.storage()).folder == home / "audio"


def test_a_folder_is_found_again_from_its_url(monkeypatch):
    # No such place is looked at.
    monkeypatch.setattr("earbench.db.store.remove_abandoned", lambda _: None)
    on_windows = [r"\\server\share\night ly", r"D:\audio"]
    for folder in map(Path, on_windows if sys.platform == "win32" else ["/mnt/night ly"]):
        assert AudioStore(folder.as_uri()).folder == folder


def test_a_file_that_is_being_read_can_be_sent_again(tmp_path, monkeypatch):
    store, sha256 = AudioStore(tmp_path.as_uri()), hashlib.sha256(b"sound").hexdigest()
    store.put(sha256, io.BytesIO(b"sound"))
    path = store.local_path(sha256, tmp_path)

    def refuse_as_windows_does(*_):
        raise PermissionError

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refuse_as_windows_does)
    with path.open("rb"):
        store.put(sha256, io.BytesIO(b"sound"))
        path.write_bytes(b"damage")
        with pytest.raises(UnavailableError):
            store.put(sha256, io.BytesIO(b"sound"))
