"""Which study of a series is the baseline."""

from random import Random

import pytest
from sqlalchemy import func, select

from earbench.db.models.series import CachedVerdict
from earbench.errors import ConflictError, InputError, NotFoundError
from tests.gate.helpers import but_first, codes, items

SERIES = "opus/main"
GOOD, BAD = items(10), items(10, shift=-0.5)


def run(studies, name, scored, branch="main", series=SERIES):
    return studies.add(name, scored, series=series, branch=branch)


def outcome(studies, name, policy=None):
    found = studies.compare(name, policy=policy)
    return found.verdict, found.baseline and found.baseline.name


def test_the_first_study_is_not_judged_and_starts_the_series(studies):
    first = studies.compare(run(studies, "a", GOOD))
    assert (first.verdict, codes(first)) == ("undecided", ["no_baseline"])
    assert "starts opus/main" in first.notes[0]
    assert outcome(studies, run(studies, "b", GOOD)) == ("pass", "a")
    assert outcome(studies, run(studies, "c", GOOD)) == ("pass", "b")
    assert outcome(studies, "a") == ("undecided", None)


def test_a_first_study_that_is_incomplete_or_under_a_floor_starts_nothing(studies):
    floor = "measures.quality.floor = 3.5"
    run(studies, "unreadable", but_first(GOOD, state="unreadable"))
    assert outcome(studies, run(studies, "low", BAD), floor) == ("regression", None)
    assert outcome(studies, run(studies, "good", GOOD), floor) == ("undecided", None)


def test_a_retry_cannot_turn_green_though_nobody_saw_the_failure(studies):
    run(studies, "good", GOOD)
    run(studies, "bad", BAD)
    assert outcome(studies, run(studies, "retry", BAD)) == ("regression", "good")
    assert outcome(studies, run(studies, "bad", BAD)) == ("regression", "good")
    assert outcome(studies, run(studies, "mended", GOOD)) == ("pass", "good")


@pytest.mark.parametrize(
    "scored",
    [GOOD[1:], but_first(GOOD, state="pending"), but_first(GOOD, reference="another")],
)
def test_a_study_that_could_not_be_judged_is_no_baseline(studies, scored):
    run(studies, "good", GOOD)
    run(studies, "unjudged", scored)
    assert outcome(studies, run(studies, "retry", scored)) == ("undecided", "good")


def test_a_stored_verdict_lapses_when_the_study_changes(studies):
    for name in "abc":
        run(studies, name, GOOD)
    assert outcome(studies, "c") == ("pass", "b")
    run(studies, "b", BAD)
    assert outcome(studies, "c") == ("pass", "a")


def test_earlier_studies_are_judged_by_the_same_policy(studies):
    run(studies, "a", GOOD)
    run(studies, "b", BAD)
    run(studies, "c", BAD)
    assert outcome(studies, "c", "measures.quality.margin = 0.6") == ("pass", "b")
    assert outcome(studies, "c") == ("regression", "a")


def test_a_new_measure_does_not_restart_the_series(studies):
    run(studies, "good", GOOD)
    for name in ("bad", "retry"):
        run(studies, name, [each.scoring(stoi=0.9) for each in BAD])
        assert outcome(studies, name, "[measures.stoi]") == ("regression", "good")


def test_trying_many_policies_does_not_fill_the_database(studies):
    run(studies, "a", GOOD)
    run(studies, "b", GOOD)
    for margin in range(12):
        studies.compare("b", policy=f"measures.lsd.margin = {margin}")
    with studies.database.reading() as session:
        assert session.scalar(select(func.count()).select_from(CachedVerdict)) == 8


@pytest.mark.parametrize(
    ("series", "trunk", "policy"),
    [
        ("opus", "main", None),
        ("opus", "master", None),
        ("opus/release/1.5", "release/1.5", None),
        ("opus", "develop", 'trunk = "develop"'),
    ],
)
def test_a_pull_request_is_never_a_baseline(studies, series, trunk, policy):
    run(studies, "adds the gate", GOOD, "7/merge", series)
    run(studies, "trunk", GOOD, trunk, series)
    run(studies, "better", items(10, shift=0.5), "8/merge", series)
    for name, branch in (("pushed again", "8/merge"), ("next", trunk)):
        assert outcome(studies, run(studies, name, GOOD, branch, series), policy) == (
            "pass",
            "trunk",
        )


def test_a_pin_accepts_a_regression_and_holds_until_it_is_released(studies):
    run(studies, "good", GOOD)
    studies.pin(SERIES, run(studies, "cheaper", BAD))
    assert outcome(studies, "cheaper") == ("regression", "good")
    assert outcome(studies, run(studies, "c", BAD)) == ("pass", "cheaper")
    assert outcome(studies, run(studies, "d", BAD)) == ("pass", "cheaper")
    studies.unpin(SERIES)
    assert outcome(studies, "d") == ("pass", "c")


def test_pinning_an_older_study_undoes_a_mistaken_pin(studies):
    run(studies, "good", GOOD)
    studies.pin(SERIES, run(studies, "bad", BAD))
    studies.pin(SERIES, "good")
    studies.unpin(SERIES)
    assert outcome(studies, run(studies, "retry", BAD)) == ("regression", "good")


def test_a_pinned_study_may_gain_measures_but_not_other_audio(studies):
    studies.pin(SERIES, run(studies, "release", GOOD))
    run(studies, "release", GOOD)
    assert outcome(studies, run(studies, "a", GOOD)) == ("pass", "release")
    run(studies, "release", BAD)
    assert codes(studies.compare(run(studies, "b", BAD))) == ["pin_changed"]


def test_an_incomplete_study_cannot_be_pinned(studies):
    with pytest.raises(ConflictError, match="pending"):
        studies.pin(SERIES, run(studies, "a", but_first(GOOD, state="pending")))


def test_naming_a_baseline(studies):
    run(studies, "a", GOOD)
    studies.add("local", BAD)
    assert studies.compare("local", SERIES).baseline.name == "a"
    with pytest.raises(InputError, match="its own baseline"):
        studies.compare("a", "a")
    with pytest.raises(InputError, match="in no series"):
        studies.compare("local")
    with pytest.raises(NotFoundError, match="no study or series"):
        studies.compare("local", "opus/mian")


def test_small_losses_add_up_from_the_last_accepted_study(studies):
    for step in range(5):
        run(studies, f"s{step}", items(10, shift=-0.04 * step, condition="opus"))
    run(studies, "request", items(10, shift=-1, condition="opus"), branch="9/merge")
    found = studies.compare("s3")
    assert (codes(found), found.baseline.name) == (["creep"], "s2")
    assert "Added up since s0, quality on opus: worse by 0.12" in found.summary
    trend = studies.trend(SERIES, branch="main", condition="opus")
    verdicts = ["undecided", "pass", "pass", "regression", "regression"]
    assert [point.verdict for point in reversed(trend.items)] == verdicts
    assert trend.items[0].means["quality"] == pytest.approx(trend.items[4].means["quality"] - 0.16)

    studies.pin(SERIES, "s3")
    studies.unpin(SERIES)
    page = studies.trend(SERIES, offset=1, limit=3)
    assert [point.baseline for point in page.items] == ["s3", "s2", "s1"]
    assert (page.total, page.next_offset, page.items[1].accepted) == (6, 4, True)
    assert studies.compare("s4").verdict == studies.trend(SERIES).drift.verdict == "pass"


def test_a_gain_does_not_pay_for_a_later_loss(studies):
    run(studies, "first", BAD)
    run(studies, "better", GOOD)
    assert outcome(studies, run(studies, "back", BAD)) == ("regression", "better")


def test_the_drift_is_that_of_the_newest_run_though_it_failed(studies):
    for number, scored in enumerate([GOOD, GOOD, BAD, BAD]):
        run(studies, f"s{number}", scored)
    run(studies, "request", GOOD, branch="9/merge")
    drift = studies.trend(SERIES).drift
    assert (drift.study.name, drift.baseline.name, drift.verdict) == ("s3", "s0", "regression")


@pytest.mark.parametrize("seed", range(3))
def test_a_run_has_one_baseline_and_one_verdict_everywhere(studies, seed):
    random = Random(seed)
    names = []
    for number in range(8):
        scored = items(10, shift=random.choice([0, -0.06, -0.12, -0.5]))
        names.append(run(studies, f"s{number}", scored, random.choice(["main", "main", "7/merge"])))
        studies.set_policy(names[-1], random.choice([None, None, "measures.quality.margin = 0.7"]))
        if random.random() < 0.3:
            studies.pin(SERIES, random.choice(names))
        if random.random() < 0.2:
            studies.unpin(SERIES)
    for point in studies.trend(SERIES).items:
        found = studies.compare(point.study)
        assert outcome(studies, point.study) == (point.verdict, point.baseline)
        assert found.summary == point.summary


def test_a_lenient_policy_on_one_run_does_not_make_it_the_baseline_of_others(studies):
    run(studies, "good", GOOD)
    studies.set_policy(run(studies, "tried", BAD), "measures.quality.margin = 0.7")
    assert outcome(studies, "tried") == ("pass", "good")
    assert outcome(studies, run(studies, "retry", BAD)) == ("regression", "good")
