"""Progress on standard error: a bar in a terminal or notebook, else a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_SECONDS_BETWEEN_LINES = 10

Update = Callable[[int, int], None]
"""Takes how much is done, and how much there is."""


@contextmanager
def progress(label: str) -> Iterator[Update]:
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield _plain_lines(label)
        return
    from tqdm import tqdm

    with tqdm(desc=label, leave=False, bar_format="{l_bar}{bar}| {remaining} left") as bar:

        def update(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield update


def _plain_lines(label: str) -> Update:
    started = last_line = time.monotonic()
    done_at_start: int | None = None

    def update(done: int, total: int) -> None:
        nonlocal last_line, done_at_start
        now = time.monotonic()
        if done_at_start is None:
            done_at_start = done
        if now - last_line < _SECONDS_BETWEEN_LINES:
            return
        last_line = now
        line = f"{label}: {done / total:.0%}"
        if done > done_at_start:
            left = (total - done) * (now - started) / (done - done_at_start)
            line += f", about {timedelta(seconds=round(left))} left"
        print(line, file=sys.stderr)

    return update
