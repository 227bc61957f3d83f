"""Did something break?"""

from dataclasses import replace

import pytest

from earbench.gate.facts import bitrates
from tests.gate.helpers import but_first, codes, event, items, judge, quality, study, wobble

STEREO = {"reference_channels": 2, "degraded_channels": 2}


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("bandwidth", {"degraded_bandwidth_hz": 4000}),
        ("added_treble", {"added_treble_db": -20}),
        ("dc_offset", {"degraded_offset": -0.1}),
        ("level_error", {"gain_db": -40}),
        ("level_error", {"gain_db": 8}),
        ("missing_speech", {"missing_speech": 0.3}),
        ("delay", {"delay_ms": 20}),
        ("delay", {"delay_ms": 200, "degraded_seconds": 4.2}),
        ("length_error", {"degraded_seconds": 4.5}),
        ("length_error", {"degraded_seconds": 3.8}),
        ("inverted", {"polarity": "inverted"}),
        ("channel_errors", {"degraded_channels": 1}),
        ("channel_errors", {"silent_channels": 1}),
        ("balance_error", {"channel_level_change_db": -12}),
        ("width_error", {"channel_correlation_change": 0.6}),
        ("channel_delay", {"channel_delay_change_ms": -0.8}),
        ("leakage", {"leakage_db": -10}),
    ],
)
def test_a_fact_that_changed_fails_in_all_files_or_in_one(name, damage):
    sound, damaged = items(diagnostics=STEREO), items(diagnostics=STEREO | damage)
    for candidate in (damaged, [damaged[0], *sound[1:]]):
        found = judge(sound, candidate)
        assert [c.measure for c in found.changes if c.verdict == "regression"] == [name]
        assert found.worst[0].reason.startswith(name)
    assert judge(damaged, sound).verdict == "pass"


def test_the_band_that_resampling_takes_is_no_loss():
    resampled = items(diagnostics={"degraded_bandwidth_hz": 7650, "degraded_rate": 48000})
    assert judge(items(), resampled).verdict == "pass"


def test_a_loop_that_loses_a_play_fails():
    three, two = (items(diagnostics={"plays": count}) for count in (3, 2))
    assert judge(three, [two[0], *three[1:]]).worst[0].reason.startswith("plays")
    assert judge(two, three).verdict == "pass"


def test_a_delay_that_varies_in_the_baseline_is_not_the_builds():
    def delayed(extra_ms):
        return [
            replace(s, diagnostics={"delay_ms": 7 * n + extra_ms}) for n, s in enumerate(items())
        ]

    found = judge(delayed(0), delayed(50))
    assert (found.verdict, found.notes[0][:19]) == ("pass", "delay is not judged")
    assert judge(delayed(0), delayed(50), "[measures.delay]").verdict == "regression"


def test_a_fact_that_an_old_baseline_lacks_is_left_out():
    old = items(diagnostics=dict.fromkeys([*STEREO, "silent_channels"]))
    assert judge(old, items(diagnostics=STEREO)).verdict == "pass"


@pytest.mark.parametrize(
    ("rate", "verdict"), [("16.7", "pass"), ("8k", "pass"), ("20000", "regression")]
)
def test_more_bits_are_no_improvement(rate, verdict):
    found = judge(items(tags={"bitrate": "16"}), items(shift=0.2, tags={"bitrate": rate}))
    assert found.verdict == verdict
    assert ("bitrate: 16 to 20 kbit/s" in found.summary) == (verdict == "regression")


@pytest.mark.parametrize(
    ("tags", "rates"),
    [
        (["8k", "8 kbps", "8000 bit/s", "8,5"], [8, 8, 8, 8.5]),
        (["450", "700", "3200"], [0.45, 0.7, 3.2]),
        (["24", "64", "510"], [24, 64, 510]),
    ],
)
def test_bit_rates_are_read_in_either_unit(tags, rates):
    tagged = [
        replace(each, tags={"bitrate": tag}) for each, tag in zip(items(), tags, strict=False)
    ]
    assert bitrates(study(tagged)).tolist() == rates


def with_events(events, shifts=(0,) * 20, **details):
    """`events` maps the numbers of items to theirs."""
    return [
        each.scoring(quality=quality(each.scores["quality"], events.get(number, ()), **details))
        for number, each in enumerate(items(shift=shifts))
    ]


@pytest.mark.parametrize(
    ("before", "after", "is_new"),
    [
        ([], [event()], True),
        ([], [event("outside_speech", at=-0.2)], True),
        ([], [event(severity=0.3)], False),
        ([event()], [], False),
        ([event("click", at=2.05, severity=0.6)], [event()], False),
        ([event(severity=0.1)], [event()], True),
        ([event(at=1)], [event()], True),
        ([event("tone", at=0, seconds=4)], [event("click")], True),
    ],
)
def test_a_new_event_fails_though_no_score_moved(before, after, is_new):
    found = judge(with_events({3: before}), with_events({3: after}))
    assert codes(found) == ["new_event"] * is_new
    assert [(each.item, each.events[0].start_s) for each in found.worst] == [
        ("3", each["start_s"]) for each in after if is_new
    ]
    assert judge(with_events({}), with_events({3: after}), "event_severity = 1").verdict == "pass"


def test_an_event_may_be_among_those_that_the_baseline_did_not_list():
    listed = [event(at=second / 10, severity=0.6) for second in range(10)]
    old, new = (with_events({0: each}, more_events=5) for each in (listed, [*listed[1:], event()]))
    assert judge(old, new).verdict == "pass"


def test_under_random_loss_a_few_new_events_are_chance_and_many_are_not():
    random = wobble(20, 0, 0.6)
    few = judge(with_events({}), with_events({3: [event()]}, random))
    assert few.verdict == "pass"
    assert "new events in 1 item" in few.notes[0]
    steady = judge(with_events({}), with_events({3: [event()]}, random), "chance = false")
    assert codes(steady) == ["new_event"]
    many = judge(with_events({}), with_events({n: [event()] for n in range(12)}, random))
    assert many.summary.startswith("Regression. New events in 12 items.")


@pytest.mark.parametrize("unevenness", [0.1, 0.3])
def test_no_general_improvement_hides_an_event_or_a_fact(unevenness):
    better = wobble(20, 0.6, unevenness)
    assert codes(judge(with_events({}), with_events({3: [event()]}, better))) == ["new_event"]
    inverted = but_first(items(shift=wobble(20, 0, 0.6)), diagnostics={"polarity": "inverted"})
    assert judge(items(), inverted).verdict == "regression"
