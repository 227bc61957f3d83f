"""Finding, ordering and exporting items, and pairing files by their names."""

import json

import numpy as np
import pytest

from earbench.errors import InputError
from earbench.tables.pairs import match_folders

TABLE = """item,condition,panel,mos,score:lsd
take-10,opus low,young,2,5
take-9,opus high,young,4,
take-2,evs low,young,3,7
take-10,opus low,old,5,5
take-9,opus high,old,1,
"""


def test_items_are_found_by_words_and_sorted_and_exported_as_chosen(client, tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    client.import_table("nightly-opus", tmp_path / "table.csv", scale="acr")

    def get(path, **query):
        return client.request("GET", f"/v1/studies/nightly-opus/{path}", params=query).json()

    def takes(**query):
        return [int(item["name"][5:]) for item in get("items", **query)["items"]]

    assert [study.name for study in client.studies(search=" OPUS  night ")] == ["nightly-opus"]
    assert takes(search="low opus") == [10]
    assert takes(search=" ") == [10, 9, 2]
    assert takes(sort="item") == [2, 9, 10]
    assert takes(sort="score:lsd") == [10, 2, 9]
    assert takes(sort="-score:lsd") == [2, 10, 9]
    assert takes(sort="-mos", panel="young") == [9, 2, 10]
    assert takes(sort="-mos", panel="old") == [10, 9, 2]
    assert takes(sort="condition", search="opus", offset=1) == [10]
    assert takes(sort="item", where="condition!=evs low") == [9, 10]
    with pytest.raises(InputError, match="not by 'lsd'"):
        takes(sort="lsd")

    chosen = {"where": "condition!=evs low", "search": "low", "panel": "old", "format": "json"}
    assert [(row["item"], row["mos"]) for row in get("export/ratings", **chosen)] == [
        ("take-10", 5)
    ]
    assert get("export/scores", search="absent", format="json") == []


def test_a_sampled_scatter_keeps_its_outliers(client, tmp_path):
    random = np.random.default_rng(0)
    scores = random.uniform(0, 1, 1500)
    mos = 2 + 2 * scores + random.uniform(-0.2, 0.2, 1500)
    mos[::100] = 1
    rows = [f"{at},{y},{x}" for at, (x, y) in enumerate(zip(scores, mos, strict=True))]
    (tmp_path / "table.csv").write_text("\n".join(["item,mos,score:stoi", *rows]))
    client.import_table("s", tmp_path / "table.csv", scale="acr")

    found = json.loads(client.analysis("s", "scatter", measure="stoi", limit=40))
    names = {int(point["name"]) for point in found["points"]}
    assert (len(names), found["outliers"], found["outliers_given"]) == (40, 15, 15)
    assert names > {*range(0, 1500, 100), scores.argmin(), scores.argmax()}
    assert 0.3 < np.mean([scores[at] for at in names if at % 100]) < 0.7


def test_names_are_paired_as_the_folders_that_hold_them(client, tmp_path):
    folders = {
        "clean": ["f/a_1.wav", "f/a_1.txt", "f/a_2.wav", "f/a_3.wav", "f/._a_1.wav", ".git/x.wav"],
        "opus": ["f/a_2_dec.wav", "f/a_1_dec.m4a", "f/a_1_dec.WAV", "notes.md"],
    }
    for folder, paths in folders.items():
        for path in paths:
            (tmp_path / folder / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / path).touch()
    local = match_folders(tmp_path / "clean", {"opus": tmp_path / "opus"}, warn=print)

    clean, opus = ({"name": name, "files": files} for name, files in folders.items())
    request = {"references": clean, "conditions": [opus]}
    found = client.request("POST", "/v1/pairings", json=request).json()
    assert [
        (pair["item"], tmp_path / pair["reference"], tmp_path / pair["degraded"])
        for pair in found["pairs"]
    ] == [(pair.item, pair.reference, pair.degraded) for pair in local]
    assert [pair["transcript"] for pair in found["pairs"]] == ["clean/f/a_1.txt", None]
    assert "{id}_dec" in found["rules"][0]
    assert "f/a_3" in found["warnings"][0]
    with pytest.raises(InputError, match="Two folders are named 'opus'"):
        client.request("POST", "/v1/pairings", json={"conditions": [opus, opus]})
