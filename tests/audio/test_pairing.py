import os
import random
import re
import sys
import unicodedata

import pytest

from earbench.audio.folders import audio_in, transcripts_in
from earbench.audio.pairing import pair_folders
from earbench.errors import InputError


def folder(path, names, suffix=".wav"):
    for name in names:
        file = path / f"{name}{suffix}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    return path


def pair(tmp_path, references, degraded):
    return pair_folders(folder(tmp_path / "ref", references), folder(tmp_path / "deg", degraded))


def partners(pairing):
    return {name: degraded.stem for name, (_, degraded) in pairing.pairs.items()}


@pytest.mark.parametrize(
    ("reference", "degraded", "rule"),
    [
        ("p232_00{}", "p232_00{}_enhanced", "{id} in .* with {id}_enhanced in"),
        ("p232_00{}", "enh_p232_00{}", "{id} in .* with enh_{id} in"),
        ("p232_00{}", "P232-00{}enh", "{id} in .* with {id}enh in"),
        ("p232_00{}_clean", "p232_00{}", "{id}_clean in .* with {id} in"),
        ("p232_00{}_clean", "p232_00{}_noisy", "p{id}_clean in .* with p{id}_noisy in"),
        ("ref{}", "deg0{}", "ref{id} in .* with deg{id} in"),
        ("{}", "out_{}_v2", "{id} in .* with out_{id}_v2 in"),
        ("s{}_16k", "s{}_8k", "s{id}_16k in .* with s{id}_8k in"),
        ("sp0{}", "sp0{}_babble_sn{}", r"{id} in .* with {id}_babble_sn\* in"),
        ("clean_fileid_{}", "book_{1}_snr{1}_fileid_{0}", r"clean_fileid_{id} .* \*_fileid_{id} "),
        ("reader{1}_id{0}", "snr{0}_id{0}_out", r"\*_id{id} in .* with \*_id{id}_out in"),
    ],
)
def test_names_that_differ_are_paired_and_the_rule_is_given(tmp_path, reference, degraded, rule):
    # The second number is a decoy: it is another file's identifier.
    expected = {reference.format(n, 4 - n): degraded.format(n, 4 - n) for n in (1, 2, 3)}
    pairing = pair(tmp_path, expected, expected.values())
    assert partners(pairing) == expected
    assert pairing.warnings == []
    assert re.search(rule, pairing.rule)


@pytest.mark.parametrize(
    ("references", "degraded", "cause"),
    [
        (["a", "b"], ["a_noisy", "a_enh", "b_noisy", "b_enh"], "both a_enh and a_noisy could"),
        (["1", "2"], ["x_1_2", "x_2_1"], "both x_1_2 and x_2_1 could belong to 1"),
        (["f/a", "m/a"], ["a_enh"], "both f/a and m/a could belong to a_enh"),
        (["p232_001", "p232_002"], ["p257_001", "p257_002"], "share no identifier"),
        (["p232_001"], ["p232_002"], "share no identifier"),
        (["f/1", "f/2"], ["m/1_out", "m/2_out"], "share no identifier"),
        (["1", "2", "3"], ["x_snr1", "y_snr5", "z_snr9"], "share no identifier"),
        (["clean"], ["noisy"], "share no identifier"),
    ],
)
def test_names_that_fit_two_ways_or_none_are_refused(tmp_path, references, degraded, cause):
    with pytest.raises(InputError, match=cause):
        pair(tmp_path, references, degraded)


def test_equal_names_come_first_and_the_rest_is_reported(tmp_path):
    pairing = pair(tmp_path, ["a", "b"], ["a", "b_old"])
    assert (partners(pairing), pairing.rule) == ({"a": "a"}, None)
    assert [warning.rpartition(": ")[2] for warning in pairing.warnings] == ["b", "b_old"]


def test_a_rule_keeps_to_subfolders_and_survives_missing_files(tmp_path):
    pairing = pair(tmp_path, ["f/1", "f/2", "m/1", "m/2"], ["f/e_1", "m/e_1", "m/e_2"])
    assert [(name, file.parent.name) for name, (_, file) in pairing.pairs.items()] == [
        ("f/1", "f"),
        ("m/1", "m"),
        ("m/2", "m"),
    ]
    assert pairing.warnings[0].endswith("left out: f/2")


def test_random_affixes_never_give_a_wrong_pair(tmp_path):
    chance = random.Random(1)
    for trial in range(40):
        names = {"_".join(chance.choices(["1", "2", "10", "a"], k=3)) for _ in range(8)}
        prefix, suffix = chance.choice([("x_", ""), ("", "_1"), ("2_", "_out"), ("", "_a_1")])
        expected = {name: prefix + name + suffix for name in names}
        try:
            assert partners(pair(tmp_path / str(trial), names, expected.values())) == expected
        except InputError as refusal:
            assert "could belong to" in str(refusal)


def test_links_are_followed_and_hidden_folders_skipped(tmp_path):
    root = folder(tmp_path / "set", ["a", ".cache/b", "._a"])
    (root / "more").symlink_to(folder(tmp_path / "elsewhere", ["c"]))
    (root / "more" / "loop").symlink_to(root)
    (root / "up").symlink_to(tmp_path)
    assert list(audio_in(root)) == ["a", "more/c"]


def test_composed_and_decomposed_accents_are_one_name(tmp_path):
    assert list(pair(tmp_path, [unicodedata.normalize("NFD", "café")], ["café"]).pairs) == ["café"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_name_that_is_not_utf8_is_spelt_out(tmp_path):
    name = os.fsdecode("café".encode("latin-1"))
    assert list(pair(tmp_path, [name], [name]).pairs) == ["caf\\xe9"]


def test_a_decoded_file_is_preferred_to_its_bitstream(tmp_path):
    folder(folder(tmp_path, ["a", "b"], ".amr"), ["a"])
    assert [file.name for file in audio_in(tmp_path).values()] == ["a.wav", "b.amr"]
    with pytest.raises(InputError, match="differ only in suffix"):
        audio_in(folder(tmp_path, ["a"], ".flac"))


def test_scp_lists_pair_by_key(tmp_path):
    folder(tmp_path / "audio", ["clean", "first take", "second"])
    references, degraded = tmp_path / "reference.scp", tmp_path / "degraded.scp"
    references.write_text("utt1 audio/clean.wav\nutt2\taudio/clean.wav\n")
    degraded.write_text(
        f"\ufeffutt2 {tmp_path}/audio/second.wav\r\n\r\nutt1  audio\\first take.wav\r\n", "utf-8"
    )
    (tmp_path / "text").write_text("utt2 Good morning\n")
    assert partners(pair_folders(references, degraded)) == {"utt1": "first take", "utt2": "second"}
    said = transcripts_in(references, audio_in(references))
    assert said == {"utt1": None, "utt2": "Good morning"}


def test_an_scp_list_may_start_from_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(folder(tmp_path, ["audio/a"]))
    listing = folder(tmp_path / "data", ["wav"], ".scp") / "wav.scp"
    listing.write_text("a audio/a.wav\n")
    assert audio_in(listing)["a"].samefile("audio/a.wav")
    folder(tmp_path / "data", ["audio/a"])
    with pytest.raises(InputError, match=r"line 1: .* and another from here"):
        audio_in(listing)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("b sox a.wav -t wav - |", "it is a command"),
        ("b wav.ark:17", "it points into a Kaldi archive"),
        ("a a.wav", "the key 'a' is also on line 1"),
        ("b", "a line is a key"),
        ("b gone.wav", ".*gone.wav does not exist"),
    ],
)
def test_a_bad_scp_line_is_refused(tmp_path, line, cause):
    listing = folder(tmp_path, ["a"]) / "wav.scp"
    listing.write_text(f"a a.wav\n{line}\n")
    with pytest.raises(InputError, match=f"wav.scp, line 2: {cause}"):
        audio_in(listing)
