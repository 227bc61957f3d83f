from pathlib import Path

import pytest

from earbench.errors import InputError
from earbench.gate.policy import Policy
from tests.gate.helpers import codes, items

EXAMPLE = Path(__file__).parents[2] / "examples" / "gate.toml"


def test_the_example_adds_to_the_defaults(studies):
    scored = [each.scoring(estoi=0.9) for each in items()]
    found = studies.judge(scored, scored, EXAMPLE.read_text())
    assert found.verdict == "pass"
    assert {"pesq_wb", "estoi", "bandwidth"} <= found.measures.keys()
    assert (found.measures["lsd"].margin, found.measures["lsd"].item_margin) == (0.15, 3)


@pytest.mark.parametrize(
    ("policy", "verdict"),
    [
        ("", "regression"),
        ("measures.pesq_wb.margin = 0.3", "pass"),
        ("measures.pesq_wb = {margin = 0.3, item_margin = 0.1}", "regression"),
        ("measures.pesq_wb.gate = false", "pass"),
        ("defaults = false\n[measures.lsd]", "pass"),
        ("defaults = false\n[measures.bandwidth]", "pass"),
        ("defaults = false", "undecided"),
        ("defaults = false\n[measures.stoi]", "undecided"),
    ],
)
def test_measures_and_margins(studies, policy, verdict):
    assert studies.judge(items(), items(pesq=-0.2), policy).verdict == verdict


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [
        ("pesq_wb.floor = 3.7", "pass"),
        ("pesq_wb.floor = 3.9", "regression"),
        ("pesq_wb.item_floor = 3.6", "regression"),
        ("pesq_wb.floor = {opus = 3.9}", "regression"),
        ("pesq_wb.floor = {opsu = 3.9}", "undecided"),
        ("lsd.ceiling = 4", "pass"),
        ("lsd.ceiling = 3", "regression"),
        ("lsd.item_ceiling = 3", "regression"),
        ("bandwidth.floor = 16000", "regression"),
    ],
)
def test_absolute_limits_hold_though_nothing_changed(studies, limit, verdict):
    scored = items(condition="opus")
    assert studies.judge(scored, scored, f"measures.{limit}").verdict == verdict


def test_a_score_from_elsewhere_is_gated_once_described(studies):
    policy = "measures.cpu_ms = {higher_is_better = false, margin = 1, item_margin = 50}"
    fast, slow = ([each.scoring(cpu_ms=ms) for each in items()] for ms in (10, 12))
    assert studies.judge(fast, slow, policy).verdict == "regression"
    assert codes(studies.judge(fast, items(), policy)) == ["measure_absent"]


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("[measures.lsd\n", "not TOML.*line 1"),
        ("measures.lsd.margin = 0,5", "not TOML"),
        ("measures.lsd.margni = 1", "measures.lsd.margni: there is no such setting"),
        ("measures.lsd.margin = -1", "greater than or equal to 0"),
        ("measures.lsd.margin = nan", "finite"),
        ("measures.lsd.margin = true", "valid number"),
        ("measures.lsd.higher_is_better = true", "fixed"),
        ("[measures.pesq_wd]", "did you mean pesq_wb"),
        ("a = " + "[" * 5000, "not TOML|nested"),
    ],
)
def test_a_mistake_is_named(policy, cause):
    with pytest.raises(InputError, match=cause):
        Policy.parse(policy)
