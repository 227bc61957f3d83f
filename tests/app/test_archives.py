import io
import json
import random
import tarfile

import pytest

from earbench.client import Client
from earbench.errors import ConflictError

VOTES = "item,listener,vote\nrated,ann,4\nrated,ann,4\nrated,bo,2\n"


@pytest.fixture
def archive(client, noisy_pairs, tmp_path):
    """Of a study with computed and imported scores, a failure, votes and a posted rating."""
    client.wait(client.submit("s", noisy_pairs[:2], measures=["snr", "polqa_nb"], commit="abc"))
    pair = noisy_pairs[2]
    client.evaluate(pair.reference, pair.degraded, measures=["snr"], study="s", mos=1.5)
    for name, text in (("votes", VOTES), ("scores", "item,score:snr\nrated,12.5\n")):
        (tmp_path / f"{name}.csv").write_text(text)
        client.import_table("s", tmp_path / f"{name}.csv")
    client.download_archive("s", tmp_path / "s.tar")
    return tmp_path / "s.tar"


def members_of(archive):
    with tarfile.open(archive) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def tar_of(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as tar:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return file.getvalue()


def test_a_study_moves_whole_to_another_store_and_back(client, archive, monkeypatch, tmp_path):
    monkeypatch.delenv("EARBENCH_URL")
    with Client() as other:
        assert other.restore_archive("s", archive) == client.study("s")
        assert list(other.items("s")) == list(client.items("s"))
        assert b"".join(other.export("s", "votes")) == b"".join(client.export("s", "votes"))
        other.download_archive("s", tmp_path / "again.tar")
    assert members_of(tmp_path / "again.tar") == members_of(archive)

    client.restore_archive("copy", tmp_path / "again.tar")
    assert list(client.items("copy")) == list(client.items("s"))
    with pytest.raises(ConflictError, match="exists"):
        client.restore_archive("s", archive)


def test_a_server_without_the_licence_keeps_a_restored_score(client, http, archive):
    members = members_of(archive)
    lines = [json.loads(line) for line in members["items.jsonl"].splitlines()]
    [polqa] = (score for score in lines[0]["scores"] if score["measure"] == "polqa_nb")
    polqa.update(value=4.2, rest=None)
    members["items.jsonl"] = json.dumps(lines[0]).encode()
    http.put("/v1/studies/licensed/archive", content=tar_of(members))

    assert client.wait(client.submit("licensed", measures=["polqa_nb"])).failed == 1
    assert next(client.items("licensed")).scores["polqa_nb"].value == 4.2


def test_a_damaged_archive_is_named_and_leaves_no_study(http, archive):
    members = members_of(archive)
    audio = next(name for name in members if name.startswith("audio/"))
    lines = members["items.jsonl"]
    damaged = {
        "tar file": b"text" * 1000,
        f"lacks {audio}": tar_of({name: c for name, c in members.items() if name != audio}),
        "damaged": tar_of(members | {audio: b"other"}),
        "repeats": tar_of(members | {"items.jsonl": lines + lines}),
        "outside": tar_of(members | {"items.jsonl": lines.replace(b'"mos":1.5', b'"mos":15')}),
        "format": tar_of(members | {"study.json": members["study.json"].replace(b"y-1", b"y-9")}),
    }
    for cause, content in damaged.items():
        response = http.put("/v1/studies/new/archive", content=content)
        assert response.is_client_error
        assert cause in response.json()["detail"]
        assert http.get("/v1/studies/new").status_code == 404


def test_no_corruption_crashes_the_reader(http, archive):
    whole = archive.read_bytes()
    text_ends = whole.index(b"audio/") + tarfile.BLOCKSIZE
    chance = random.Random(0)
    for trial in range(60):
        corrupt = bytearray(whole[: chance.randrange(len(whole))] if trial % 6 == 0 else whole)
        corrupt[chance.randrange(min(text_ends, len(corrupt)))] = chance.choice(b'019-e",{}[] \0')
        response = http.put(f"/v1/studies/{trial}/archive", content=bytes(corrupt))
        assert response.status_code in (201, 409, 422), response.text
        if response.is_success:
            assert http.get(f"/v1/studies/{trial}/items").status_code == 200
