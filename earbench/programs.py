"""Running the user's own programs, such as a codec or POLQA, alike on every system."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def split_words(line: str) -> list[str]:
    """As a POSIX shell splits them, except that on Windows a backslash belongs to a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def run_program(words: Sequence[str], folder: Path, timeout_s: float) -> tuple[int, str]:
    """Run it in `folder`, with no shell. Returns its exit status and all that it printed.

    Raises `OSError` if it cannot start, and `subprocess.TimeoutExpired` once it has been killed.
    """
    # Not a pipe, which stays open for as long as anything that the program started.
    with tempfile.TemporaryFile() as printed:
        with subprocess.Popen(
            [_find(words[0], folder), *words[1:]],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=subprocess.STDOUT,
        ) as process:
            _wait(process, timeout_s)
        printed.seek(0)
        return process.returncode, printed.read().decode(errors="replace")


def _find(program: str, folder: Path) -> str:
    """Windows would look in our own working directory, and only for an .exe."""
    if sys.platform != "win32":
        return program
    beside = folder.absolute() / program
    endings = ["", *os.environ.get("PATHEXT", ".EXE").split(os.pathsep)]
    files = (Path(f"{beside}{ending}") for ending in endings)
    found = next((file for file in files if file.suffix and file.is_file()), None)
    return str(found or shutil.which(program) or beside)


def _wait(process: subprocess.Popen[bytes], timeout_s: float) -> None:
    """`Popen.wait` with a time-out would poll, and add up to 50 ms to each run."""
    is_late = threading.Event()

    def stop() -> None:
        is_late.set()
        _kill_with_descendants(process.pid)

    timer = threading.Timer(timeout_s, stop)
    timer.daemon = True
    timer.start()
    try:
        process.wait()
    except BaseException:
        stop()
        raise
    finally:
        timer.cancel()
    if is_late.is_set():
        raise subprocess.TimeoutExpired(process.args, timeout_s)


def _kill_with_descendants(pid: int) -> None:
    """The program is often a script around the one that hangs."""
    import psutil

    with suppress(psutil.Error):
        program = psutil.Process(pid)
        for process in (program, *program.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()
