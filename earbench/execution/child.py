"""The child's side: runs the functions that arrive on standard input, one at a time."""

import importlib
import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, Literal

from earbench.execution.groups import end_group, lead_group
from earbench.execution.memory import allowed_bytes
from earbench.garbage import pause_collection

Reply = tuple[Literal["progress", "result", "error"], Any]


def serve() -> None:
    lead_group(int(sys.argv[1]))
    requests, replies = _take_pipes()
    pause_collection()
    # If memory runs out all the same, Linux kills a child and not the server.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")

    def reply(kind: str, payload: object) -> None:
        replies.write(pickle.dumps((kind, payload)))
        replies.flush()

    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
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


def load_measures() -> None:
    """Most of what a child's first pair would wait for."""
    importlib.import_module("earbench.execution.child_scoring")
    importlib.import_module("earbench.scoring.api")
    importlib.import_module("earbench.scoring.catalogue").catalogue()


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move both pipes off the standard streams, which C libraries use.

    They print to the output. On Windows some also look at the input as they load, NumPy's among
    them, and hang while another thread is reading it.
    """
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return requests, replies


def _listen(requests: IO[bytes], calls: SimpleQueue[bytes]) -> None:
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        # The pipe closes when the parent dies, however it dies.
        end_group(os.getpid())
