"""Does it sound worse?"""

from dataclasses import replace

import numpy as np
import pytest

from tests.gate.helpers import change_in, codes, conditions, items, judge, wobble


@pytest.mark.parametrize(
    ("changes", "row", "rule"),
    [
        (wobble(20, 0, 0), "pass", None),
        (wobble(20, 0.4, 0.1), "improved", None),
        (wobble(20, -0.15, 0.05), "regression", "mean"),
        # Certain but within the margin, and beyond the margin but likely by chance.
        (wobble(20, -0.09, 0.001), "pass", None),
        ([-0.1] * 20, "pass", None),
        (wobble(20, -0.12, 0.3), "pass", None),
        # A loss on a part of the files, whether the others are the same or only nearly so.
        ([-0.2] * 3 + [0] * 55, "regression", "mean"),
        ([-0.2] * 3 + wobble(55, 0, 0.003), "regression", "mean"),
        ([-0.9, *np.linspace(-0.2, -0.02, 21), *[0] * 36], "regression", "mean"),
        # Too large to wave through, or too few to tell.
        (wobble(10, -0.7, 1), "undecided", "chance"),
        ([-0.6, -0.4, 0.4], "undecided", "chance"),
        # With no sign of luck, nothing is put down to chance.
        ([-0.3], "regression", "mean"),
        (wobble(3, -0.15, 0.1), "regression", "mean"),
        ([0], "pass", None),
        ([-0.6, 0.2, 0.2, 0.2], "regression", "item"),
        (wobble(3, -0.3, 0.01), "regression", "mean"),
        # Neither a general improvement nor a file that was mended hides a broken one.
        ([*wobble(19, 0.8, 0.05), -0.6], "regression", "item"),
        ([1, -1] + [0] * 18, "regression", "item"),
        ([*wobble(39, 0, 0.1), -2], "regression", "item"),
        ([*wobble(39, 0, 0.15), -3], "regression", "item"),
        ([*wobble(19, 0, 0.5), -2], "pass", None),
    ],
)
def test_the_verdict_on_a_change(changes, row, rule):
    found = judge(items(len(changes)), items(shift=changes))
    change = change_in(found, "quality")
    assert (change.verdict, change.rule) == (row, rule)
    assert found.verdict == row.replace("improved", "pass")
    assert change.change == pytest.approx(np.mean(changes))


def test_a_loss_that_passes_as_chance_is_pointed_out():
    found = judge(items(), items(shift=wobble(20, -0.3, 0.8)))
    assert found.verdict == "pass"
    assert found.notes[0].startswith("Put down to chance: a loss in quality.")


def test_other_measures_inform_unless_the_policy_names_them():
    rise, fall = ([each.scoring(lsd=lsd) for each in items()] for lsd in (5.0, 3.0))
    found = judge(items(), rise)
    assert (found.verdict, change_in(found, "lsd").verdict) == ("pass", "informs")
    assert judge(items(), rise, "[measures.lsd]").verdict == "regression"
    assert judge(items(), fall, "[measures.lsd]").verdict == "pass"


def test_polqa_fails_a_build_by_itself():
    old, new = ([each.scoring(polqa_swb=score) for each in items()] for score in (4.2, 4.0))
    assert judge(old, new).summary.startswith("Regression. polqa_swb: worse by 0.2")


def test_one_broken_file_fails_and_is_named():
    found = judge(items(100), items(shift=[0] * 57 + [-2] + [0] * 42))
    [worst] = change_in(found, "quality").worst
    assert found.verdict == "regression"
    assert (worst.item, worst.change, worst.broken) == ("57", pytest.approx(-2), True)
    assert (found.identical, found.worst[0].reason) == (99, "quality 3.6 to 1.6.")


def test_a_gain_in_one_condition_does_not_hide_a_loss_in_another():
    found = judge(conditions(low=0, high=0), conditions(low=-0.3, high=0.3))
    verdicts = [change_in(found, "quality", name).verdict for name in (None, "low", "high")]
    assert verdicts == ["pass", "regression", "improved"]
    assert found.summary.startswith("Regression. quality on low: worse by 0.3")


def test_conditions_that_did_not_change_are_no_evidence_of_chance():
    doubtful = [0.3, *wobble(9, -0.6, 0.3)]
    others = dict.fromkeys("bcdef", 0)
    found = judge(conditions(a=0, **others), conditions(a=doubtful, **others))
    assert change_in(found, "quality", "a").verdict == "regression"


def test_a_random_condition_among_steady_ones_keeps_its_allowance_for_chance():
    others = dict.fromkeys("bcd", 0)
    found = judge(conditions(a=0, **others), conditions(a=wobble(10, -0.2, 0.8), **others))
    assert found.verdict == "pass"


def test_significance_is_corrected_over_the_conditions_that_changed():
    doubtful, noise = [0.3, *wobble(9, -0.5, 0.3)], wobble(10, 0.05, 0.3)
    before = conditions(**dict.fromkeys("abcdef", 0))
    found = judge(before, conditions(a=doubtful, **dict.fromkeys("bcdef", noise)))
    assert change_in(found, "quality", "a").p < 0.01
    assert found.verdict == "pass"


def test_small_conditions_can_tell_together():
    before, after = (dict.fromkeys("abcdefgh", each) for each in ([0] * 4, [-0.5, -0.5, -0.4, 0.3]))
    found = judge(conditions(**before), conditions(**after))
    assert (found.verdict, change_in(found, "quality", "a").verdict) == ("regression", "undecided")


def test_many_items_of_one_talker_count_once():
    changes = np.repeat([-0.6, -0.6, -0.5, -0.1, 0.05, 0.05, 0.05, 0.3], 10)
    untagged = items(shift=list(changes))
    tagged = [replace(each, tags={"talker": str(n // 10)}) for n, each in enumerate(untagged)]
    assert judge(items(80), untagged).verdict == "regression"
    found = judge(items(80), tagged)
    assert (found.verdict, change_in(found, "quality").units) == ("pass", 8)


def test_a_regression_outranks_what_cannot_be_judged():
    found = judge(items(), items(19, shift=-0.5))
    assert (found.verdict, codes(found)) == ("regression", ["missing"])
