"""Makes a child and the programs that it runs, such as POLQA, end together.

On Linux and macOS they are a process group. On Windows they are a job object, which the system
ends when its only handle closes, and the child holds that handle.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    # Otherwise a crash waits for someone to close a dialog.
    _DIE_ON_UNHANDLED_EXCEPTION = 0x400
    _THIS_PROCESS = wintypes.HANDLE(-1)

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("most_processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("priorities", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def options_for_leader(niceness: int) -> dict[str, Any]:
        # In a group of its own, it does not get the Ctrl-C that is meant for its parent.
        priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if niceness else 0
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | priority}

    def lead_group(niceness: int) -> None:
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        if not (
            kernel.SetInformationJobObject(
                job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            and kernel.AssignProcessToJobObject(job, _THIS_PROCESS)
        ):
            raise ctypes.WinError(ctypes.get_last_error())

    def end_group(leader: int) -> None:
        # Access is denied to a process that has already ended.
        with suppress(PermissionError):
            os.kill(leader, signal.SIGTERM)

else:

    def options_for_leader(niceness: int) -> dict[str, Any]:
        """For `subprocess.Popen`."""
        # In a session of its own, Linux would ignore its `nice`.
        return {"process_group": 0}

    def lead_group(niceness: int) -> None:
        """The child calls this first."""
        os.nice(niceness)

    def end_group(leader: int) -> None:
        # macOS denies permission when all that is left of the group is a zombie.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
