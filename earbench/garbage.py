"""Python's collector of reference cycles, in the processes that are earbench's own."""

import atexit
import gc
import threading
import time
from functools import cache

_START_UP_CPU_S = 3


@cache
def pause_collection() -> None:
    """Importing makes many objects and few cycles. Searching them took a quarter of a start-up."""
    gc.disable()
    threading.Thread(target=_resume_after_start_up, daemon=True).start()
    # The search at exit would free memory that the process is about to give up anyway.
    atexit.register(gc.freeze)


def _resume_after_start_up() -> None:
    while (left_s := _START_UP_CPU_S - time.process_time()) > 0:
        time.sleep(max(left_s, 0.5))
    gc.enable()
