"""Hands requests to the application in this process, with no server or socket between.

httpx's own ASGI transport is asynchronous and holds a whole answer, such as an archive, in memory.
"""

import asyncio
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any

import httpx2
from starlette.types import Message, Scope

from earbench.app.private import StartRequest


class InProcess(httpx2.BaseTransport):
    def __init__(self, start_request: StartRequest) -> None:
        self._start_request = start_request

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        messages = self._exchange(request)
        head = next(messages)
        return httpx2.Response(head["status"], headers=head["headers"], stream=_Body(messages))

    def _exchange(self, request: httpx2.Request) -> Generator[Message, None, None]:
        """What the application sends. Each of its calls waits until this thread has answered it."""
        calls: SimpleQueue[tuple[Message | None, Future[Any]] | None] = SimpleQueue()

        async def receive_or_send(message: Message | None = None) -> Any:
            answer: Future[Any] = Future()
            answer.set_running_or_notify_cancel()
            calls.put((message, answer))
            return await asyncio.wrap_future(answer)

        serving = self._start_request(_scope(request), receive_or_send, receive_or_send)
        serving.add_done_callback(lambda _: calls.put(None))
        body = _request_messages(request)
        try:
            while call := calls.get(timeout=request.extensions["timeout"]["read"]):
                message, answer = call
                if message:
                    yield message
                    answer.set_result(None)
                # After the body it is waiting for a disconnection, and gets no answer.
                elif part := next(body, None):
                    answer.set_result(part)
            if error := serving.exception():
                raise httpx2.ReadError(str(error)) from error
        except Empty:
            raise httpx2.ReadTimeout("timed out") from None
        finally:
            serving.cancel()


class _Body(httpx2.SyncByteStream):
    def __init__(self, messages: Generator[Message, None, None]) -> None:
        self._messages = messages

    def __iter__(self) -> Iterator[bytes]:
        return (bytes(message.get("body", b"")) for message in self._messages)

    def close(self) -> None:
        self._messages.close()


def _scope(request: httpx2.Request) -> Scope:
    return {
        "type": "http",
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "http_version": "1.1",
        "method": request.method,
        "scheme": request.url.scheme,
        "root_path": "",
        "path": request.url.path,
        "raw_path": request.url.raw_path.partition(b"?")[0],
        "query_string": request.url.query,
        "headers": [(name.lower(), value) for name, value in request.headers.raw],
    }


def _request_messages(request: httpx2.Request) -> Iterator[Message]:
    assert isinstance(request.stream, httpx2.SyncByteStream)
    for chunk in request.stream:
        yield {"type": "http.request", "body": chunk, "more_body": True}
    yield {"type": "http.request", "body": b"", "more_body": False}
