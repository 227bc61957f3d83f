"""Requests that overlap get the answers that they would get in some order."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from tests.db.helpers import is_blocking
from tests.servers import eventually


def statuses_beside(disturb, act, times):
    done = threading.Event()

    def keep_disturbing():
        found = set()
        while not done.is_set():
            found.add(disturb().status_code)
        return found

    with ThreadPoolExecutor(4) as threads:
        disturbers = [threads.submit(keep_disturbing) for _ in range(2)]
        try:
            acted = {response.status_code for response in threads.map(act, range(times))}
        finally:
            done.set()
    return acted, set().union(*(each.result() for each in disturbers))


def test_posts_beside_reclaiming(client, http, noisy_pairs, tmp_path):
    samples, rate = soundfile.read(noisy_pairs[0].reference, frames=8000)

    def post(number):
        file = tmp_path / f"{number}.wav"
        soundfile.write(file, samples + np.random.default_rng(number).normal(0, 1e-3, 8000), rate)
        files = dict.fromkeys(("reference", "degraded"), file.read_bytes())
        return http.post(
            "/v1/evaluations", files=files, data={"measures": "snr", "study": "s", "item": number}
        )

    def reclaim():
        return http.post("/v1/admin/reclaim", params={"idle_hours": 0})

    assert statuses_beside(reclaim, post, 16) == ({201}, {200})
    for item in client.items("s"):
        assert http.get(f"/v1/audio/{item.degraded.sha256}").status_code == 200


@pytest.mark.parametrize("backend", ["postgresql"], indirect=True)
def test_an_import_beside_a_deletion(server, import_text):
    import psycopg

    import_text("s", "item,mos\na,3\n")
    url = server.variables["EARBENCH_DATABASE_URL"].replace("+psycopg", "")
    with ThreadPoolExecutor() as threads, psycopg.connect(url) as deleter:
        deleter.execute("SELECT 1 FROM studies FOR UPDATE")
        imported = threads.submit(import_text, "s", "item,mos\nb,3\n")
        eventually(lambda: is_blocking(deleter))
        deleter.execute("DELETE FROM studies")
    assert imported.result().new_items == 1
