"""The child's side: runs the functions that arrive on standard input, one at a time."""

import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

from earbench.execution.memory import allowed_bytes

Reply = tuple[Literal["progress", "result", "error"], Any]


def serve() -> None:
    # C libraries print, so replies get a descriptor of their own.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    # If memory runs out all the same, Linux kills a child and not the server.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")

    def reply(kind: str, payload: object) -> None:
        replies.write(pickle.dumps((kind, payload)))
        replies.flush()

    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    while True:
        function, arguments, emits, allowed = pickle.loads(calls.get())
        allowed_bytes.set(allowed)
        if emits:
            function = partial(function, emit=partial(reply, "progress"))
        try:
            reply("result", function(*arguments))
        except Exception as error:  # noqa: BLE001 (the parent raises it)
            # A traceback cannot be pickled.
            error.add_note("".join(traceback.format_tb(error.__traceback__)))
            reply("error", error)


def _listen(calls: SimpleQueue[bytes]) -> None:
    # Not sys.stdin itself, whose lock a daemon thread must not hold at exit.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        # The pipe closes when the parent dies, however it dies.
        end_with_descendants(os.getpid())


def end_with_descendants(pid: int) -> None:
    """Kill a child, and any outside program that it is running."""
    if hasattr(os, "killpg"):
        os.killpg(pid, signal.SIGKILL)
    else:
        os.kill(pid, signal.SIGTERM)
