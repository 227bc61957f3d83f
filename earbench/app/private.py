"""The application on the local store, for one program. It listens on no port."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from starlette.types import Receive, Scope, Send

from earbench.app.main import create_app
from earbench.errors import ConflictError
from earbench.scratch import remove_abandoned
from earbench.service.context import Service
from earbench.settings import Settings

StartRequest = Callable[[Scope, Receive, Send], Future[None]]
"""Calls the application in its own thread."""


@dataclass
class _Shared:
    settings: Settings
    start_request: StartRequest
    resources: ExitStack
    users: int = 0


_shared: list[_Shared] = []
# Reentrant, since collecting an unclosed client's garbage can happen inside it.
_turn = threading.RLock()


@contextmanager
def private_app(settings: Settings) -> Iterator[StartRequest]:
    """Clients that are open at once share one application."""
    with _turn:
        if not _shared:
            resources = ExitStack()
            _shared.append(_Shared(settings, resources.enter_context(_start(settings)), resources))
        [shared] = _shared
        if shared.settings != settings:
            raise ConflictError("A client with other settings is open. Close it first.")
        shared.users += 1
    try:
        yield shared.start_request
    finally:
        with _turn:
            shared.users -= 1
            if not shared.users:
                _shared.pop().resources.close()


@contextmanager
def _start(settings: Settings) -> Iterator[StartRequest]:
    remove_abandoned()
    owner = os.getpid()
    with ExitStack() as resources:
        service = resources.enter_context(closing(Service(settings, is_private=True)))
        app = create_app(service, is_private=True)
        loop = resources.enter_context(_loop_in_a_thread())

        def start_request(scope: Scope, receive: Receive, send: Send) -> Future[None]:
            # A fork lacks the loop's thread, and SQLite's locks would not protect it.
            if os.getpid() != owner:
                raise ConflictError(
                    "This process was forked while a client of the local store was open. Close "
                    'the client first, use the "spawn" start method, or run `earbench serve`.'
                )

            async def serve() -> None:
                await app(scope, receive, send)

            return asyncio.run_coroutine_threadsafe(serve(), loop)

        try:
            yield start_request
        finally:
            if os.getpid() != owner:
                # Closing them would end the parent's children.
                resources.pop_all()


@contextmanager
def _loop_in_a_thread() -> Iterator[asyncio.AbstractEventLoop]:
    # Windows' default loop would take over the main thread's wake-up on signals.
    loop, closed = asyncio.SelectorEventLoop(), asyncio.Event()

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(closed.wait())

    threading.Thread(target=run, daemon=True).start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(closed.set)
