import json
import os
import shutil
import sys

import pytest


@pytest.fixture
def folders(noisy_pairs, tmp_path):
    """`clean/`, `mild/` and `harsh/`, with the same three names in each."""
    for pair in noisy_pairs:
        name = {"30": "mild", "15": None, "0": "harsh"}[pair.tags["snr"]]
        for folder, file in (("clean", pair.reference), (name, pair.degraded)):
            if folder:
                (tmp_path / folder).mkdir(exist_ok=True)
                shutil.copy(file, tmp_path / folder / pair.reference.name)
    return tmp_path


def test_folders_are_matched_by_name(cli, client, folders):
    missing = next((folders / "harsh").iterdir())
    missing.unlink()

    sources = folders / "clean", folders / "mild", f"0 dB={folders / 'harsh'}"
    ran = cli("submit", *sources, "--study", "s", "--measures", "snr", "--tag", "mild:bitrate=24")

    assert ran.code == 0
    assert "5 of 5 items scored" in ran.out
    assert missing.stem in ran.err
    by_condition = {item.condition: item.scores["snr"].value for item in client.items("s")}
    assert by_condition == pytest.approx({"mild": 30, "0 dB": 0}, abs=0.5)
    assert [item.condition for item in client.items("s", where=["bitrate=24"])] == ["mild"] * 3


def test_a_manifest_brings_its_ratings_to_the_local_store(cli, folders):
    rows = [
        f"clean\\{file.name};{condition}\\{file.name};{condition};{mos}"
        for condition, mos in (("mild", "4,5"), ("harsh", "1,5"))
        for file in (folders / condition).iterdir()
    ]
    manifest = folders / "manifest.csv"
    manifest.write_text("\n".join(["reference;degraded;condition;MOS", *rows]))

    ran = cli("submit", manifest, "--study", "s", "--measures", "snr", "--json")
    assert (ran.code, json.loads(ran.out)["done"]) == (0, 6)
    assert "ACR" in ran.err

    snr = json.loads(cli("correlate", "s", "--json").out)["measures"]["snr"]
    assert snr["n"] == 6
    assert snr["pearson"] == pytest.approx(1, abs=0.001)


def test_a_failed_item_is_named_and_fails_the_command(cli, client, folders):
    broken = next((folders / "mild").iterdir())
    broken.write_bytes(b"")

    ran = cli("submit", folders / "clean", folders / "mild", "--study", "s", "--measures", "snr")

    assert ran.code == 2
    assert "2 of 3 items scored, 1 failed" in ran.out
    assert f"{broken.name} is empty" in ran.err


def test_an_unknown_measure_creates_nothing(cli, client, folders):
    ran = cli("submit", folders / "clean", folders / "mild", "--study", "s", "--measures", "sn")

    assert ran.code == 2
    assert "Did you mean snr" in ran.err
    assert list(client.studies()) == []


def submitted(cli, client, *sources):
    ran = cli("submit", *sources, "--study", "s", "--measures", "snr")
    assert ran.code == 0, ran.err
    return ran, {item.name: round(item.scores["snr"].value) for item in client.items("s")}


def test_an_enhancers_names_are_paired_and_the_rule_is_given(cli, client, folders):
    stems = [file.stem for file in (folders / "mild").iterdir()]
    for stem in stems:
        (folders / "mild" / f"{stem}.wav").rename(folders / "mild" / f"{stem}_enhanced.wav")
    ran, scores = submitted(cli, client, folders / "clean", folders / "mild")
    assert scores == {f"mild/{stem}": 30 for stem in stems}
    assert "with {id}_enhanced in" in ran.err


def test_scp_lists_and_json_lines(cli, client, folders):
    first, second, _ = (file.name for file in (folders / "clean").iterdir())
    (folders / "reference.scp").write_text(f"u1 clean/{first}\nu2 clean/{second}\n")
    (folders / "codec.scp").write_text(f"u2 harsh/{second}\nu1 mild/{first}\n")
    line = {"ref_wav": f"clean/{first}", "deg_wav": f"mild/{first}"}
    (folders / "pairs.jsonl").write_text(json.dumps(line))

    submitted(cli, client, folders / "reference.scp", folders / "codec.scp")
    _, scores = submitted(cli, client, folders / "pairs.jsonl")
    assert scores == {"codec/u1": 30, "codec/u2": 0, f"mild/{first}": 30}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_latin_1_file_name_is_scored(cli, client, folders):
    name = next((folders / "clean").iterdir()).name
    for folder in ("clean", "mild"):
        (folders / folder / name).rename(folders / folder / os.fsdecode(b"caf\xe9.wav"))
    assert submitted(cli, client, folders / "clean", folders / "mild")[1]["mild/caf\\xe9"] == 30
