"""Work on a large study runs in a child process, and gives what it gives anywhere else."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil
import pytest

from earbench import Study
from earbench.client import Client
from earbench.errors import InputError
from tests.servers import eventually, fresh_store
from tests.study.helpers import systems


def test_a_child_imports_analyses_and_compares_it(start_server, backend, tmp_path):
    server = start_server(**fresh_store(backend, tmp_path))
    small, old, new = (
        Study.from_frame(systems(size, a=shift), name)
        for name, size, shift in (("small", 10, 0), ("old", 2500, 0), ("new", 2500, -0.5))
    )
    with Client(server.url, retries=0) as client:
        client.save_study(small)
        client.correlations("small")
        assert not psutil.Process(server.process.pid).children()

        for study in (old, new):
            client.save_study(study)
        assert client.correlations("old") == old.correlate()
        assert client.compare("new", "old").summary == new.compare(old).summary
        assert [item.name for item in client.items("old", where=["item=a/s7"])] == ["a/s7"]
        with pytest.raises(InputError, match="no scores named 'stoi'"):
            client.correlations("old", measures="stoi")

        [child] = psutil.Process(server.process.pid).children()
        child.kill()
    with Client(server.url) as client:
        assert client.summary("old") == old.summary()


def test_a_busy_server_gives_small_work_to_children_and_the_same_answers(start_server):
    server, study = start_server(), Study.from_frame(systems(50, a=0, b=1), "s")
    with Client(server.url, retries=0) as client, ThreadPoolExecutor(6) as threads:
        client.save_study(study)
        sizes = count()

        def new_page(_=None):
            """A size of its own keeps it out of the cache."""
            limit = {"limit": 100 + next(sizes) % 900}
            return client.request("GET", "/v1/studies/s/items", params=limit).content

        expected = new_page()

        def child_has_worked():
            assert all(page == expected for page in threads.map(new_page, range(12)))
            children = psutil.Process(server.process.pid).children()
            return any(".db" in file.path for each in children for file in each.open_files())

        eventually(child_has_worked)
        client.save_study(study, "again")
        assert client.correlations("again").measures == study.correlate().measures
