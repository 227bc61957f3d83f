"""The diagnostics that deserve a second look, in plain words.

No warning names a file or depends on the measures asked for, so they can be kept with the pair.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from earbench.audio.framing import frames, hann
from earbench.audio.outside import FAINTEST_DB
from earbench.audio.spectra import band_powers
from earbench.scoring.diagnostics import leakage_by_channel
from earbench.scoring.measure import WIDEBAND_RATE
from earbench.scoring.pair import Pair
from earbench.scoring.parts import Part, Parts
from earbench.scoring.places import listed, with_places
from earbench.scoring.records import DelayChange, Diagnostics, SignalDiagnostics

_NOTABLE_GAIN_DB = 6.0
NOTABLE_CLIPPING = 0.001
_NOTABLE_MISSING = 0.02
_NOTABLE_BAND_RATIO = 0.8
_NOTABLE_DELAY_MS = 1.0
_NOTABLE_OFFSET_SHARE = 0.05
_STEPS_OF_A_DRIFT = 5
_NOTABLE_BALANCE_DB = 2.0
_NOTABLE_CORRELATION = 0.2
# By whether the waveforms gave the delays. Envelopes give them to a few milliseconds.
_NOTABLE_SKEW_MS = {True: 0.1, False: 5.0}
_NOTABLE_EXTENSION_SHARE = 1e-5
# Clear of what a resampler leaves above the reference's band.
_EXTENSION_GAP_HZ = 500
_EXTENSION_FRAME_S = 0.016

_NOT_FOUND = (
    "No alignment was found. The files may be unrelated, or one may have the wrong sample rate "
    "or format."
)
_NOT_FOUND_IN_CHANNEL = "No alignment was found. The channels may be swapped, or hold other sound."


def pair_warnings(parts: Parts, found: Diagnostics) -> list[str]:
    pair = parts.pair
    each: Sequence[SignalDiagnostics] = found.parts or [found]
    of_parts = [
        list(_about_part(*both, parts.count > 1)) for both in zip(parts.all, each, strict=True)
    ]
    return [
        *(f"The reference {warning}" for warning in pair.reference.warnings),
        *(f"The degraded file {warning}" for warning in pair.degraded.warnings),
        *with_places(parts, of_parts),
        *_about_channels(parts, found),
        *_about_plays(parts, found),
        *_about_outside(parts, found),
    ]


def _about_part(part: Part, found: SignalDiagnostics, is_channel: bool) -> Iterator[str]:
    for role, clipping in (
        ("The reference", found.reference_clipping),
        ("The degraded file", found.degraded_clipping),
    ):
        if clipping and clipping >= NOTABLE_CLIPPING:
            yield f"{role} is clipped in {clipping:.1%} of its samples."
    if found.silent:
        yield "The degraded file is silent. Measures give their worst value, or none."
    elif part.pair.found_delay.method == "not_found" and found.delay_method != "declared":
        # Gain, band and missing speech would be those of two stretches that do not correspond.
        yield _NOT_FOUND_IN_CHANNEL if is_channel else _NOT_FOUND
    else:
        yield from (*_about_timing(part, found), *_about_damage(found))
        yield from (*_about_offsets(part.pair), *_about_extension(part.pair))


def _about_channels(parts: Parts, found: Diagnostics) -> Iterator[str]:
    if parts.count == 1 or found.silent:
        return
    if parts.pair.reference.is_mono and (holder := _only_holder(found)) is not None:
        yield (
            f"Only channel {holder} holds the reference. If the rest is the other side of a call, "
            f"set `channel` to {holder}."
        )
        return
    if parts.pair.degraded.is_mono:
        yield f"The degraded file is mono, and was scored against each of {parts.count} channels."
    if leaking := [f"channel {index}" for index in leakage_by_channel(parts)]:
        yield (
            f"There is sound in {listed(leaking)}, which the reference leaves silent, at up to "
            f"{found.leakage_db:+.1f} dB against the speech. No measure judges it."
        )
    by_waveform = all(part.delay_method == "waveform" for part in found.parts)
    changes = [
        f"{name} by {change:+.2f}{unit}"
        for name, change, unit, notable in (
            ("level", found.channel_level_change_db, " dB", _NOTABLE_BALANCE_DB),
            ("delay", found.channel_delay_change_ms, " ms", _NOTABLE_SKEW_MS[by_waveform]),
            ("correlation", found.channel_correlation_change, "", _NOTABLE_CORRELATION),
        )
        if change is not None and abs(change) >= notable
    ]
    if changes:
        yield f"The stereo image has changed between channels: {listed(changes)}."


def _only_holder(found: Diagnostics) -> int | None:
    """The one channel in which the reference is plainly found, if it is in no other."""
    best = max(found.parts, key=lambda part: part.delay_confidence or 0)
    rival = max(part.delay_confidence or 0 for part in found.parts if part.channel != best.channel)
    is_plain = best.delay_method != "not_found" and (best.delay_confidence or 0) > 2 * rival
    return best.channel if is_plain else None


def _about_plays(parts: Parts, found: Diagnostics) -> Iterator[str]:
    if found.plays and found.plays > 1:
        yield f"The reference occurs {found.plays} times. Each score is the mean of those plays."
    cut_off = [delay for channel in parts.channels for delay in channel.plays.cut_off]
    for end in dict.fromkeys("start" if delay.main_s < 0 else "end" for delay in cut_off):
        yield f"Another play is cut off by the {end} of the degraded file, and was not scored."


def _about_outside(parts: Parts, found: Diagnostics) -> Iterator[str]:
    if not found.outside_sounds:
        return
    sounds = [
        f"from {sound.start_s:.2f} to {sound.end_s:.2f} s at {sound.level_db:.0f} dBov"
        + ("" if parts.pair.degraded.is_mono else f" in channel {sound.channel}")
        for sound in sorted(found.outside_sounds, key=lambda sound: -round(sound.level_db))
    ]
    is_near = (found.edge_sound_db or 0) > FAINTEST_DB
    judged = "`quality` counts the nearest half second" if is_near else "No measure judges it"
    yield (
        f"The degraded file has {found.outside_seconds:g} s of sound outside the reference: "
        f"{listed(sounds)}. {judged}."
    )


def _about_timing(part: Part, found: SignalDiagnostics) -> Iterator[str]:
    pair = part.pair
    searched = pair.found_delay
    if searched.method == "not_found":
        yield _NOT_FOUND
    elif 1000 * abs(searched.main_s - pair.delay.main_s) > _NOTABLE_DELAY_MS:
        yield (
            f"The degraded file seems to have a delay of "
            f"{1000 * (part.play.origin_s + searched.main_s):.1f} ms, "
            f"but {found.delay_ms:g} ms was compensated, as asked."
        )
    if found.drift_ppm:
        outcome = "This was resampled away." if pair.drift else "This was left in, as asked."
        yield f"The degraded file's clock drifts by {found.drift_ppm:+.1f} ppm. {outcome}"
    if found.delay_changes:
        yield _about_changes(found.delay_changes)


def _about_changes(changes: tuple[DelayChange, ...]) -> str:
    first, last = changes[0], changes[-1]
    one_way = len({change.jump_ms > 0 for change in changes}) == 1
    largest = max(changes, key=lambda change: abs(change.jump_ms))
    times = "once" if len(changes) == 1 else f"{len(changes)} times, at most"
    warning = (
        f"The delay changes {times} by {largest.jump_ms:+.1f} ms at {largest.time_s:.2f} s. "
        "This was compensated, but listeners may hear it."
    )
    if one_way and len(changes) >= _STEPS_OF_A_DRIFT and last.time_s > first.time_s:
        drift = (last.delay_ms - first.delay_ms) / (last.time_s - first.time_s)
        warning += f" It drifts by {drift:+.3g} ms a second, as it would at a wrong sample rate."
    return warning


def _about_offsets(pair: Pair) -> Iterator[str]:
    ours, theirs = pair.reference, pair.degraded
    if abs(ours.offset / ours.rms - theirs.offset / theirs.rms) > _NOTABLE_OFFSET_SHARE:
        yield (
            f"The DC offset is {ours.offset:.2g} in the reference and {theirs.offset:.2g} in the "
            "degraded file. Nobody hears that, but spectral and waveform measures count it."
        )


def _about_extension(pair: Pair) -> Iterator[str]:
    samples, rate, edge_hz = pair.degraded.samples, pair.degraded.rate, pair.rate / 2
    if not pair.rate < WIDEBAND_RATE <= rate:
        return
    n_fft = 2 * round(rate * _EXTENSION_FRAME_S / 2)
    is_beyond = np.fft.rfftfreq(n_fft, 1 / rate) > edge_hz + _EXTENSION_GAP_HZ
    bands = np.stack([np.ones(len(is_beyond)), is_beyond])
    whole, beyond = band_powers(frames(samples, n_fft, n_fft), hann(n_fft), n_fft, bands).sum(0)
    if beyond > _NOTABLE_EXTENSION_SHARE * whole:
        yield (
            f"The reference ends at {edge_hz / 1000:.1f} kHz, so most measures do not hear the "
            "degraded file's sound above that. Judge an extension against the wideband original."
        )


def _about_damage(found: SignalDiagnostics) -> Iterator[str]:
    if found.gain_db is not None and abs(found.gain_db) >= _NOTABLE_GAIN_DB:
        direction = "louder" if found.gain_db > 0 else "quieter"
        yield (
            f"The degraded file is {abs(found.gain_db):.1f} dB {direction} than the reference. "
            "PESQ and other measures that ignore gain do not show this."
        )
    if found.polarity == "inverted":
        yield "The degraded file's polarity is inverted. Only the waveform measures show this."
    if found.missing_speech and found.missing_speech >= _NOTABLE_MISSING:
        yield f"{found.missing_speech:.0%} of the reference's speech is missing."
    whole_band_hz = found.reference_bandwidth_hz or 0
    if found.degraded_bandwidth_hz < _NOTABLE_BAND_RATIO * whole_band_hz:
        yield (
            f"The degraded file's bandwidth is {found.degraded_bandwidth_hz / 1000:.1f} kHz, "
            f"against the reference's {whole_band_hz / 1000:.1f} kHz."
        )
