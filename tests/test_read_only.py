"""In a container, the package, the home folder and the network may all be closed."""

import json
import re
import socket
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_health_check_ignores_a_proxy(server):
    [command] = re.findall(r"^ +CMD (.*healthz.*)$", (ROOT / "Dockerfile").read_text(), re.M)
    _, *arguments = json.loads(command.replace("8000", str(server.port)))
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        proxy = {"http_proxy": f"http://127.0.0.1:{refusing.getsockname()[1]}"}
        subprocess.run([sys.executable, *arguments], env=proxy, check=True)
