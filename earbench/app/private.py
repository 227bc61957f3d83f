"""The application on the local store, for one program. It listens on no port."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from starlette.types import ASGIApp

from earbench.app.main import create_app
from earbench.errors import ConflictError
from earbench.scratch import remove_abandoned
from earbench.service.context import Service
from earbench.settings import Settings

Running = tuple[ASGIApp, asyncio.AbstractEventLoop]


@dataclass
class _Shared:
    settings: Settings
    running: Running
    resources: ExitStack
    users: int = 0


_shared: list[_Shared] = []
# Reentrant, since collecting an unclosed client's garbage can happen inside it.
_turn = threading.RLock()


@contextmanager
def private_app(settings: Settings) -> Iterator[Running]:
    """The application, and the loop to call it on. Clients that are open at once share them."""
    with _turn:
        if not _shared:
            resources = ExitStack()
            _shared.append(_Shared(settings, resources.enter_context(_start(settings)), resources))
        [shared] = _shared
        if shared.settings != settings:
            raise ConflictError("A client with other settings is open. Close it first.")
        shared.users += 1
    try:
        yield shared.running
    finally:
        with _turn:
            shared.users -= 1
            if not shared.users:
                _shared.pop().resources.close()


@contextmanager
def _start(settings: Settings) -> Iterator[Running]:
    remove_abandoned()
    with closing(Service(settings, is_private=True)) as service:
        app = create_app(service, is_private=True)
        loop, closed = asyncio.new_event_loop(), asyncio.Event()

        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(closed.wait())

        threading.Thread(target=run, daemon=True).start()
        try:
            yield app, loop
        finally:
            loop.call_soon_threadsafe(closed.set)
