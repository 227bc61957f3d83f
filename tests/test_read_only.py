"""In a container, the package, the home folder and the network may all be closed."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_compiled_code_needs_no_writable_folder(tmp_path):
    # Permissions do not stop root, so numba is given one place to look, and that is a file.
    (tmp_path / "file").touch()
    variables = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file"),
    }
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for path in ROOT.glob("earbench/**/*.py")
        if re.search(r"^(import numba|from numba|from earbench.compiled)", path.read_text(), re.M)
    ]
    command = [sys.executable, "-c", f"import {', '.join(modules)}"]
    subprocess.run(command, env=os.environ | variables, cwd=ROOT, check=True)


def test_the_health_check_ignores_a_proxy(server):
    [command] = re.findall(r"^ +CMD (.*healthz.*)$", (ROOT / "Dockerfile").read_text(), re.M)
    _, *arguments = json.loads(command.replace("8000", str(server.port)))
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        proxy = {"http_proxy": f"http://127.0.0.1:{refusing.getsockname()[1]}"}
        subprocess.run([sys.executable, *arguments], env=proxy, check=True)
