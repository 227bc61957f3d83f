"""Runs the application as a server, or its job queue as a worker."""

import gc
import ipaddress
import logging
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import cast

import anyio.to_thread
import uvicorn
from fastapi import APIRouter
from starlette.types import ASGIApp
from uvicorn.server import HANDLED_SIGNALS

from earbench.app.connections import Connection, allow_more_connections, close_excess, close_stalled
from earbench.app.event_loop import LOOP
from earbench.app.logs import log_as_json
from earbench.app.main import create_app
from earbench.app.middleware.access import is_loopback
from earbench.app.routes import listener as listener_routes
from earbench.db.audio import is_the_store_of
from earbench.db.tokens import adopt_admin_token, any_token_exists
from earbench.errors import InputError, UnavailableError
from earbench.scratch import remove_abandoned
from earbench.service.context import Service
from earbench.settings import Settings

_THREADS_FOR_READS = 64
_BACKLOG = 2048

logger = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, settings: Settings, most_connections: int) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                http=Connection,
                loop=LOOP,
                # asyncio accepts this many at a go, and out of descriptors logs each failure.
                backlog=1,
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=settings.drain_s,
            )
        )
        self._threads = settings.processes + settings.max_waiting_posts + _THREADS_FOR_READS
        self._most_connections = most_connections
        self._client_timeout_s = settings.client_timeout_s

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # Each post that waits for a scoring process holds a thread, and reads need some too.
        anyio.to_thread.current_default_thread_limiter().total_tokens = self._threads
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(_BACKLOG)

    async def on_tick(self, counter: int) -> bool:
        """uvicorn calls this ten times a second."""
        connections = cast(list[Connection], list(self.server_state.connections))
        if counter % 10 == 0:
            close_stalled(connections, self._client_timeout_s)
        close_excess(connections, self._most_connections)
        return await super().on_tick(counter)


def serve(
    settings: Settings,
    host: str,
    port: int,
    *,
    on_listening: Callable[[str], None],
    routers: Iterable[APIRouter] | None = None,
) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the requests and pairs in hand."""
    with _running(settings, is_worker=routers is not None) as service:
        with service.database.reading() as session:
            if not is_loopback(host) and not any_token_exists(session):
                raise InputError(
                    f"Anyone could reach {host}, and no token exists. First run `earbench token "
                    "create NAME --role admin`, or set EARBENCH_ADMIN_TOKEN to a long secret."
                )
        server = _Server(create_app(service, routers=routers), settings, allow_more_connections())
        with _listen(host, port) as listener:
            service.jobs.start()
            _tune_interpreter()
            on_listening(_url(listener))
            server.run([listener])


def serve_listeners(
    settings: Settings, host: str, port: int, *, on_listening: Callable[[str], None]
) -> None:
    """Serve only what a listening test's link opens, which is safe on a network with no token."""
    with _running(settings, is_worker=False) as service, _listen(host, port) as listening:
        logging.getLogger("earbench").setLevel(logging.WARNING)
        app = create_app(service, routers=[listener_routes.router])
        server = _Server(app, settings, allow_more_connections())
        address, port = listening.getsockname()[:2]
        is_everywhere = ipaddress.ip_address(address).is_unspecified
        on_listening(f"http://{socket.gethostname()}:{port}" if is_everywhere else _url(listening))
        server.run([listening])


def work(settings: Settings) -> None:
    """Take batch jobs, and listen on no port."""
    with _running(settings, is_worker=True) as service:
        service.jobs.start()
        logger.info("Taking jobs, with %d scoring processes.", settings.processes)
        # On Windows, Ctrl-C interrupts a sleep but not a wait for a lock, and Ctrl-Break neither.
        while True:
            time.sleep(1)


@contextmanager
def _running(settings: Settings, *, is_worker: bool) -> Iterator[Service]:
    log_as_json()
    # uvicorn raises the signal again once it has drained, which would skip `close`.
    for stop in HANDLED_SIGNALS:
        signal.signal(stop, lambda *_: sys.exit(0))
    remove_abandoned()
    with closing(Service(settings)) as service:
        _check_store(service, is_worker=is_worker)
        if settings.admin_token:
            with service.database.writing() as session:
                adopt_admin_token(session, settings.admin_token.get_secret_value())
        yield service


def _check_store(service: Service, *, is_worker: bool) -> None:
    """A worker with the wrong store would fail every job that it takes."""
    try:
        service.store.check()
    except UnavailableError as error:
        cause = str(error.__cause__).partition("\n")[0]
        raise UnavailableError(f"EARBENCH_STORAGE_URL cannot be read: {cause}") from error
    if not is_the_store_of(service.database, service.store):
        message = (
            "The audio store has none of the database's latest files. Check EARBENCH_STORAGE_URL."
        )
        if is_worker:
            raise UnavailableError(message)
        # If the audio really is lost, a server is needed to send it to again.
        logger.warning(message)


def _tune_interpreter() -> None:
    # A short request then waits 1 ms, not 5, each time that a long one holds the interpreter.
    sys.setswitchinterval(0.001)
    # Full collections stop every request, mostly to look through imported modules and live rows.
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise UnavailableError(f"Cannot listen on {host}:{port}: {error.strerror}") from error
    # Connections inherit this. asyncio sets it only on sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
