"""A stored file that is cut short, changed or gone is never used, and sending it again mends it."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

from earbench.errors import NotFoundError
from tests.stored.damage import DAMAGES, damage


@pytest.fixture
def pair(noisy_pairs, tmp_path, request):
    """With a degraded file that no other test shares."""
    samples, rate = soundfile.read(noisy_pairs[0].degraded)
    random = np.random.default_rng(list(request.node.name.encode()))
    soundfile.write(tmp_path / "own.wav", samples + random.normal(0, 1e-4, samples.size), rate)
    return replace(noisy_pairs[0], degraded=tmp_path / "own.wav")


@pytest.mark.parametrize("how", DAMAGES)
def test_it_is_not_scored_and_a_submission_mends_it(client, server, pair, how, tmp_path):
    client.wait(client.submit("s", [pair], measures=["lsd"]))
    damage(server.variables, pair.degraded, how)

    assert client.wait(client.submit("s", measures=["snr"])).failed == 1
    item = client.item("s", pair.item)
    assert item.error.code == "missing_audio"
    assert "snr" not in item.scores
    with pytest.raises(NotFoundError, match="Submit its file again"):
        client.request("GET", f"/v1/audio/{item.degraded.sha256}")
    with pytest.raises(NotFoundError, match="Submit its file again"):
        client.download_archive("s", tmp_path / "s.tar")

    assert client.wait(client.submit("s", [pair], measures=["snr"])).done == 1
    assert client.item("s", pair.item).scores["snr"].value == pytest.approx(30, abs=0.5)
    client.download_archive("s", tmp_path / "s.tar")
    client.restore_archive("copy", tmp_path / "s.tar")


@pytest.mark.parametrize("how", DAMAGES)
def test_sending_it_mends_it_though_nothing_has_read_it(client, http, server, pair, how):
    client.upload([pair.degraded])
    content = pair.degraded.read_bytes()

    sha256 = damage(server.variables, pair.degraded, how)
    assert http.put(f"/v1/audio/{sha256}", content=content).status_code == 204
    assert http.get(f"/v1/audio/{sha256}").content == content

    damage(server.variables, pair.degraded, how)
    client.evaluate(pair.reference, pair.degraded, measures=["snr"])
    assert http.get(f"/v1/audio/{sha256}").content == content


def test_verify_names_the_files_and_their_studies(client, server, pair, cli, monkeypatch):
    client.wait(client.submit("s", [pair], measures=["snr"]))
    sha256 = damage(server.variables, pair.degraded, "changed")
    for name, value in server.variables.items():
        monkeypatch.setenv(name, value)

    ran = cli("verify")
    assert ran.code == 2
    assert f"{sha256} is damaged" in ran.err
    assert "use the others: s" in ran.out

    client.wait(client.submit("s", [pair], measures=["snr"]))
    assert sha256 not in cli("verify").err


@pytest.mark.parametrize("backend", ["postgresql"], indirect=True)
def test_a_worker_refuses_the_wrong_store(client, server, pair, start_server):
    client.upload([pair.degraded])
    right = server.variables["EARBENCH_STORAGE_URL"]
    wrong = {"cannot be read": "s3://mistyped", "has none of": f"{right}-mistyped"}
    workers = {
        cause: start_server("worker", **server.variables | {"EARBENCH_STORAGE_URL": url})
        for cause, url in wrong.items()
    }
    for cause, worker in workers.items():
        assert worker.process.wait(timeout=60) == 2
        assert cause in worker.log.read_text()
