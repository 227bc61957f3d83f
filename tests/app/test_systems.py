"""What the server must not take from Windows."""

import asyncio
import importlib
import mimetypes
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import uvicorn

from earbench.app import static
from earbench.app.event_loop import LOOP


def test_scripts_are_javascript_whatever_the_registry_says():
    mimetypes.add_type("text/plain", ".js")
    importlib.reload(static)
    assert mimetypes.guess_type("main.js")[0] == "text/javascript"


def test_a_client_that_leaves_while_being_accepted_does_not_stop_the_server(monkeypatch):
    if sys.platform == "win32":
        accept = asyncio.IocpProactor.accept
        faults = [OSError(22, "The network name is no longer available", None, 64)]

        def accept_after_a_fault(proactor, listener):
            if faults:
                raise faults.pop()
            return accept(proactor, listener)

        monkeypatch.setattr(asyncio.IocpProactor, "accept", accept_after_a_fault)

    async def connect():
        accepted = asyncio.Event()
        listener = socket.create_server(("127.0.0.1", 0))
        address = listener.getsockname()

        def on_connection(_reader, writer):
            writer.close()
            accepted.set()

        async with await asyncio.start_server(on_connection, sock=listener):
            with socket.create_connection(address):
                return await asyncio.wait_for(accepted.wait(), 20)

    loop_factory = uvicorn.Config(None, loop=LOOP, log_config=None).get_loop_factory()

    def run():
        with asyncio.Runner(loop_factory=loop_factory) as runner:
            return runner.run(connect())

    # Playwright may have left a loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(run).result()
