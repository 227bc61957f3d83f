"""What happened to a signal on its way, gathered into one record."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from earbench.audio.alignment import Delay
from earbench.audio.alignment.envelope import RATE as SKETCH_RATE
from earbench.audio.arrays import Samples
from earbench.audio.damage import (
    NO_ADDED_TREBLE_DB,
    Losses,
    added_treble_db,
    bandwidths,
    clipped_share,
    long_term_spectrum,
    losses_of,
)
from earbench.audio.level import active_level
from earbench.audio.outside import FAINTEST_DB, Sound, sounds_outside
from earbench.audio.stereo import WIDEST_DB, image_of
from earbench.scoring.pair import MARGIN_S, Pair
from earbench.scoring.parts import Part, Parts
from earbench.scoring.records import (
    DelayChange,
    Diagnostics,
    OutsideSound,
    PartDiagnostics,
    Polarity,
    SignalDiagnostics,
)

_POLARITY: dict[bool | None, Polarity] = {False: "normal", True: "inverted", None: "unknown"}
_LISTED_SOUNDS = 10
_NEW_SOUND_DB = 3


def diagnose(parts: Parts) -> Diagnostics:
    reference, degraded = parts.pair.reference, parts.pair.degraded
    each = [_of_part(part) for part in parts.in_turn()]
    return Diagnostics(
        **_worst_of(each),
        reference_rate=reference.rate,
        degraded_rate=degraded.rate,
        reference_seconds=round(reference.seconds, 4),
        degraded_seconds=round(degraded.seconds, 4),
        reference_channels=reference.source_channels,
        degraded_channels=degraded.source_channels,
        silent_channels=len({part.channel for part in each if part.silent}),
        inverted_channels=len({part.channel for part in each if part.polarity == "inverted"}),
        leakage_db=_hundredths(max([-WIDEST_DB, *leakage_by_channel(parts).values()])),
        **_image_changes(parts, each),
        plays=max(len(channel.plays.whole) for channel in parts.channels),
        **_outside(parts),
        parts=tuple(each) if parts.count > 1 or len(each) > 1 else (),
    )


def leakage_by_channel(parts: Parts) -> dict[int, float]:
    """The level of each channel that only the reference leaves silent, against the loudest one."""
    if len(parts.channels) == parts.count:
        return {}
    scored = {channel.index for channel in parts.channels}
    loudest = max(parts.channels, key=lambda channel: channel.pair.reference.rms).pair
    leaking = {}
    for index in sorted(set(range(parts.count)) - scored):
        ours, theirs = (
            recording.channels[index % len(recording.channels)]
            for recording in (parts.pair.reference, parts.pair.degraded)
        )
        level = image_of(loudest.degraded, theirs).level_db
        if not theirs.silent and level > image_of(loudest.reference, ours).level_db + _NEW_SOUND_DB:
            leaking[index] = level
    return leaking


def _worst_of(parts: Sequence[PartDiagnostics]) -> dict[str, Any]:
    """Timing and levels come from the first part that was found, and each fault from its worst."""
    found = [
        part for part in parts if part.delay_method != "not_found" and not part.silent
    ] or parts
    worst = {name: getattr(found[0], name) for name in SignalDiagnostics.model_fields}
    if len(parts) == 1:
        return worst
    narrowest = min(
        found, key=lambda part: part.degraded_bandwidth_hz / (part.reference_bandwidth_hz or 1)
    )
    polarities = {part.polarity for part in parts}
    return worst | {
        "delay_confidence": min(part.delay_confidence or 0 for part in found),
        "drift_ppm": _largest(part.drift_ppm for part in found),
        "gain_db": _largest(part.gain_db for part in found),
        "polarity": next(each for each in ("inverted", "normal", "unknown") if each in polarities),
        "reference_clipping": max(part.reference_clipping or 0 for part in parts),
        "degraded_clipping": max(part.degraded_clipping for part in parts),
        "reference_bandwidth_hz": narrowest.reference_bandwidth_hz,
        "degraded_bandwidth_hz": narrowest.degraded_bandwidth_hz,
        "missing_speech": max(part.missing_speech or 0 for part in parts),
        "background_gap_db": max(part.background_gap_db or 0 for part in parts),
        "added_treble_db": max(part.added_treble_db or 0 for part in parts),
        "degraded_offset": _largest(part.degraded_offset for part in parts),
        "silent": all(part.silent for part in parts),
    }


def _image_changes(parts: Parts, each: Sequence[PartDiagnostics]) -> dict[str, Any]:
    """Of each channel against the first, during the first play. The largest change is given."""
    first, *others = parts.channels
    kept = first.pair.degraded.frames_between(*first.plays.whole[0].extent_s)
    ours, theirs = first.pair.reference, first.pair.degraded
    levels, correlations = [0.0], [0.0]
    for other in others:
        before = image_of(ours, other.pair.reference)
        after = image_of(theirs, other.pair.degraded, kept)
        levels.append(after.level_db - before.level_db)
        correlations.append(after.correlation - before.correlation)

    firsts = [part for part in each if part.play == 0]
    delays = [(part.delay_ms or 0) - (firsts[0].delay_ms or 0) for part in firsts]
    is_lost = others and any(part.delay_method == "not_found" for part in firsts)
    return {
        "channel_level_change_db": _hundredths(_largest(levels)),
        "channel_delay_change_ms": None if is_lost else round(_largest(delays) or 0.0, 4),
        "channel_correlation_change": round(_largest(correlations) or 0.0, 3) + 0.0,
    }


def _outside(parts: Parts) -> dict[str, Any]:
    heard: list[tuple[Sound, int]] = []
    at_edges, seconds = [FAINTEST_DB], [0.0]
    # A mono recording that serves every channel of the reference is listed once.
    for channel in parts.channels[: len(parts.pair.degraded.channels)]:
        plays = channel.plays.whole
        if plays[0].pair.found_delay.method == "not_found":
            continue
        extents = [play.extent_s for play in plays]
        sounds = sounds_outside(channel.pair.degraded, extents)
        heard += [(sound, channel.index) for sound in sounds]
        seconds.append(sum(sound.end_s - sound.start_s for sound in sounds))
        at_edges += [sound.over_speech_db for sound in sounds if sound.distance_s < MARGIN_S]

    heard.sort(key=lambda each: -each[0].level_db)
    listed = sorted(heard[:_LISTED_SOUNDS], key=lambda each: (each[0].start_s, each[1]))
    return {
        "outside_seconds": round(max(seconds), 3),
        "outside_sound_db": _hundredths(max([FAINTEST_DB, *(s.over_speech_db for s, _ in heard)])),
        "edge_sound_db": _hundredths(max(at_edges)),
        "outside_sounds": tuple(
            OutsideSound(
                start_s=round(sound.start_s, 3),
                end_s=round(sound.end_s, 3),
                level_db=round(sound.level_db, 2),
                channel=index,
            )
            for sound, index in listed
        ),
    }


def _of_part(part: Part) -> PartDiagnostics:
    pair, origin_s = part.pair, part.play.origin_s
    degraded, found = pair.degraded, pair.found_delay
    reference_level, reference_clipping = pair.of_reference(_level_and_clipping, pair.rate)
    ours = pair.of_reference(long_term_spectrum, pair.rate)
    theirs = long_term_spectrum(pair.unshifted(pair.rate)[1], pair.rate)
    reference_band, degraded_band = bandwidths(ours, theirs, pair.rate)
    if degraded.silent:
        degraded_level, degraded_clipping, degraded_band, losses = None, 0.0, 0.0, Losses(None, 1)
        added_treble = NO_ADDED_TREBLE_DB
    else:
        if degraded.rate > pair.rate:
            theirs = long_term_spectrum(degraded.samples, degraded.rate)
        added_treble = added_treble_db(ours, pair.rate, theirs, max(degraded.rate, pair.rate))
        degraded_level, degraded_clipping = _level_and_clipping(degraded.samples, degraded.rate)
        losses = _losses(pair)

    delay = pair.delay.map(lambda delay_s: origin_s + (1 + pair.drift) * delay_s)
    # Where the options keep the search from being used, the drift that it saw is left in.
    drift = pair.drift if pair.delay is found else found.drift
    return PartDiagnostics(
        channel=part.channel,
        play=part.number,
        delay_ms=_milliseconds(delay.main_s),
        delay_method=pair.delay.method,
        delay_confidence=round(found.confidence, 3),
        delay_changes=_changes(delay),
        drift_ppm=None if found.method == "not_found" else _hundredths(1e6 * drift),
        reference_level_db=_hundredths(reference_level),
        degraded_level_db=_hundredths(degraded_level),
        gain_db=_hundredths(losses.gain_db),
        polarity=_POLARITY[found.inverted],
        reference_clipping=round(reference_clipping, 6),
        degraded_clipping=round(degraded_clipping, 6),
        reference_bandwidth_hz=round(reference_band),
        degraded_bandwidth_hz=min(round(degraded_band), degraded.rate / 2),
        missing_speech=round(losses.missing_speech, 4),
        background_gap_db=_hundredths(losses.background_gap_db),
        added_treble_db=_hundredths(added_treble),
        degraded_offset=round(degraded.offset, 4) + 0.0,
        silent=degraded.silent,
    )


def _level_and_clipping(samples: Samples, rate: int) -> tuple[float | None, float]:
    level = active_level(samples, rate)
    return level.level_db if level else None, clipped_share(samples)


def _losses(pair: Pair) -> Losses:
    ours, theirs = pair.sketches
    seconds = pair.reference.seconds
    return losses_of(
        ours.aligned(Delay.constant(0.0, "off"), seconds),
        theirs.aligned(pair.delay, seconds),
        SKETCH_RATE,
    )


def _changes(delay: Delay) -> tuple[DelayChange, ...]:
    return tuple(
        DelayChange(
            time_s=round(after.start_s, 3),
            delay_ms=_milliseconds(after.delay_s),
            jump_ms=_milliseconds(after.delay_s - before.delay_s),
        )
        for before, after in pairwise(delay.spans)
    )


def _largest(values: Iterable[float | None]) -> float | None:
    return max((value for value in values if value is not None), key=abs, default=None)


def _milliseconds(seconds: float) -> float:
    return round(1000 * seconds, 4)


def _hundredths(value: float | None) -> float | None:
    # Adding zero turns -0.0 into 0.0.
    return None if value is None else round(value, 2) + 0.0
