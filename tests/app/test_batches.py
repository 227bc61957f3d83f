import hashlib
import json
import threading
from dataclasses import replace

import pytest

import earbench
from earbench.errors import InputError
from earbench.scoring.records import Options


def run(client, study, pairs, **arguments):
    return client.wait(client.submit(study, pairs, **arguments), timeout_s=120)


def test_a_batch_gives_the_scores_of_each_pair_alone(client, noisy_pairs):
    batch = run(client, "s", noisy_pairs, series="codec/main", commit="abc")

    assert (batch.state, batch.done, batch.total) == ("finished", 9, 9)
    study = client.study("s")
    assert (study.items, study.pending, study.series, study.commit) == (9, 0, "codec/main", "abc")
    for pair, item in list(zip(noisy_pairs, client.results(batch.id), strict=True))[::4]:
        alone = earbench.score(pair.reference, pair.degraded)
        assert (item.name, item.condition, item.tags) == (pair.item, pair.condition, pair.tags)
        assert item.scores == alone.scores
        assert item.diagnostics == alone.diagnostics


def test_a_repeat_sends_nothing_and_finds_the_same_batch(client, noisy_pairs):
    first = run(client, "s", noisy_pairs, measures=["snr"])
    uploads = []
    again = client.submit(
        "s", noisy_pairs[::-1], measures=["snr"], on_upload=lambda *sent: uploads.append(sent)
    )

    assert again == first
    assert uploads == []
    assert client.study("s").items == 9


def test_going_back_to_earlier_audio_scores_it_again(client, noisy_pairs):
    earlier = noisy_pairs[0]
    later = replace(noisy_pairs[2], item=earlier.item)
    values = []
    for pair in (earlier, later, earlier):
        run(client, "s", [pair], measures=["snr"])
        values.append(client.item("s", earlier.item).scores["snr"].value)

    assert values == pytest.approx([30, 0, 30], abs=0.5)


def test_a_measure_is_added_without_uploading(client, noisy_pairs):
    run(client, "s", noisy_pairs, measures=["snr"])
    run(client, "s", None, measures=["lsd"])

    assert [set(item.scores) for item in client.items("s")] == [{"snr", "lsd"}] * 9


def test_a_bad_item_keeps_its_place_and_the_rest_finish(client, noisy_pairs, tmp_path):
    broken = tmp_path / "broken.wav"
    broken.write_text("not audio")
    pairs = [noisy_pairs[0], replace(noisy_pairs[1], degraded=broken), noisy_pairs[2]]

    batch = run(client, "s", pairs, measures=["snr"])

    assert (batch.done, batch.failed) == (2, 1)
    results = list(client.results(batch.id))
    assert [bool(item.scores) for item in results] == [True, False, True]
    assert "broken.wav" in results[1].error.message
    assert client.retry(batch.id).done == 2


def test_two_items_of_one_name_are_refused(client, noisy_pairs):
    with pytest.raises(InputError, match="2 items are named"):
        client.submit("s", [noisy_pairs[0], replace(noisy_pairs[1], item=noisy_pairs[0].item)])
    assert list(client.studies()) == []


@pytest.mark.parametrize(
    "field", [{"transcript": "a" * 200_001}, {"tags": {"a": "\ud800"}}, {"tags": {"a": "\0"}}]
)
def test_text_that_could_not_be_read_back_is_refused(client, http, noisy_pairs, field):
    [sha256] = client.upload([noisy_pairs[0].reference]).values()
    body = json.dumps({"items": [{"item": "a", "reference": sha256, "degraded": sha256, **field}]})
    headers = {"Content-Type": "application/json"}

    response = http.post("/v1/studies/s/batches", content=body, headers=headers)

    assert response.status_code == 422
    assert f"items.0.{next(iter(field))}" in response.json()["detail"]


def test_a_transcript_or_evidence_leaves_other_scores(client, noisy_pairs):
    run(client, "s", noisy_pairs[:1], measures=["snr"])
    with_text = [replace(noisy_pairs[0], transcript="some words")]
    run(client, "s", with_text, measures=["lsd"], options=Options(evidence=True))

    assert set(client.item("s", noisy_pairs[0].item).scores) == {"snr", "lsd"}


def test_plain_http_is_enough(http, noisy_pairs):
    contents = [
        noisy_pairs[0].reference.read_bytes(),
        noisy_pairs[0].degraded.read_bytes() + b"\0\0",
    ]
    reference, degraded = (hashlib.sha256(content).hexdigest() for content in contents)
    manifest = {"items": [{"item": "a", "reference": reference, "degraded": degraded}]}
    manifest["measures"] = ["snr"]

    assert http.post("/v1/studies/s/batches", json=manifest).json()["code"] == "missing_audio"
    assert degraded in http.post("/v1/audio/missing", json={"sha256": [degraded]}).json()["sha256"]
    assert http.put(f"/v1/audio/{degraded}", content=b"other bytes").status_code == 422
    for sha256, content in zip((reference, degraded), contents, strict=True):
        assert http.put(f"/v1/audio/{sha256}", content=content).status_code == 204
        assert http.get(f"/v1/audio/{sha256}").content == content

    accepted = http.post("/v1/studies/s/batches", json=manifest)
    assert accepted.status_code == 202
    last_event = http.get(f"{accepted.headers['location']}/events").text.split("data: ")[-1]
    assert json.loads(last_event)["done"] == 1


def test_reclaiming_spares_what_is_used_or_recent(client, http, noisy_pairs, tmp_path):
    run(client, "kept", noisy_pairs[:1], measures=["snr"])
    loose = tmp_path / "loose.wav"
    loose.write_bytes(b"nothing refers to this")
    sha256 = client.upload([loose])[loose]

    assert client.reclaim().files == 0
    assert client.reclaim(idle_hours=0).files >= 1
    assert http.get(f"/v1/audio/{sha256}").status_code == 404
    assert run(client, "kept", None, measures=["lsd"]).done == 1


def test_audio_that_is_listed_can_be_read_while_reclaiming_goes_on(client, http):
    stop = threading.Event()

    def keep_reclaiming():
        while not stop.is_set():
            client.reclaim(idle_hours=0)

    content = b"sent again and again"
    path = f"/v1/audio/{hashlib.sha256(content).hexdigest()}"
    reclaimer = threading.Thread(target=keep_reclaiming)
    reclaimer.start()
    try:
        statuses = {http.put(path, content=content).status_code for _ in range(30)}
    finally:
        stop.set()
        reclaimer.join()

    assert statuses <= {204, 503}
    assert http.put(path, content=content).status_code == 204
    assert http.get(path).content == content


def test_a_batch_that_is_mostly_cached_gives_every_item_its_own_scores(client, noisy_pairs):
    run(client, "old", noisy_pairs[1:], measures=["snr"])
    run(client, "old", noisy_pairs[2:], measures=["si_sdr"])
    batch = run(client, "new", noisy_pairs, measures=["snr", "si_sdr"])

    for pair, item in zip(noisy_pairs, client.results(batch.id), strict=True):
        assert item.scores == earbench.score(*pair.files, measures="snr,si_sdr").scores
