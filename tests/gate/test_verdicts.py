"""What makes a change a regression."""

from dataclasses import replace

import numpy as np
import pytest

from tests.gate.helpers import but_first, change_in, codes, items


def wobble(count, mean, deviation, seed=0):
    """Changes with exactly this mean and standard deviation."""
    noise = np.random.default_rng(seed).normal(size=count)
    return list(mean + deviation * (noise - noise.mean()) / noise.std(ddof=1))


@pytest.mark.parametrize(
    ("changes", "verdict", "row"),
    [
        (wobble(20, 0, 0), "pass", "pass"),
        (wobble(20, 0.4, 0.1), "pass", "improved"),
        (wobble(20, -0.1, 0.05), "regression", "regression"),
        # Certain but within the margin, and beyond the margin but likely by chance.
        (wobble(20, -0.04, 0.001), "pass", "pass"),
        (wobble(20, -0.06, 0.3), "pass", "pass"),
        # Too large to wave through, though it is not significant.
        ([-0.9] * 3 + [0] * 7, "undecided", "undecided"),
        (wobble(10, -0.6, 1), "undecided", "undecided"),
        ([-1.5, 1.5, 0, 0], "undecided", "undecided"),
        ([0], "pass", "pass"),
        ([-0.3], "undecided", "undecided"),
        ([-1.5], "regression", "regression"),
        (wobble(3, -0.15, 0.1), "undecided", "undecided"),
        (wobble(3, -0.6, 0.02), "regression", "regression"),
    ],
)
def test_the_verdict_on_a_mean(studies, changes, verdict, row):
    found = studies.judge(items(len(changes)), items(pesq=changes))
    assert (found.verdict, change_in(found, "pesq_wb").verdict) == (verdict, row)
    assert change_in(found, "pesq_wb").change == pytest.approx(np.mean(changes))


def test_a_loss_that_passes_as_chance_is_pointed_out(studies):
    found = studies.judge(items(), items(pesq=wobble(20, -0.3, 0.8)))
    assert found.verdict == "pass"
    assert found.notes[0].startswith("Beyond the margin but within chance: pesq_wb.")


def test_a_distance_is_worse_when_it_rises(studies):
    rise, fall = ([each.scoring(lsd=lsd) for each in items()] for lsd in (5.0, 3.0))
    assert studies.judge(items(), rise).verdict == "regression"
    assert studies.judge(items(), fall).verdict == "pass"


def test_one_broken_file_fails_and_is_named(studies):
    found = studies.judge(items(100), items(pesq=[0] * 57 + [-2] + [0] * 42))
    [worst] = change_in(found, "pesq_wb").worst
    assert found.verdict == "regression"
    assert (worst.item, worst.change, worst.broken) == ("57", pytest.approx(-2), True)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("bandwidth", {"degraded_bandwidth_hz": 4000}),
        ("level_error", {"gain_db": -40}),
        ("level_error", {"gain_db": 8}),
        ("missing_speech", {"missing_speech": 0.3}),
    ],
)
def test_damage_that_no_measure_hears_fails(studies, name, damage):
    for candidate in (items(diagnostics=damage), but_first(items(), diagnostics=damage)):
        found = studies.judge(items(), candidate)
        assert [c.measure for c in found.changes if c.verdict == "regression"] == [name]
    assert studies.judge(items(diagnostics=damage), items()).verdict == "pass"


def conditions(**changes):
    return [
        each
        for name, pesq in changes.items()
        for each in items(10, pesq=pesq, prefix=f"{name}/", condition=name)
    ]


def test_a_gain_in_one_condition_does_not_hide_a_loss_in_another(studies):
    found = studies.judge(conditions(low=0, high=0), conditions(low=-0.3, high=0.3))
    verdicts = [change_in(found, "pesq_wb", name).verdict for name in (None, "low", "high")]
    assert verdicts == ["pass", "regression", "improved"]
    assert found.summary.startswith("Regression. pesq_wb on low: worse by 0.3")


def test_significance_is_corrected_over_measures_and_conditions(studies):
    doubtful = wobble(10, -0.1, 0.08)
    alone = studies.judge(conditions(a=0), conditions(a=doubtful))
    others = dict.fromkeys("bcdef", 0)
    among_many = studies.judge(conditions(a=0, **others), conditions(a=doubtful, **others))
    assert change_in(alone, "pesq_wb", "a").p == change_in(among_many, "pesq_wb", "a").p
    assert (alone.verdict, among_many.verdict) == ("regression", "pass")


def test_many_items_of_one_talker_count_once(studies):
    changes = np.repeat([-0.6, -0.5, 0.1, 0.1, 0, 0, 0.1, 0.1], 10)
    untagged = items(pesq=list(changes))
    tagged = [replace(each, tags={"talker": str(n // 10)}) for n, each in enumerate(untagged)]
    assert studies.judge(items(80), untagged).verdict == "regression"
    found = studies.judge(items(80), tagged)
    assert (found.verdict, change_in(found, "pesq_wb").units) == ("pass", 8)


def test_a_regression_outranks_what_cannot_be_judged(studies):
    found = studies.judge(items(), items(19, pesq=-0.5))
    assert (found.verdict, codes(found)) == ("regression", ["missing"])


def ladder(saving=0.0, codec="opus"):
    """The quality at a rate is what the baseline has at `1 / (1 - saving)` times that rate."""
    return [
        replace(each, tags={"bitrate": f"{rate} kbps", "codec": codec}).scoring(
            pesq_wb=np.log(rate / (1 - saving)), lsd=9 - np.log(rate / (1 - saving))
        )
        for rate in (8, 12, 16, 24)
        for each in items(3, prefix=f"{codec}-{rate}/", condition=f"{codec}-{rate}")
    ]


def test_bitrate_tags_give_a_delta_rate_for_each_codec(studies):
    found = studies.judge(ladder() + ladder(codec="amr"), ladder(0.2) + ladder(codec="amr"))
    rates = {(c.codec, c.measure): c.bd_rate_percent for c in found.rate_quality}
    assert [rates["opus", "pesq_wb"], rates["opus", "lsd"]] == pytest.approx([-20, -20])
    assert rates["amr", "pesq_wb"] == pytest.approx(0)
    assert rates["opus", "phone_accuracy"] is None
    assert [point.bitrate for point in found.rate_quality[0].candidate] == [8, 12, 16, 24]


def test_a_bitrate_that_is_no_number_is_pointed_out(studies):
    found = studies.judge(items(), items(tags={"bitrate": "high"}))
    assert found.rate_quality == []
    assert "'high'" in found.notes[0]
