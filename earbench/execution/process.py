"""The parent's side of one child process."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar, cast

from earbench.errors import UnavailableError
from earbench.execution.child import Reply, end_with_descendants

T = TypeVar("T")

# Not multiprocessing, whose children would import and run the caller's own script again.
_COMMAND = [sys.executable, "-P", "-c", "from earbench.execution.child import serve; serve()"]
# There is a child for each core, so threads inside one would only compete.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)
# glibc would hand each pair's arrays back to the kernel, and fault them in again for the next.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}


class ChildLostError(UnavailableError):
    """The child crashed, or was killed for taking too long."""


class ChildProcess:
    def __init__(self, timeout_s: float, niceness: int) -> None:
        self.timeout_s = timeout_s
        self.allowed_bytes = 0
        self._process = subprocess.Popen(
            [*_COMMAND, str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_KEEP_MEMORY | os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # A group, to be killed whole. In a session of its own, Linux would ignore its `nice`.
            process_group=0,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._on_progress: Callable[[Any], None] | None = None
        self._heard_at = 0.0
        self._answers: SimpleQueue[Reply | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self,
        function: Callable[..., T],
        *arguments: object,
        on_progress: Callable[[Any], None] | None = None,
    ) -> T:
        """Run a module-level function in the child. With `on_progress`, it is given an `emit`.

        The child is killed if `timeout_s` passes with neither progress nor the result.
        """
        self._on_progress, self._heard_at = on_progress, time.monotonic()
        # A dead child is noticed below, when its replies end.
        with suppress(BrokenPipeError):
            call = pickle.dumps((function, arguments, on_progress is not None, self.allowed_bytes))
            self._requests.write(pickle.dumps(call))
            self._requests.flush()
        kind, payload = self._answer()
        if kind == "error":
            raise payload
        return cast(T, payload)

    def kill(self) -> None:
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                end_with_descendants(self._process.pid)
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(BrokenPipeError):
            self._requests.close()

    def _answer(self) -> Reply:
        while (time_left := self._heard_at + self.timeout_s - time.monotonic()) > 0:
            with suppress(Empty):
                if answer := self._answers.get(timeout=time_left):
                    return answer
                self.kill()
                status = self._process.returncode
                cause = f"signal {-status}" if status < 0 else f"exit status {status}"
                raise ChildLostError(f"The child process died ({cause}).", code="crashed")
        self.kill()
        # Its last reports of progress arrive before its end does.
        while self._answers.get():
            pass
        message = f"The child process gave no answer in {self.timeout_s:.0f} s."
        raise ChildLostError(message, code="timeout")

    def _listen(self) -> None:
        try:
            with (
                cast(IO[bytes], self._process.stdout) as replies,
                suppress(EOFError, pickle.UnpicklingError),
            ):
                while True:
                    kind, payload = pickle.load(replies)
                    # Handled here, so that the caller's thread is not woken each time.
                    if kind == "progress" and self._on_progress:
                        self._heard_at = time.monotonic()
                        self._on_progress(payload)
                    else:
                        self._answers.put((kind, payload))
        finally:
            self._answers.put(None)
