import pytest

from earbench.asr.dictionary import Dictionary, english
from earbench.asr.models import load_model
from earbench.asr.text import words_of
from earbench.asr.transcripts import read_transcript
from tests.asr.helpers import labels, names


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("\u201cDon\u2019t,\u201d he said\u2014twice!", "don't he said twice"),
        ("well-known 'quote'", "well known quote"),
        ("Mr. Smith & Dr. Jones", "mister smith and doctor jones"),
        ("0 7 21 115 1,200", "zero seven twenty one one hundred fifteen one thousand two hundred"),
        ("2000001", "two million one"),
        (
            "in 1984, 1905 and 2005",
            "in nineteen eighty four nineteen oh five and two thousand five",
        ),
        ("the 1st, 22nd and 30th", "the first twenty second and thirtieth"),
        ("the 1960s", "the nineteen sixties"),
        ("-3.14 or 50%", "minus three point one four or fifty percent"),
        ("pages 3-4", "pages three four"),
        ("$1, $2.50, £0.01", "one dollar two dollars fifty cents one penny"),
        ("$1.5 million", "one point five million dollars"),
        ("at 9:05 or 10:00", "at nine oh five or ten o'clock"),
        ("[noise] yes <UNK>, [she said]", "[noise] yes <unk> she said"),
        ("007", "zero zero seven"),
        ("MP3", "mp three"),
        ("a naïve café", "a naive cafe"),
        ("9" * 5000, " ".join(["nine"] * 5000)),
    ],
    ids=lambda value: value[:20],
)
def test_ordinary_text_becomes_dictionary_words(text, spoken):
    assert words_of(text, english()) == spoken.split()


def test_words_of_other_scripts_are_kept_whole():
    dictionary = Dictionary("नमस्ते n @ m @ s t e\nÉTÉ e t e\n")
    assert words_of("«Été», नमस्ते!", dictionary) == ["été", "नमस्ते"]
    assert words_of("किताब, बाज़ार") == ["किताब", "बाज़ार"]


def test_dictionaries_of_cmu_and_htk():
    dictionary = Dictionary(
        ";;; comment\nREAD  R EH1 D\nREAD(2)  R IY1 D\nA [a] ah sp\r\nzoo Z UW1 # a place\n"
    )
    assert [dictionary[word] for word in ("read", "a", "zoo")] == [
        ["r", "eh", "d"],
        ["ah"],
        ["z", "uw"],
    ]
    assert Dictionary("schuss S U s\nbitte b I t @\n")["schuss"] == ["S", "U", "s"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("She had.", "words"),
        ("0 46797 She had.", "words"),
        ("sh iy hh ae d", "phones"),
        ("SIL SH IY1 HH AE1 D", "phones"),
        ("h# sh iy hv ae dcl d", "timit"),
        ("0 900 h#\n900 1800 sh\n1800 2700 iy\n2700 3600 hv\n3600 4500 ae\n4500 5400 d", "timit"),
    ],
)
def test_words_or_phones(text, kind):
    transcript = read_transcript(text, load_model())
    assert transcript.kind == kind
    assert transcript.compare(labels("sil sh iy hh ae d")).counts.accuracy == 100


def test_spoken_numbers_are_not_taken_for_times():
    assert names(read_transcript("0 1 go", load_model()).phones)[:4] == ["z", "ih", "r", "ow"]


def test_an_unknown_word_is_named_and_costs_nothing():
    transcript = read_transcript("The Zorblax cat", load_model())
    counts = transcript.compare(labels("dh ah z ao r b l ae k s k ae t")).counts
    assert (transcript.unknown, counts.n, counts.accuracy) == (["zorblax"], 5, 100)


def test_a_label_file_with_scores_is_read_as_its_phones():
    transcript = read_transcript("0 100000 sh -31.5 SHE\n100000 200000 iy -2.0", load_model())
    assert (transcript.kind, names(transcript.phones)) == ("phones", ["sh", "iy"])
