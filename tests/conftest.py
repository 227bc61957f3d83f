import os
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from earbench.settings import usable_cores
from tests.servers import BACKENDS, Server, fresh_store

# Tests run side by side; BLAS threads would only fight each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

SPEECH = Path(__file__).parents[1] / "earbench" / "demo" / "speech"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a server."""
    return usable_cores() + 1


def pytest_collection_modifyitems(items):
    if sys.platform == "win32":
        listed = Path(__file__).with_name("not-on-windows.toml").read_text("utf-8")
        for skip in tomllib.loads(listed)["skip"]:
            for item in items:
                if item.nodeid.startswith(tuple(skip["tests"])):
                    item.add_marker(pytest.mark.skip(reason=skip["reason"]))


@pytest.fixture(scope="session")
def data_dir():
    """The public speech, votes and vectors that CONTRIBUTING.md lists."""
    folder = os.environ.get("EARBENCH_TEST_DATA")
    if not folder:
        pytest.skip("needs the public test data: set EARBENCH_TEST_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def speech_files():
    """Synthetic sentences, each with its text in a .txt file beside it."""
    return sorted(SPEECH.glob("*.flac"))


@pytest.fixture(scope="session")
def speech(speech_files):
    """One synthetic sentence at 16 kHz, read-only."""
    import soundfile
    import soxr

    samples, rate = soundfile.read(speech_files[0], dtype="float32")
    samples = soxr.resample(samples, rate, 16000)
    samples.flags.writeable = False
    return samples


@pytest.fixture(scope="session")
def noisy_pairs(speech_files, tmp_path_factory):
    """Short pairs on disk: three sentences, each in white noise at 30, 15 and 0 dB."""
    import numpy as np
    import soundfile
    import soxr

    from earbench.client import LocalPair

    folder = tmp_path_factory.mktemp("pairs")
    random = np.random.default_rng(0)
    pairs = []
    for file in speech_files[::3]:
        samples, rate = soundfile.read(file)
        clean = 0.5 * soxr.resample(samples, rate, 16000)[: 2 * 16000]
        reference = folder / f"{file.stem}.wav"
        soundfile.write(reference, clean, 16000)
        for snr in (30, 15, 0):
            degraded = folder / f"{file.stem}-{snr}.wav"
            noise = random.normal(size=clean.size) * clean.std() * 10 ** (-snr / 20)
            soundfile.write(degraded, clean + noise, 16000)
            tags = {"talker": file.stem.partition("-")[0], "snr": str(snr)}
            pairs.append(LocalPair(degraded.stem, reference, degraded, f"noise {snr}", tags=tags))
    return pairs


@pytest.fixture(autouse=True)
def _no_real_store(monkeypatch, tmp_path):
    """No test touches the developer's own store or server."""
    for name in ("URL", "TOKEN", "DATABASE_URL", "STORAGE_URL", "ADMIN_TOKEN"):
        monkeypatch.delenv(f"EARBENCH_{name}", raising=False)
    monkeypatch.setenv("EARBENCH_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def server(backend, tmp_path_factory):
    """One server on each back end, shared by tests."""
    folder = tmp_path_factory.mktemp("server")
    running = Server(folder, fresh_store(backend, folder))
    yield running
    running.stop()


@pytest.fixture
def client(server, monkeypatch, _no_real_store):
    """A client of the shared server, which commands also use. Its studies are deleted after."""
    from earbench.client import Client

    monkeypatch.setenv("EARBENCH_URL", server.url)
    with Client(retries=0) as connected:
        yield connected
        for series in list(connected.all_series()):
            connected.pin(series.name, None)
            connected.set_policy(series.name, None)
        for study in list(connected.studies()):
            connected.delete_study(study.name)


@pytest.fixture
def http(client, server):
    """Plain HTTP to the shared server, for statuses and headers."""
    import httpx2

    with httpx2.Client(base_url=server.url, timeout=60) as session:
        yield session


@pytest.fixture
def start_server(tmp_path):
    """Starts servers or workers of a test's own, by default all on one new SQLite store."""
    started = []

    def start(command="serve", port=0, **variables):
        started.append(Server(tmp_path, fresh_store("sqlite", tmp_path) | variables, command, port))
        return started[-1]

    yield start
    for running in started:
        running.stop()


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command line in this process. Gives `.code`, `.out` and `.err`."""
    from earbench.cli.main import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["earbench", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=printed.out, err=printed.err)

    return run
