"""The server's memory does not follow the size of what it is sent."""

import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import httpx2
import numpy as np
import psutil
import soundfile

from earbench.client import Client

GIGABYTE = 10**9
WRITE_SILENCE = """
import sys, numpy, soundfile
with soundfile.SoundFile(sys.argv[1], "w", 8000, 1) as file:
    for _ in range(600):
        file.write(numpy.zeros(60 * 8000, "int16"))
"""


def resident_mb(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def test_ten_hours_and_two_gigabytes_are_refused_within_a_gigabyte(
    start_server, noisy_pairs, tmp_path
):
    server = start_server()
    assert server.url
    # Its children inherit the cap.
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (GIGABYTE, GIGABYTE))
    subprocess.run([sys.executable, "-c", WRITE_SILENCE, tmp_path / "long.flac"], check=True)

    def endless_form():
        yield b'--x\r\nContent-Disposition: form-data; name="reference"; filename="a.wav"\r\n\r\n'
        yield from [bytes(1_000_000)] * 2000

    files = {"reference": noisy_pairs[0].reference, "degraded": tmp_path / "long.flac"}
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    for label, body in {
        "ten hours": {"files": {name: file.read_bytes() for name, file in files.items()}},
        "2 GB of undeclared length": {"content": endless_form(), "headers": form},
    }.items():
        started = time.perf_counter()
        response = httpx2.post(f"{server.url}/v1/evaluations", timeout=120, **body)
        print(f"{label}: {time.perf_counter() - started:.1f} s, {resident_mb(server):.0f} MB")
        assert response.status_code == 413


def test_a_large_manifest_costs_memory_by_its_rows_and_not_its_audio(
    start_server, noisy_pairs, tmp_path
):
    server = start_server(EARBENCH_RUN_BATCHES="false")
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 42_000)
    pairs = []
    for number in range(10_000):
        file = tmp_path / f"{number}.wav"
        soundfile.write(file, noise[number : number + 32_000], 16_000)
        pairs.append(replace(noisy_pairs[0], item=str(number), degraded=file))

    with Client(server.url) as client:
        before, started = resident_mb(server), time.perf_counter()
        assert client.submit("s", pairs).pending == len(pairs)
        growth = resident_mb(server) - before
    print(f"640 MB of audio: accepted in {time.perf_counter() - started:.0f} s, +{growth:.0f} MB")
    assert growth < 150


def test_long_recordings_at_once_stay_within_the_memory(start_server, speech, tmp_path):
    server = start_server(EARBENCH_PROCESSES="4", EARBENCH_MAX_MEMORY_BYTES=str(2 * GIGABYTE))
    files = [tmp_path / f"{number}.flac" for number in range(4)]
    for number, file in enumerate(files):
        with soundfile.SoundFile(file, "w", 96_000, 1) as sound:
            sound.write(np.repeat(speech, 6) / (2 + number))
            for _ in range(10):
                sound.write(np.zeros(60 * 96_000, "int16"))

    peak = 0
    with Client(server.url) as client, ThreadPoolExecutor() as threads:
        posts = [threads.submit(client.evaluate, file, file, measures=["snr"]) for file in files]
        parent = psutil.Process(server.process.pid)
        while wait(posts, timeout=0.1).not_done:
            peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children())))
    print(f"Four posts of ten minutes at 96 kHz: a peak of {peak / 1e6:.0f} MB in all.")
    assert all(post.result().scores["snr"].value for post in posts)
    assert peak < 2 * GIGABYTE
