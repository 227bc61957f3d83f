import re
from pathlib import Path
from textwrap import dedent

import pytest

from earbench.errors import InputError
from earbench.gate.policy import Policy
from tests.gate.helpers import codes, event, items, judge, quality

EXAMPLE = Path(__file__).parents[2] / "examples" / "gate.toml"


def test_the_example_adds_to_the_defaults():
    scored = [each.scoring(estoi=0.9) for each in items()]
    found = judge(scored, scored, EXAMPLE.read_text())
    assert found.verdict == "pass"
    assert {"quality", "estoi", "bandwidth"} <= found.measures.keys()
    assert (found.measures["quality"].margin, found.measures["quality"].item_margin) == (0.05, 0.5)


@pytest.mark.parametrize(
    ("policy", "verdict"),
    [
        ("", "regression"),
        ("measures.quality.margin = 0.3", "pass"),
        ("measures.quality = {margin = 0.3, item_margin = 0.1}", "regression"),
        ("measures.quality.gate = false", "pass"),
        ("measures.quality = {margin = 10, item_margin = 50, percent = true}", "pass"),
        ("defaults = false\n[measures.lsd]", "pass"),
        ("defaults = false\n[measures.bandwidth]", "pass"),
        ("defaults = false", "undecided"),
        ("defaults = false\n[measures.stoi]", "undecided"),
    ],
)
def test_measures_and_margins(policy, verdict):
    assert judge(items(), items(shift=-0.2), policy).verdict == verdict


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [
        ("quality.floor = 3.7", "pass"),
        ("quality.floor = 3.9", "regression"),
        ("quality.item_floor = 3.6", "regression"),
        ("quality.floor = {opus = 3.9}", "regression"),
        ("quality.floor = {opsu = 3.9}", "undecided"),
        ("lsd.ceiling = 4", "pass"),
        ("lsd.ceiling = 3", "regression"),
        ("lsd.item_ceiling = 3", "regression"),
        ("bandwidth.floor = 16000", "regression"),
    ],
)
def test_absolute_limits_hold_though_nothing_changed(limit, verdict):
    scored = items(condition="opus")
    assert judge(scored, scored, f"measures.{limit}").verdict == verdict


def test_any_diagnostic_can_be_gated_and_must_then_stay_as_it_was():
    policy = "measures.drift_ppm = {margin = 50, item_margin = 200}"
    steady, *drifting = (items(diagnostics={"drift_ppm": ppm}) for ppm in (0, 100, -100))
    assert judge(steady, drifting[0]).verdict == judge(steady, steady, policy).verdict == "pass"
    assert [judge(steady, each, policy).verdict for each in drifting] == ["regression"] * 2


def test_encoder_speed_is_gated_from_a_tag():
    policy = """[measures.encode_ms]
        higher_is_better = false
        percent = true
        margin = 10
        item_margin = 100"""
    fast, alike, slow = (items(tags={"encode_ms": ms}) for ms in ("40", "43", "50"))
    assert judge(fast, alike, policy).verdict == "pass"
    assert "encode_ms: worse by 10, beyond the margin of 10%" in judge(fast, slow, policy).summary


def test_an_imported_score_may_have_the_name_of_a_fact():
    policy = "measures.delay = {higher_is_better = false, margin = 1, item_margin = 50}"
    fast, slow = ([each.scoring(delay=ms) for each in items()] for ms in (10, 12))
    assert judge(fast, slow, policy).verdict == "regression"


def test_the_changelogs_policy_restores_the_measures_of_the_first_release():
    changelog = (EXAMPLE.parents[1] / "CHANGELOG.md").read_text(encoding="utf-8")
    policy = dedent(re.search(r"```toml\n( *defaults = false.*?)```", changelog, re.DOTALL)[1])
    old = [each.scoring(phone_accuracy=90) for each in items()]
    new = [each.scoring(quality=quality(1, [event()])) for each in old]
    found = judge(old, new, policy)
    assert found.verdict == "pass"
    assert list(found.measures) == [
        *("pesq_wb", "lsd", "phone_accuracy", "bandwidth", "level_error", "missing_speech")
    ]
    assert judge(old, [each.scoring(pesq_wb=2.9) for each in old], policy).verdict == "regression"


def test_a_score_from_elsewhere_is_gated_once_described():
    policy = "measures.cpu_ms = {higher_is_better = false, margin = 1, item_margin = 50}"
    fast, slow = ([each.scoring(cpu_ms=ms) for each in items()] for ms in (10, 12))
    assert judge(fast, slow, policy).verdict == "regression"
    assert codes(judge(fast, items(), policy)) == ["measure_absent"]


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
        ("[measures.drift_ppm]", "a diagnostic needs margin"),
        ("a = " + "[" * 5000, "not TOML|nested"),
    ],
)
def test_a_mistake_is_named(policy, cause):
    with pytest.raises(InputError, match=cause):
        Policy.parse(policy)
