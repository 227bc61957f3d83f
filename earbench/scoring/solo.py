"""A recording that has no reference: what its measures are given, and its diagnostics."""

from collections.abc import Iterator, Sequence

import numpy as np

from earbench.asr.detection import STEP_S
from earbench.audio.arrays import Mask
from earbench.audio.damage import bandwidths, clipped_share, long_term_spectrum
from earbench.audio.framing import frame_power
from earbench.audio.level import active_level
from earbench.audio.recording import Recording
from earbench.audio.spectra import decibels
from earbench.scoring.parts import Part, Parts
from earbench.scoring.places import listed, with_places
from earbench.scoring.records import Diagnostics, PartDiagnostics, SignalDiagnostics
from earbench.scoring.speech import speaking
from earbench.scoring.warnings import NOTABLE_CLIPPING

# Even unbroken speech has gaps between its syllables for this share of the time.
_LEAST_PAUSES = 0.1
_LOWEST_POWER = 1e-12
_NOTABLE_LEVEL_DB = -45.0


def diagnose_alone(parts: Parts) -> Diagnostics:
    """Of several channels, the levels are the first one's, and each fault is the worst one's."""
    recording = parts.pair.degraded
    each = [_of_channel(part) for part in parts.in_turn()]
    floors = [part.noise_floor_db for part in each if part.noise_floor_db is not None]
    return Diagnostics(
        degraded_level_db=each[0].degraded_level_db,
        degraded_clipping=max(part.degraded_clipping for part in each),
        degraded_bandwidth_hz=min(part.degraded_bandwidth_hz for part in each),
        speech_activity=min(part.speech_activity or 0 for part in each),
        noise_floor_db=max(floors, default=None),
        silent=recording.silent,
        degraded_rate=recording.rate,
        degraded_seconds=round(recording.seconds, 4),
        degraded_channels=recording.source_channels,
        silent_channels=sum(channel.silent for channel in recording.channels),
        parts=tuple(each) if parts.count > 1 else (),
    )


def warnings_alone(parts: Parts, found: Diagnostics) -> list[str]:
    recording = parts.pair.degraded
    each: Sequence[SignalDiagnostics] = found.parts or [found]
    warnings = [f"The recording {warning}" for warning in recording.warnings]
    silent = [f"channel {index}" for index, one in enumerate(recording.channels) if one.silent]
    if silent and not found.silent:
        warnings.append(f"There is no sound in {listed(silent)}, which no measure judges.")
    return [*warnings, *with_places(parts, [list(_about_channel(part)) for part in each])]


def _of_channel(part: Part) -> PartDiagnostics:
    recording = part.pair.degraded
    level, activity, floor_db, band_hz, clipping = None, 0.0, None, 0.0, 0.0
    if not recording.silent:
        speech = part.pair.once(speaking)
        spectrum = long_term_spectrum(recording.samples, recording.rate)
        level = active_level(recording.samples, recording.rate)
        activity, floor_db = float(speech.mean()), _noise_floor_db(recording, speech)
        band_hz, _ = bandwidths(spectrum, spectrum, recording.rate)
        clipping = clipped_share(recording.samples)
    return PartDiagnostics(
        channel=part.channel,
        play=0,
        degraded_level_db=round(level.level_db, 2) if level else None,
        degraded_clipping=round(clipping, 6),
        degraded_bandwidth_hz=round(band_hz),
        speech_activity=round(activity, 3),
        noise_floor_db=floor_db,
        silent=recording.silent,
    )


def _noise_floor_db(recording: Recording, speech: Mask) -> float:
    """The median level of the quietest frames, taking as many as there are without speech."""
    power = frame_power(recording.samples, round(STEP_S * recording.rate))
    floor = float(np.quantile(power, max(1 - speech.mean(), _LEAST_PAUSES) / 2))
    return round(float(decibels(floor, _LOWEST_POWER)), 2)


def _about_channel(found: SignalDiagnostics) -> Iterator[str]:
    if found.silent:
        yield "The recording is silent."
    elif not found.speech_activity:
        yield "No speech was found in the recording."
    elif found.degraded_level_db is not None and found.degraded_level_db < _NOTABLE_LEVEL_DB:
        yield f"The speech is faint, at {found.degraded_level_db:.0f} dBov, where -26 is usual."
    if found.degraded_clipping >= NOTABLE_CLIPPING:
        yield f"The recording is clipped in {found.degraded_clipping:.1%} of its samples."
