import random
import re
import shutil
import subprocess
from functools import cache

import pytest

from earbench.asr import edits
from earbench.asr.comparison import WILDCARD, compare
from earbench.asr.counts import Counts
from earbench.asr.phones import PHONE_CLASS, phone_classes
from tests.asr.helpers import labels


def counts_of(said, heard, mode="htk"):
    found = compare(labels(said), labels(heard), mode).counts
    return found.hits, found.substitutions, found.deletions, found.insertions


def random_pairs(count, longest):
    """A small alphabet, so that ties are common."""
    rng = random.Random(0)

    def sentence(shortest):
        return " ".join(rng.choices("abcd", k=rng.randint(shortest, longest)))

    return [(sentence(1), sentence(0)) for _ in range(count)]


def damaged(said, rng):
    heard = []
    for name in said:
        chance = rng.random()
        if chance > 0.1:
            heard.append(name if chance > 0.25 else str(rng.randrange(39)))
        if chance > 0.95:
            heard.append(str(rng.randrange(39)))
    return heard


def test_summary_has_the_form_and_rates_of_hresults():
    counts = Counts(hits=1684, deletions=39, substitutions=15, insertions=8)
    assert counts.summary() == "%Corr=96.89, Acc=96.43 [H=1684, D=39, S=15, I=8, N=1738]"


def test_nothing_recognised_is_all_deletions_and_insertions_take_accuracy_below_zero():
    assert counts_of("a b c", "") == (0, 0, 3, 0)
    assert compare(labels("a"), labels("x y z")).counts.accuracy == -200
    assert compare([], labels("a")).counts.accuracy is None


def test_costs_differ_between_modes():
    # Three substitutions cost 30 and four gaps 28 in HTK; in NIST's costs they tie at 12.
    assert counts_of("a b c", "c x y", "htk") == (1, 0, 2, 2)
    assert counts_of("a b c", "c x y", "sclite") == (0, 3, 0, 0)
    assert counts_of("a b c", "x y a", "nist") == (1, 0, 2, 2)
    assert counts_of("a b c", "x y a", "sclite") == (0, 3, 0, 0)


@pytest.mark.parametrize("mode", list(edits.COSTS))
def test_the_alignment_is_the_cheapest(mode):
    costs = edits.COSTS[mode]

    @cache
    def least(said, heard):
        if not said or not heard:
            return costs.gap * len(said + heard)
        both = least(said[1:], heard[1:]) + costs.substitution * (said[0] != heard[0])
        return min(both, costs.gap + least(said[1:], heard), costs.gap + least(said, heard[1:]))

    for said, heard in random_pairs(100, 10):
        _, substituted, deleted, inserted = counts_of(said, heard, mode)
        cost = costs.substitution * substituted + costs.gap * (deleted + inserted)
        assert cost == least(said.replace(" ", ""), heard.replace(" ", ""))


@pytest.mark.skipif(shutil.which("sctk") is None, reason="needs NIST's sctk")
def test_counts_equal_sclites_on_a_thousand_pairs(tmp_path):
    pairs = random_pairs(1000, 25)
    for side, name in enumerate(("ref", "hyp")):
        lines = (f"{pair[side]} (s_{number:04})\n" for number, pair in enumerate(pairs))
        (tmp_path / name).write_text("".join(lines))
    command = "sctk sclite -r ref trn -h hyp trn -i spu_id -o pralign stdout"
    report = subprocess.run(
        command.split(), cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    theirs = re.findall(r"Scores: \(#C #S #D #I\) (\d+) (\d+) (\d+) (\d+)", report)
    assert [tuple(map(int, row)) for row in theirs] == [counts_of(*p, "sclite") for p in pairs]


def test_wildcards_take_labels_without_counting_them():
    said = [*labels("a b"), *[WILDCARD] * 4, *labels("c d")]
    assert compare(said, labels("a b x y z c d")).counts == Counts(hits=4)
    assert compare(said, labels("a b c x")).counts == Counts(hits=3, substitutions=1)


def test_errors_are_blamed_on_the_class_of_the_phone():
    classes = compare(labels("s iy m"), labels("f iy m t")).by_phone_class(PHONE_CLASS)
    assert classes == {
        "fricative": Counts(substitutions=1),
        "nasal": Counts(hits=1),
        "stop": Counts(insertions=1),
        "vowel": Counts(hits=1),
    }


@pytest.mark.parametrize(("gap", "tolerance"), [(0, 0), (700, 8)])
def test_cutting_long_sequences_hardly_changes_the_counts(gap, tolerance, monkeypatch):
    rng = random.Random(1)
    said = [str(rng.randrange(39)) for _ in range(4000)]
    heard = damaged(said[:1500], rng) + damaged(said[1500 + gap :], rng)
    exact = counts_of(" ".join(said), " ".join(heard))
    monkeypatch.setattr(edits, "EXACT_CELLS", 1200**2)
    assert counts_of(" ".join(said), " ".join(heard)) == pytest.approx(exact, abs=tolerance)


@pytest.mark.parametrize("heard", [["a", "b"] * 3000, ["x"] * 5000, ["a"] * 7, []])
def test_long_sequences_without_anchors_use_every_label_once(heard, monkeypatch):
    monkeypatch.setattr(edits, "EXACT_CELLS", 500**2)
    said = ["a", "b"] * 3000
    rows, columns = zip(*edits.align(said, heard), strict=True)
    assert [row for row in rows if row is not None] == list(range(len(said)))
    assert [column for column in columns if column is not None] == list(range(len(heard)))


def test_phones_have_classes_in_the_alphabets_that_are_known_and_in_no_other():
    assert set(phone_classes(["ix", "AH0", "ax-h", "h#"]).values()) == {"vowel"}
    ipa = {"ˈaɪ": "vowel", "y": "vowel", "ẽ": "vowel", "t͡ʃ": "affricate", "pʰ": "stop"}  # noqa: RUF001
    ipa |= {"ç": "fricative", "j": "approximant", "ŋ": "nasal"}
    assert phone_classes(ipa) == ipa
    # SAMPA shares its consonants with ARPAbet, so only its vowels would go missing.
    assert phone_classes(["p", "t", "k", "s", "m", "@", "I", "i:", "{"]) == {}
