"""The service that a program with no server runs inside itself."""

import re
import subprocess
import sys
from contextlib import closing

import pytest
from pydantic import BaseModel

from earbench.app.routers import all_routers, routers_for
from earbench.client import Client
from earbench.errors import LimitError, NotFoundError
from earbench.settings import Settings


def routes():
    return [(router, route) for router in all_routers() for route in router.routes]


def test_each_request_finds_the_route_that_a_server_would_give_it():
    for router, route in routes():
        for method in route.methods:
            scope = {"type": "http", "method": method, "path": re.sub(r"{.*?}", "x", route.path)}
            assert any(found is router for found in routers_for(scope)), route.path


def test_no_parameter_is_built_on_first_use():
    """FastAPI would then print a warning."""
    for _, route in routes():
        for field in route.dependant.query_params + route.dependant.body_params:
            kind = field.field_info.annotation
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                assert not kind.model_config.get("defer_build"), kind


def test_a_small_command_loads_nothing_slow():
    Client().close()
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        "from earbench.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "study", "list"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    slow = {"uvicorn", "dbos", "alembic", "numpy"}
    assert not slow.intersection(done.stdout.decode().split())


def test_bodies_stream_both_ways_and_may_be_left_unread(noisy_pairs, tmp_path):
    large = tmp_path / "large.wav"
    large.write_bytes(bytes(4_000_000))
    with Client(settings=Settings(max_audio_bytes=1_000_000, run_batches=False)) as client:
        client.cancel(client.submit("a/b", noisy_pairs[:2]).id)
        with closing(client.request("GET", "/v1/studies/a%2Fb/archive", stream=True)) as archive:
            assert next(archive.iter_bytes())
        with pytest.raises(LimitError):
            client.upload([large])
        with pytest.raises(NotFoundError):
            client.request("GET", "/v1/nothing")
        client.download_archive("a/b", tmp_path / "study.tar")
        assert client.restore_archive("copy", tmp_path / "study.tar").items == 2


def test_a_server_scores_what_a_program_left(start_server, noisy_pairs):
    with Client(settings=Settings(run_batches=False)) as local:
        batch = local.submit("left", noisy_pairs[:2], measures=["seg_snr"])
    with Client(start_server().url) as client:
        assert client.wait(batch, timeout_s=120).done == 2


def test_a_fork_is_told_that_it_cannot_use_its_parents_service():
    """The thread that would answer it is not copied."""
    script = """
import os
from earbench.client import Client
from earbench.errors import ConflictError

with Client(timeout_s=2, retries=0) as inherited:
    if os.fork():
        os.wait()
        print(len(list(inherited.studies())))
    else:
        for client in (inherited, Client(timeout_s=2, retries=0)):
            try:
                list(client.studies())
            except ConflictError as error:
                print("spawn" in str(error))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "True", "0"], done.stderr
