"""Where the faults are."""

import numpy as np
import pytest
import soxr

from benchmarks.quality_events import KINDS, LEVEL, planted, read_references, shares
from earbench.conditions import degrade
from earbench.scoring.events import LISTED, events_in
from tests.conditions.helpers import needs_ffmpeg
from tests.scoring.quality.helpers import RATE, after, scored


@pytest.fixture(scope="module")
def clean(speech):
    return degrade(speech, RATE, "level:-26")


def events(reference, degraded, rate=RATE):
    return events_in(scored(reference, degraded, rate).details)[0]


def noise(seconds, level=0.3):
    return level * np.random.default_rng(0).standard_normal(round(seconds * RATE))


@pytest.mark.parametrize("rate", [8_000, 16_000, 44_100])
@pytest.mark.parametrize("kind", KINDS)
def test_a_fault_is_named_and_placed_on_the_reference_s_clock(clean, kind, rate):
    reference = soxr.resample(clean, RATE, rate)
    start = np.abs(reference).argmax() + rate // 10
    faulty = planted(kind, reference, rate, start, np.random.default_rng(0))
    [event] = events(reference, np.pad(faulty, (rate // 4, 0)), rate)
    assert event.kind == kind
    assert event.start_s == pytest.approx(start / rate, abs=0.03)
    assert event.start_s < event.end_s < event.start_s + 0.35
    assert 0 < event.severity <= 1


@pytest.mark.parametrize(
    "chain", ["", "gain:-20", "delay:130", "noise:10", "noise:10:brown", "mnru:15", "telephone"]
)
def test_damage_that_is_everywhere_is_no_event(speech, chain):
    assert events_in(after(chain, speech).details) == ([], 0)


def test_a_louder_fault_is_more_severe(clean):
    def severity(level):
        faulty = clean + np.pad(noise(0.02, level), (RATE, len(clean)))[: len(clean)]
        return events(clean, faulty)[0].severity

    assert severity(0.03) < severity(0.1) < severity(0.5)


def test_the_worst_few_are_listed_in_order_and_the_rest_are_counted(clean):
    reference = np.tile(clean, 3)
    clicked, places = reference.copy(), np.arange(1, 26) * (len(reference) // 27)
    clicked[places] += 0.5
    clicked[places[-2]] += 3
    listed, more = events_in(scored(reference, clicked).details)
    assert (len(listed), more) == (LISTED, len(places) - LISTED)
    assert [each.start_s for each in listed] == sorted(each.start_s for each in listed)
    worst = max(listed, key=lambda each: each.severity)
    assert worst.start_s == pytest.approx(places[-2] / RATE, abs=0.01)


def test_missing_speech_does_not_hide_a_click_elsewhere(clean):
    clicked = clean.copy()
    clicked[RATE] += 0.5
    [alone], [click, cut] = events(clean, clicked), events(clean, clicked[: 2 * RATE])
    assert (click.kind, cut.kind) == ("click", "cut_end")
    assert click.severity == pytest.approx(alone.severity, abs=0.15)


def test_a_cut_start_and_a_cut_end(clean):
    [start], [end] = events(clean, clean[RATE:]), events(clean, clean[:-RATE])
    assert (start.kind, end.kind) == ("cut_start", "cut_end")
    assert start.end_s == pytest.approx(1, abs=0.1)
    assert end.start_s == pytest.approx(len(clean) / RATE - 1, abs=0.1)


def test_a_gap_put_into_a_word_is_a_dropout(clean):
    place = np.abs(clean).argmax()
    [event] = events(clean, np.insert(clean, place, np.zeros(RATE // 10)))
    assert (event.kind, event.start_s) == ("dropout", pytest.approx(place / RATE, abs=0.05))


def test_clipping_is_an_event_unless_the_reference_has_it_too(clean):
    ceiling = np.abs(clean).max() / 2
    clipped = np.clip(clean, -ceiling, ceiling)
    found = events(clean, clipped / 3)
    assert {each.kind for each in found} == {"clipping"}
    assert any(each.start_s - 0.01 <= np.abs(clean).argmax() / RATE <= each.end_s for each in found)
    assert events(clipped, clipped / 3) == []


def test_a_whistle_that_never_stops_is_one_tone(clean):
    whistle = LEVEL / 10 * np.sin(2 * np.pi * 3000 * np.arange(len(clean)) / RATE)
    [event] = events(clean, clean + whistle)
    assert (event.kind, event.start_s) == ("tone", 0)
    assert event.end_s == pytest.approx(len(clean) / RATE, abs=0.01)


@pytest.mark.parametrize("gap_s", [0, 0.3])
@pytest.mark.parametrize("side", ["before", "after"])
def test_a_burst_beside_the_speech_is_damage(clean, side, gap_s):
    parts, start_s = [clean, np.zeros(round(gap_s * RATE)), noise(0.05)], len(clean) / RATE + gap_s
    if side == "before":
        parts, start_s = parts[::-1], -gap_s - 0.05
    score = scored(clean, np.concatenate(parts))
    [event], _ = events_in(score.details)
    assert (event.kind, event.start_s) == ("outside_speech", pytest.approx(start_s, abs=0.02))
    assert score.value < 4


@pytest.mark.parametrize("place", [0, -1])
def test_a_pop_in_the_first_or_last_sample_is_heard(clean, place):
    popped = clean.copy()
    popped[place] = 0.8
    score = scored(clean, popped)
    assert [each.kind for each in events_in(score.details)[0]] == ["click"]
    assert score.value < 4.6


@pytest.mark.parametrize("chain", ["noise:20:pink", "room:0.4:drr=15"])
def test_a_background_or_a_tail_that_carries_on_is_not_charged_again(clean, chain):
    longer = degrade(np.pad(clean, RATE // 2), RATE, chain)
    whole, cut = scored(clean, longer), scored(clean, longer[RATE // 2 : -RATE // 2])
    assert whole.value == pytest.approx(cut.value, abs=0.02)
    assert "outside_speech" not in [each.kind for each in events_in(whole.details)[0]]


@needs_ffmpeg
def test_faults_in_real_speech_through_opus_are_placed(data_dir):
    found = shares(read_references([data_dir / "speech/dev"], 20, seconds=5), "opus:16")
    assert found["clean"] <= 0.05
    assert np.mean([found[kind] for kind in KINDS]) >= 0.9
