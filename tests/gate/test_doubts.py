"""Can the measures tell?"""

import pytest

from earbench.gate.policy import Policy
from earbench.gate.records import Listened
from earbench.gate.verdict import compare
from tests.gate.helpers import but_first, change_in, codes, items, judge, quality, study, wobble

REGENERATED = {"delay_method": "envelope", "polarity": "unknown"}


def build(change=0.0, noisiness=0.0, colouration=0.0, pesq=0.0, **fields):
    parts = {"noisiness": 4 + noisiness, "colouration": 4 + colouration}
    return [
        each.scoring(quality=quality(3 + shift, **parts), pesq_wb=3 + pesq)
        for each, shift in zip(items(**fields), wobble(20, change, abs(change) / 5), strict=True)
    ]


@pytest.mark.parametrize(
    ("candidate", "verdict"),
    [
        (build(-0.3, noisiness=-0.4), "regression"),
        (build(0.3, noisiness=0.4), "pass"),
        # One kind of damage for another.
        (build(-0.45, noisiness=-0.8, colouration=0.3), "undecided"),
        (build(0.0, noisiness=-0.3, colouration=0.3), "undecided"),
        (build(0.3, noisiness=-0.3, colouration=0.6), "undecided"),
        (build(-0.6, noisiness=-0.9, colouration=0.3), "regression"),
        (build(0.6, noisiness=-0.3, colouration=0.9), "pass"),
        # Another opinion score.
        (build(-0.3, pesq=0.4), "undecided"),
        (build(0.0, pesq=-0.4), "undecided"),
        (build(0.0, pesq=-0.2), "pass"),
        (build(0.9, pesq=-0.4), "pass"),
        # A codec that regenerates the waveform is charged for it.
        (build(-0.8, diagnostics=REGENERATED), "undecided"),
        (build(0.0, diagnostics=REGENERATED), "undecided"),
        (build(-1.2, diagnostics=REGENERATED), "regression"),
        (build(0.6, diagnostics=REGENERATED), "pass"),
    ],
)
def test_a_small_change_between_kinds_of_damage_is_undecided(candidate, verdict):
    found = judge(build(), candidate)
    assert found.verdict == verdict
    assert (change_in(found, "quality").rule == "doubt") == (verdict == "undecided")
    assert judge(build(), candidate, "resolution = 0").verdict != "undecided"


TRADE = build(-0.2, noisiness=-0.5, colouration=0.3)


def test_an_undecided_verdict_says_why_and_how_to_settle_it():
    found = judge(build(), TRADE)
    assert "colouration gains 0.30 while noisiness loses 0.50" in found.summary
    command = "earbench listen create new-vs-old --study new --method ccr --baseline old"
    assert found.next_step == command
    assert command in str(found)


def test_the_mean_over_conditions_gives_no_verdict_if_one_is_in_doubt():
    def both(**fields):
        return [each for name in "ab" for each in build(prefix=name, condition=name, **fields)]

    found = judge(both(), both(change=-0.8, diagnostics=REGENERATED))
    assert (found.verdict, change_in(found, "quality").verdict) == ("undecided", "informs")


def test_a_trade_does_not_excuse_a_wrecked_file():
    wrecked = [TRADE[0].scoring(quality=1.0), *TRADE[1:]]
    assert change_in(judge(build(), wrecked), "quality").rule == "item"


def heard(candidate, verdict):
    figures = {"listeners": 12, "planned": 12, "change": -0.1, "interval": (-0.3, 0.1)}
    test = Listened(test="t", condition=None, scale="ccr", verdict=verdict, **figures)
    return compare(study(candidate), study(build()), Policy(), listened=[test])


@pytest.mark.parametrize("verdict", ["pass", "regression", "undecided", None])
def test_listeners_settle_an_undecided_verdict(verdict):
    found = heard(TRADE, verdict)
    assert found.verdict == (verdict or "undecided")
    assert "Listening test t" in str(found)


def test_listeners_can_fail_a_build_but_excuse_nothing():
    assert codes(heard(build(), "regression")) == ["listeners"]
    assert heard(build(-0.3), "pass").verdict == "regression"
    assert heard(but_first(TRADE, diagnostics={"gain_db": -20}), "pass").verdict == "regression"
    assert heard(TRADE[1:], "pass").verdict == "undecided"
