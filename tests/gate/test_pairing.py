"""Nothing passes for want of evidence."""

from dataclasses import replace

import pytest

from earbench.scoring.records import Options, Score
from tests.gate.helpers import but_first, change_in, codes, failure, items


def first_scoring(**scores):
    return but_first(items(), scores=items()[0].scoring(**scores).scores)


FAULTS = {
    "pending": but_first(items(), state="pending"),
    "unreadable": but_first(items(), state="unreadable"),
    "unscored, cancelled": but_first(items(), state="cancelled"),
    "unscored, crashed": first_scoring(pesq_wb=failure("crashed")),
    "unscored, too short": first_scoring(pesq_wb=failure("too_short")),
    "unscored, never tried": first_scoring(pesq_wb=None),
    "unscored, no gain": but_first(items(), diagnostics={"gain_db": None}),
    "versions_differ": first_scoring(lsd=Score(value=4, version="2")),
    "options_differ": but_first(items(), options=Options(align=False)),
    "references_differ": but_first(items(), reference="another"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_faulty_item_on_either_side_stops_a_pass(studies, fault):
    for found in (studies.judge(items(), FAULTS[fault]), studies.judge(FAULTS[fault], items())):
        [finding] = found.findings
        assert found.verdict == "undecided"
        assert (finding.code, finding.items) == (fault.partition(",")[0], ["0"])
        assert min(change.n for change in found.changes) == 19


def test_a_failure_on_both_sides_is_still_unscored(studies):
    crashed = FAULTS["unscored, crashed"]
    assert studies.judge(crashed, crashed).summary.endswith("No pesq_wb: 1 item (It is crashed).")


def test_a_silent_file_is_a_regression_however_often_it_recurs(studies):
    silent = but_first(items(), diagnostics={"silent": True})
    assert studies.judge(items(), silent).verdict == "regression"
    assert studies.judge(silent, silent).verdict == "regression"
    assert studies.judge(silent, items()).verdict == "undecided"


def test_items_may_be_added_but_not_dropped(studies):
    grown = studies.judge(items(19), items(20))
    assert (grown.verdict, grown.paired, change_in(grown, "lsd").left_out) == ("pass", 19, 1)
    assert studies.judge(items(20), items(19)).findings[0].items == ["19"]
    broken_addition = items(19) + items(1, prefix="new", state="unreadable")
    assert codes(studies.judge(items(19), broken_addition)) == ["unreadable"]


@pytest.mark.parametrize(("old", "new"), [(0, 5), (5, 0), (0, 0)])
def test_an_empty_study_does_not_pass(studies, old, new):
    assert "empty" in codes(studies.judge(items(old), items(new)))


def test_studies_with_nothing_in_common_do_not_pass(studies):
    assert codes(studies.judge(items(prefix="a"), items(prefix="b"))) == ["missing"]


@pytest.mark.parametrize("named", [True, False])
def test_two_folders_are_paired_by_what_follows_their_names(studies, named):
    old = items(prefix="old/", condition="old" if named else None)
    found = studies.judge(old, items(prefix="new/", condition="new" if named else None, pesq=-1))
    assert (found.verdict, found.paired) == ("regression", 20)
    assert found.notes == ["Items new/* are paired with old/*."]
    worst = found.changes[0].worst[0]
    assert worst.baseline_item == worst.item.replace("new", "old")


def test_several_conditions_are_never_paired_by_guesswork(studies):
    two = items(prefix="b/", condition="b") + items(prefix="c/", condition="c")
    assert studies.judge(items(prefix="a/", condition="a"), two).paired == 0


def test_a_candidate_cannot_leave_a_measure_out(studies):
    without_pesq = [each.scoring(pesq_wb=None, quality=4.5) for each in items()]
    assert codes(studies.judge(items(), without_pesq)) == ["measure_absent"]


@pytest.mark.parametrize(
    ("scores", "gated"),
    [
        ({"stoi": 0.9, "quality": 4}, ["pesq_wb", "lsd", "phone_accuracy"]),
        ({"pesq_wb": failure("unavailable"), "visqol": 4}, ["visqol", "lsd", "phone_accuracy"]),
        ({"pesq_wb": None, "phone_accuracy": None}, ["lsd"]),
        ({"pesq_wb": None, "phone_accuracy": None, "lsd": None, "stoi": 0.9}, ["stoi"]),
    ],
)
def test_the_default_measures_are_chosen_among_the_baselines(studies, scores, gated):
    scored = [each.scoring(**scores) for each in items()]
    found = studies.judge(scored, scored)
    assert list(found.measures) == [*gated, "bandwidth", "level_error", "missing_speech"]
    assert found.verdict == "pass"


@pytest.mark.parametrize("code", ["unavailable", "not_applicable"])
def test_a_measure_that_always_failed_does_not_drop_out(studies, code):
    scored = [each.scoring(pesq_wb=failure(code)) for each in items()]
    assert codes(studies.judge(scored, scored)) == ["unscored"]


def test_a_set_of_mixed_rates_is_gated_on_the_pesq_of_each(studies):
    def mixed(pesq_nb):
        narrow = items(prefix="nb", diagnostics={"reference_rate": 8000})
        return items() + [each.scoring(pesq_wb=None, pesq_nb=pesq_nb) for each in narrow]

    assert studies.judge(mixed(4), mixed(4)).verdict == "pass"
    assert studies.judge(mixed(4), mixed(4), "[measures.pesq_wb]").verdict == "pass"
    assert change_in(studies.judge(mixed(4), mixed(3.5)), "pesq_nb").verdict == "regression"


def test_an_item_that_no_measure_applies_to_is_not_judged(studies):
    scored = but_first(items(), scores=dict.fromkeys(items()[0].scores, failure("too_short")))
    assert codes(studies.judge(scored, scored)) == ["unscored"]


def test_a_transcript_matters_only_to_measures_that_read_it(studies):
    old = [each.scoring(phone_accuracy_text=50) for each in items(options=Options(transcript="a"))]
    new = [replace(each, options=Options(transcript="b")) for each in old]
    assert studies.judge(old, new).verdict == "pass"
    assert codes(studies.judge(old, new, "[measures.phone_accuracy_text]")) == ["options_differ"]
