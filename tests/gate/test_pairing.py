"""Nothing passes for want of evidence."""

from dataclasses import replace

import pandas as pd
import pytest

from earbench.scoring.records import Options, Score
from tests.gate.helpers import but_first, change_in, codes, failure, items, judge, study


def first_scoring(**scores):
    return but_first(items(), scores=items()[0].scoring(**scores).scores)


FAULTS = {
    "pending": but_first(items(), state="pending"),
    "unreadable": but_first(items(), state="unreadable"),
    "unscored, cancelled": but_first(items(), state="cancelled"),
    "unscored, crashed": first_scoring(quality=failure("crashed")),
    "unscored, too short": first_scoring(quality=failure("too_short")),
    "unscored, never tried": first_scoring(quality=None),
    "versions_differ": first_scoring(quality=Score(value=4, version="2")),
    "options_differ": but_first(items(), options=Options(align=False)),
    "references_differ": but_first(items(), reference="another"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_faulty_item_on_either_side_stops_a_pass(fault):
    for found in (judge(items(), FAULTS[fault]), judge(FAULTS[fault], items())):
        [finding] = found.findings
        assert found.verdict == "undecided"
        assert (finding.code, finding.items) == (fault.partition(",")[0], ["0"])
        assert change_in(found, "quality").n == 19


def test_a_failure_on_both_sides_is_still_unscored():
    crashed = FAULTS["unscored, crashed"]
    assert judge(crashed, crashed).findings[0].message == "No quality: 1 item (It is crashed)."


def test_a_silent_file_is_a_regression_however_often_it_recurs():
    silent = but_first(items(), diagnostics={"silent": True})
    assert judge(items(), silent).verdict == "regression"
    assert judge(silent, silent).verdict == "regression"
    assert judge(silent, items()).verdict == "undecided"


def test_items_may_be_added_but_not_dropped():
    grown = judge(items(19), items(20))
    assert (grown.verdict, grown.paired, change_in(grown, "lsd").left_out) == ("pass", 19, 1)
    assert judge(items(20), items(19)).findings[0].items == ["19"]
    broken_addition = items(19) + items(1, prefix="new", state="unreadable")
    assert codes(judge(items(19), broken_addition)) == ["unreadable"]


@pytest.mark.parametrize(("old", "new"), [(0, 5), (5, 0), (0, 0)])
def test_an_empty_study_does_not_pass(old, new):
    assert "empty" in codes(judge(items(old), items(new)))


def test_studies_with_nothing_in_common_do_not_pass():
    assert codes(judge(items(prefix="a"), items(prefix="b"))) == ["missing"]


@pytest.mark.parametrize("named", [True, False])
def test_two_folders_are_paired_by_what_follows_their_names(named):
    old = items(prefix="old/", condition="old" if named else None)
    found = judge(old, items(prefix="new/", condition="new" if named else None, shift=-1))
    assert (found.verdict, found.paired) == ("regression", 20)
    assert found.notes == ["Items new/* are paired with old/*."]
    worst = found.changes[0].worst[0]
    assert worst.baseline_item == worst.item.replace("new", "old")


def test_several_conditions_are_never_paired_by_guesswork():
    two = items(prefix="b/", condition="b") + items(prefix="c/", condition="c")
    assert judge(items(prefix="a/", condition="a"), two).paired == 0


def test_a_candidate_cannot_leave_a_measure_out():
    without = [each.scoring(quality=None) for each in items()]
    assert codes(judge(items(), without)) == ["measure_absent"]


@pytest.mark.parametrize(
    ("scores", "judges"),
    [
        ({}, ["quality"]),
        ({"polqa_swb": 4}, ["quality", "polqa_swb"]),
        ({"quality": None, "visqol": 4}, ["pesq_wb"]),
        ({"quality": None, "pesq_wb": failure("unavailable"), "visqol": 4}, ["visqol"]),
        ({"quality": None, "pesq_wb": None, "stoi": 0.9}, ["lsd", "stoi"]),
    ],
)
def test_the_most_trusted_of_the_baselines_measures_leads(scores, judges):
    scored = [each.scoring(**scores) for each in items()]
    found = judge(scored, scored)
    assert {n for n, each in found.measures.items() if each.role in ("leads", "gated")} == {*judges}
    assert found.verdict == "pass"
    assert all(name in found.summary for name in judges)


@pytest.mark.parametrize("code", ["unavailable", "not_applicable"])
def test_a_measure_that_always_failed_does_not_drop_out(code):
    scored = [each.scoring(quality=failure(code), pesq_wb=None) for each in items()]
    assert codes(judge(scored, scored)) == ["unscored"]


def test_a_measure_that_only_informs_may_fail_or_be_left_out():
    assert judge(items(), first_scoring(pesq_wb=failure("crashed"), lsd=None)).verdict == "pass"


def test_a_set_of_mixed_rates_is_gated_on_the_pesq_of_each():
    def mixed(pesq_nb):
        narrow = items(prefix="nb", diagnostics={"reference_rate": 8000})
        scored = items() + [each.scoring(pesq_wb=None, pesq_nb=pesq_nb) for each in narrow]
        return [each.scoring(quality=None) for each in scored]

    assert judge(mixed(4), mixed(4)).verdict == "pass"
    assert judge(mixed(4), mixed(4), "[measures.pesq_wb]").verdict == "pass"
    assert change_in(judge(mixed(4), mixed(3.5)), "pesq_nb").verdict == "regression"


def unreferenced(score=4.0, **diagnostics):
    unknown = ("delay_ms", "delay_method", "gain_db", "polarity", "missing_speech")
    blank = dict.fromkeys([*unknown, "reference_rate", "reference_seconds", "reference_channels"])
    scores = {"dnsmos_ovrl": 3.0, "distill_mos": score}
    return [
        replace(each, reference=None, scores=scores, diagnostics=blank | diagnostics)
        for each in items()
    ]


def test_items_with_no_reference_are_judged_and_the_measure_is_named():
    before = unreferenced()
    assert judge(before, before).summary.startswith("Pass. No regression in 20 items, by distill_m")
    assert judge(before, unreferenced(3.7)).summary.startswith("Regression. distill_mos: worse")
    for level_db in (-36, -16):
        assert "level: -26 to" in judge(before, unreferenced(degraded_level_db=level_db)).summary
    noise = judge(before, [unreferenced(failure("no_speech"))[0], *before[1:]])
    assert (noise.verdict, codes(noise), noise.worst[0].item) == ("regression", ["silent"], "0")


@pytest.mark.filterwarnings("ignore:No row names an item")
def test_the_anchors_of_a_listening_test_are_not_the_gates_business():
    old, new = (study(items(prefix=f"{name}/", condition=name)) for name in ("old", "new"))
    anchors = pd.DataFrame({"item": ["anchor/0"], "condition": ["anchor35"], "mos": [1.5]})
    for found in (new.join(anchors).compare(old), new.compare(old.join(anchors))):
        assert (found.verdict, found.paired) == ("pass", 20)


def test_an_item_that_no_measure_applies_to_is_not_judged():
    scored = but_first(items(), scores=dict.fromkeys(items()[0].scores, failure("too_short")))
    assert codes(judge(scored, scored)) == ["unscored"]


def test_a_transcript_matters_only_to_measures_that_read_it():
    old = [each.scoring(phone_accuracy_text=50) for each in items(options=Options(transcript="a"))]
    new = [replace(each, options=Options(transcript="b")) for each in old]
    assert judge(old, new).verdict == "pass"
    assert codes(judge(old, new, "[measures.phone_accuracy_text]")) == ["options_differ"]
