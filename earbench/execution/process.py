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
from earbench.execution.child import Reply
from earbench.execution.groups import end_group, options_for_leader

T = TypeVar("T")

# Not multiprocessing, whose children would import and run the caller's own script again.
_COMMAND = [sys.executable, "-P", "-c", "from earbench.execution.child import serve; serve()"]
# There is a child for each core, so threads inside one would only compete.
_ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
    "VECLIB_MAXIMUM_THREADS": "1",
}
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
            **options_for_leader(niceness),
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
        call = pickle.dumps((function, arguments, on_progress is not None, self.allowed_bytes))
        # A dead child is noticed below, when its replies end. Windows calls it EINVAL, not EPIPE.
        with suppress(OSError):
            self._requests.write(pickle.dumps(call))
            self._requests.flush()
        kind, payload = self._answer()
        if kind == "error":
            raise payload
        return cast(T, payload)

    def kill(self) -> None:
        if self._process.returncode is None:
            end_group(self._process.pid)
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._requests.close()

    def _answer(self) -> Reply:
        while (time_left := self._heard_at + self.timeout_s - time.monotonic()) > 0:
            with suppress(Empty):
                if answer := self._answers.get(timeout=time_left):
                    return answer
                self.kill()
                cause = _cause_of_death(self._process.returncode)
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


def _cause_of_death(status: int) -> str:
    if status < 0:
        return f"signal {-status}"
    # Windows gives a fault's code, such as 0xc0000005, which is known by its hexadecimal form.
    return f"exit status {status:#x}" if status > 255 else f"exit status {status}"
