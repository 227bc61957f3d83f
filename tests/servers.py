"""Real earbench processes for tests, on SQLite and a folder or on PostgreSQL and S3."""

import os
import subprocess
import sys
import time
from uuid import uuid4

import psutil
import pytest
from sqlalchemy import create_engine, make_url, text

BACKENDS = ["sqlite", "postgresql"]


def fresh_store(backend, folder):
    """The variables that point earbench at a new, empty store."""
    variables = {"EARBENCH_HOME": str(folder / "home")}
    if backend == "sqlite":
        return variables
    postgres, bucket = (os.environ.get(f"EARBENCH_TEST_{name}") for name in ("POSTGRES", "S3"))
    if not (postgres and bucket):
        pytest.skip("needs PostgreSQL and S3: set EARBENCH_TEST_POSTGRES and EARBENCH_TEST_S3")
    name = f"test_{uuid4().hex}"
    url = make_url(postgres).set(drivername="postgresql+psycopg")
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
    engine.dispose()
    return variables | {
        "EARBENCH_DATABASE_URL": url.set(database=name).render_as_string(hide_password=False),
        "EARBENCH_STORAGE_URL": f"{bucket}/{name}",
    }


class Server:
    """`earbench serve` or `earbench worker` on a free port, with its log in a file."""

    def __init__(self, folder, variables, command="serve", port=0):
        self.variables = variables
        self.log = folder / f"{command}-{uuid4().hex[:8]}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "earbench", command, "--port", str(port)],
                env={**os.environ, "EARBENCH_PROCESSES": "1", **variables},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self._url = None

    @property
    def url(self):
        """Waits until it listens."""
        if self._url is None:
            line = self.process.stdout.readline()
            assert "listening" in line, self.log.read_text()
            self._url = line.split()[-1]
        return self._url

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(timeout=40)
        finally:
            self.kill()
            self.process.stdout.close()


def write_program(path, source):
    """A Python script that this system runs by its path. Returns that path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\n{source}", encoding="utf-8")
    path.chmod(0o755)
    if sys.platform != "win32":
        return path
    launcher = path.with_suffix(".bat")
    launcher.write_text(f'@"{sys.executable}" "{path}" %*\n')
    return launcher


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(condition, timeout_s=60):
    """The first true value of `condition`."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value
