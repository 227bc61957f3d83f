import os

import pytest

from earbench.asr.labels import Label, format_mlf, parse_labels, parse_mlf, read_transcriptions
from earbench.asr.phones import ARPABET, TIMIT_PHONES, fold_timit
from earbench.asr.results import score_transcriptions
from earbench.errors import InputError
from tests.asr.helpers import labels, names

MLF = '#!MLF!#\n"*/a.lab"\n0 1000000 sil\n1000000 2500000 ah -812.5 WORD\n.\n"*/b.lab"\n.\n'
PARSED = {"a": [Label("sil", 0, 0.1), Label("ah", 0.1, 0.25)], "b": []}


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("ah", Label("ah")),
        ("100000 ah", Label("ah", 0.01)),
        ("0\t100000  ah -3.5", Label("ah", 0, 0.01)),
        ("ah -3.5", Label("ah")),
        ("0.00\t0.25\tsh", Label("sh", 0, 0.25)),
        ("0.0 1.5e6 sh", Label("sh", 0, 0.15)),
        ("-1 -1 sh", Label("sh")),
        ("7", Label("7")),
        ("0 100000 7", Label("7", 0, 0.01)),
        ('"new york"', Label("new york")),
        (r"\'em", Label("'em")),
        ("'em", Label("'em")),
        (r"caf\303\251", Label("café")),
    ],
)
def test_forms_of_a_label(line, label):
    assert parse_labels([line]) == [label]


def test_only_the_first_alternative_is_read():
    assert names(parse_labels(["a", "///", "b"])) == ["a"]


@pytest.mark.parametrize(
    "saved",
    [MLF, "\ufeff" + MLF, MLF.replace("\n", "\r\n"), MLF.replace("\n", " \n\n"), MLF.rstrip()],
)
def test_an_mlf_as_editors_save_it(saved, tmp_path):
    (tmp_path / "x.mlf").write_bytes(saved.encode())
    assert read_transcriptions(tmp_path / "x.mlf") == PARSED


def test_joined_mlfs_and_windows_paths():
    found = parse_mlf(MLF + '#!MLF!#\n"C:\\data\\c.rec"\nx\n.\n')
    assert list(found) == ["a", "b", "C:/data/c"]


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        (r"C:\data\103\201.lab", "C:/data/103/201"),
        (r"*\101.lab", "101"),
        (r"C:\\data\\caf\303\251.lab", "C:/data/café"),
    ],
)
def test_a_folder_of_windows_is_not_taken_for_an_escape(pattern, name):
    assert list(parse_mlf(f'#!MLF!#\n"{pattern}"\n.\n')) == [name]


def test_a_time_of_any_length_is_no_crash():
    assert names(parse_labels(["0 " + "9" * 5000 + " ah"])) == ["ah"]


def test_festivals_labels_are_refused_and_not_misread():
    with pytest.raises(InputError, match="ESPS"):
        parse_labels(["#", "0.13 125 pau"])
    assert names(parse_labels(["#", "a"])) == ["#", "a"]


def test_a_folder_may_hold_references_beside_what_was_recognised(tmp_path):
    # In an MLF a * would be a pattern. Windows allows none in a file's name.
    stem = "a" if os.name == "nt" else "*a"
    for name, content in ((f"{stem}.lab", b"s"), (f"{stem}.rec", b"f"), ("._a.lab", b"\0\xff")):
        (tmp_path / name).write_bytes(content)
    assert read_transcriptions(tmp_path) == {stem: [Label("s")]}
    assert read_transcriptions(tmp_path, recognised=True) == {stem: [Label("f")]}


def test_writing_and_reading_keeps_awkward_names():
    awkward = [Label(name) for name in (".", "///", "a b", '"q"', "'em", "12", "a\\b", "é")]
    transcriptions = {'take "1".v2': awkward, "talker/b": PARSED["a"]}
    assert parse_mlf(format_mlf(transcriptions)) == transcriptions


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "does not begin with"),
        ('"a.lab"\nx\n.\n', "does not begin with"),
        ('#!MLF!#\n"a.lab"\nx\n', "does not end"),
        ('#!MLF!#\n"a.lab"\nx\n"b.lab"\ny\n.\n', '"a.lab" does not end'),
        ("#!MLF!#\nx\n.\n", "line 2"),
        ('#!MLF!#\n"*" -> "/labels"\n', "line 2"),
        ('#!MLF!#\n"a.lab"\n.\n"a.rec"\n.\n', "two transcriptions of a"),
    ],
)
def test_a_broken_mlf_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_mlf(text)


def test_timit_has_61_phones_that_fold_to_39():
    assert len(TIMIT_PHONES) == 61
    assert len(set(names(fold_timit(map(Label, TIMIT_PHONES))))) == 39
    assert len(ARPABET) == 39


def test_timits_layout_is_scored_by_talker_and_sentence(tmp_path):
    for talker, vowel in (("FAKS0", "ix"), ("MDAB0", "ao")):
        (tmp_path / "DR1" / talker).mkdir(parents=True)
        phones = f"0 1600 h#\n1600 3200 sh\n3200 3300 q\n3300 4000 {vowel}\n4000 4800 dcl\n"
        (tmp_path / "DR1" / talker / "SA1.PHN").write_text(phones)
    references = read_transcriptions(tmp_path)
    assert references["DR1/FAKS0/SA1"][1] == Label("sh", 0.1, 0.2)

    heard = {"faks0/sa1": labels("sil sh ih"), "timit/DR1/MDAB0/SA1": labels("zh aa")}
    assert score_transcriptions(references, heard, fold=True).counts.accuracy == 100
    assert score_transcriptions(references, heard, fold=True, ignore=()).counts.deletions == 3
    with pytest.raises(InputError, match="could be"):
        score_transcriptions(references, {"SA1": []})


def test_case_and_stress_matter_only_outside_arpabet():
    def hits(said, heard):
        return score_transcriptions({"a": labels(said)}, {"a": labels(heard)}).counts.hits

    assert hits("SIL S AH0", "s ah") == 2
    assert hits("S @", "s @") == 1
