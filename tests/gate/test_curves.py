"""Quality against bit rate."""

from dataclasses import replace

import numpy as np
import pytest

from tests.gate.helpers import items, judge


def ladder(saving=0.0, codec="opus", unit="k", deviation=0.0):
    """The quality at a rate is what the baseline has at `1 / (1 - saving)` times that rate."""
    offsets = np.random.default_rng(0).normal(0, deviation, 10) + np.arange(10) / 10
    return [
        replace(each, tags={"bitrate": f"{rate}{unit}", "codec": codec}).scoring(
            quality=np.log(rate / (1 - saving)) + offset, lsd=9 - np.log(rate)
        )
        for rate in (8, 12, 16, 24)
        for each, offset in zip(
            items(10, prefix=f"{codec}-{rate}/", condition=f"{codec}-{rate}"), offsets, strict=True
        )
    ]


def curves(baseline, candidate):
    return [each for each in judge(baseline, candidate).rate_quality if each.measure == "quality"]


def test_each_codec_gets_a_delta_rate_by_measures_of_quality_only():
    found = judge(ladder() + ladder(codec="amr"), ladder(0.2) + ladder(codec="amr"))
    rates = {(c.codec, c.measure): c.bd_rate_percent for c in found.rate_quality}
    assert [rates["opus", "quality"], rates["amr", "quality"]] == pytest.approx([-20, 0])
    assert {measure for _, measure in rates} == {"quality", "pesq_wb"}
    assert rates["opus", "pesq_wb"] is None
    assert [point.bitrate for point in found.rate_quality[0].candidate] == [8, 12, 16, 24]


def test_the_interval_is_that_of_the_sentences_savings():
    [found] = curves(ladder(), ladder(0.2, deviation=0.1))
    offsets = np.random.default_rng(0).normal(0, 0.1, 10)
    half_width = 2.262 * offsets.std(ddof=1) / np.sqrt(10)
    expected = 100 * (0.8 * np.exp(-offsets.mean() + np.array([-1, 1]) * half_width) - 1)
    assert found.interval == pytest.approx(tuple(expected), abs=0.01)


@pytest.mark.parametrize("fault", [{"diagnostics": {"silent": True}}, {"state": "unreadable"}])
def test_every_point_is_of_the_same_sentences(fault):
    candidate = [replace(each, **fault) if each.name == "opus-8/0" else each for each in ladder()]
    [found] = curves(ladder(), candidate)
    assert (found.sentences, found.bd_rate_percent) == (9, pytest.approx(0))


def test_units_and_a_lone_codecs_name_may_differ():
    [found] = curves(ladder(), ladder(0.2, codec="opus-1.5", unit="000"))
    assert found.bd_rate_percent == pytest.approx(-20)


def test_a_codec_that_the_baseline_lacks_is_named_as_the_cause():
    _, new = curves(ladder(), ladder() + ladder(codec="amr"))
    assert new.reason == "The baseline has no items of this codec with a bit rate."


def test_one_variable_rate_is_no_curve_but_one_condition_may_hold_a_ladder():
    variable = [replace(each, tags={"bitrate": f"1{n % 9}"}) for n, each in enumerate(items())]
    assert curves(variable, variable) == []
    old, new = ([replace(each, condition=None) for each in ladder(saving)] for saving in (0, 0.2))
    assert curves(old, new)[0].bd_rate_percent == pytest.approx(-20)


def test_a_bitrate_that_is_no_number_is_pointed_out():
    found = judge(items(), items(tags={"bitrate": "high"}))
    assert found.rate_quality == []
    assert "'high'" in found.notes[0]
