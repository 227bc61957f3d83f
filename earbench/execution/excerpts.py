"""Inside a child: aligns a pair once, onto disk, and cuts pictures and excerpts from it."""

import io
import math
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from earbench.audio.alignment.delay import Span, compensate
from earbench.audio.alignment.drift import without_drift
from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import chunks, excerpt, hann
from earbench.audio.resample import resample
from earbench.audio.spectra import decibels, power_blocks
from earbench.documents.signals import Clock, Phones, Spectrograms
from earbench.errors import InputError
from earbench.execution.pairs import PairReader
from earbench.scoring.measure import MeasureError
from earbench.scoring.pair import Pair
from earbench.scoring.parts import Channel, Parts
from earbench.scoring.plays import Play

_SIDES = ("reference", "degraded")
_ROWS = 256
_FRAME_S = 0.024
_SHORTEST_COLUMN_S = 0.002
# A long window costs no more than a short one. The distances still cover every frame.
_MOST_FRAMES_IN_A_COLUMN = 8
_COLUMNS_AT_ONCE = 64
_STEP_DB = 0.5
_FLOOR_DB = -255 * _STEP_DB


@dataclass(frozen=True)
class AlignedPair:
    """Both signals on one clock, and their distance by frame, as files in a folder."""

    folder: Path
    rate: int
    length: int

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def read(self, name: str) -> Samples:
        values: Samples = np.load(self.folder / f"{name}.npy", mmap_mode="r")
        return np.asarray(values)


def align_into(
    folder: Path, reader: PairReader, channel: int | None, play: int, clock: Clock
) -> AlignedPair:
    from earbench.scoring.measures.envelopes import distance_by_frame

    parts = _read_parts(reader)
    pair = _scored(parts, channel, play)
    if clock == "degraded":
        signals = _as_recorded(parts, channel)
    else:
        signals = pair.aligned() if pair else _unscored(parts, channel or 0, play)
    for side, samples in zip(_SIDES, signals, strict=True):
        np.save(folder / side, samples)
    distance = np.empty((2, 0))
    if pair and pair.has_reference and clock == "reference":
        with suppress(MeasureError):
            distance = np.stack(distance_by_frame(pair))
    np.save(folder / "distance", distance)
    return AlignedPair(folder, parts.pair.rate, len(signals[0]))


def draw_spectrograms(pair: AlignedPair, start_s: float, end_s: float, most: int) -> Spectrograms:
    # Rounded, so that windows of one length get the same columns wherever they start.
    columns = min(most, math.ceil(round(end_s - start_s, 9) / _SHORTEST_COLUMN_S) or 1)
    edges = np.linspace(start_s, end_s, columns + 1)
    reference, degraded = (_spectrogram(pair.read(side), pair.rate, edges) for side in _SIDES)
    mean, peak = _by_column(*pair.read("distance"), edges=edges)
    return Spectrograms(
        seconds=pair.seconds,
        rate=pair.rate,
        start_s=start_s,
        end_s=end_s,
        columns=columns,
        rows=_ROWS,
        floor_db=_FLOOR_DB,
        step_db=_STEP_DB,
        reference=reference,
        degraded=degraded,
        distance_db=mean.round(2).tolist(),
        peak_distance_db=peak.round(2).tolist(),
    )


def cut_audio(pairs: list[AlignedPair], start_s: float, end_s: float) -> bytes:
    import soundfile

    rate = pairs[0].rate
    window = round(start_s * rate), round(end_s * rate)
    channels = np.column_stack(
        [excerpt(pair.read(side), *window) for pair in pairs for side in _SIDES]
    )
    file = io.BytesIO()
    soundfile.write(file, channels, rate, subtype="FLOAT", format="WAV")
    return file.getvalue()


def recognise_phones(reader: PairReader, channel: int | None, play: int) -> Phones:
    """The whole item, since a decode of an excerpt would differ from the one that was scored."""
    from earbench.scoring.measures.recognition import against_reference, alignment_details

    pair = _scored(_read_parts(reader), channel, play)
    if pair is None:
        return Phones(steps=[], reason="The reference is silent in this channel.")
    if not pair.has_reference:
        return Phones(steps=[], reason="There is no reference to compare phones with.")
    try:
        comparison = against_reference(pair)
    except MeasureError as error:
        return Phones(steps=[], reason=str(error))
    return Phones.model_validate({"steps": alignment_details(comparison)})


def _read_parts(reader: PairReader) -> Parts:
    reader.claim_memory()
    return Parts(Pair(reader.read_reference(), reader.read("degraded"), reader.pair.options))


def _scored(parts: Parts, channel: int | None, play: int) -> Pair | None:
    """What measures saw of a channel and a play. None if the reference is silent there."""
    plays = max(len(each.plays.whole) for each in parts.channels)
    channels = max(parts.pair.reference.source_channels, parts.pair.degraded.source_channels)
    if play >= plays or (channel or 0) >= channels:
        raise InputError(f"The item has channels 0 to {channels - 1} and plays 0 to {plays - 1}.")
    for each in parts.channels:
        if parts.count == 1 or channel in (None, each.index):
            return _play_of(each, play).pair
    return None


def _unscored(parts: Parts, channel: int, play: int) -> tuple[Samples, Samples]:
    """A channel that the reference leaves silent, during a play of another channel."""
    ours, theirs = (
        recording.channels[channel % len(recording.channels)]
        for recording in (parts.pair.reference, parts.pair.degraded)
    )
    start, stop = (round(s * theirs.rate) for s in _play_of(parts.channels[0], play).extent_s)
    during = resample(excerpt(theirs.samples, start, stop), theirs.rate, ours.rate)
    return ours.samples, excerpt(during, 0, len(ours.samples))


def _as_recorded(parts: Parts, channel: int | None) -> tuple[Samples, Samples]:
    """All of a degraded channel at the reference's rate, and the reference wherever it plays."""
    index = parts.channels[0].index if channel is None or parts.count == 1 else channel
    recording = parts.pair.degraded.channels[index % len(parts.pair.degraded.channels)]
    rate = parts.pair.rate
    degraded = resample(recording.samples, recording.rate, rate)
    reference = np.zeros_like(degraded)
    for part in parts.all:
        if part.channel == index:
            moved = _reference_as_played(part.pair)
            room = reference[round(part.play.origin_s * rate) :][: len(moved)]
            room += moved[: len(room)]
    return reference, degraded


def _reference_as_played(pair: Pair) -> Samples:
    """The reverse of alignment: the reference is given the delay and the drift that were found."""
    spans = tuple(
        Span(max(each.start_s + each.delay_s, 0), max(each.stop_s + each.delay_s, 0), -each.delay_s)
        for each in pair.delay.spans
    )
    reverse = replace(pair.delay, spans=spans, main_s=-pair.delay.main_s)
    length = round(pair.degraded.seconds * pair.rate / (1 + pair.drift))
    moved = compensate(pair.reference.samples, pair.rate, reverse, length)
    return without_drift(moved, 1 / (1 + pair.drift) - 1) if pair.drift else moved


def _play_of(channel: Channel, play: int) -> Play:
    # A dead channel has one play, however many the others have.
    return channel.plays.whole[min(play, len(channel.plays.whole) - 1)]


def _spectrogram(samples: Samples, rate: int, edges: Floats) -> bytes:
    """Each column is the mean power of frames spread evenly over it."""
    length = round(_FRAME_S * rate)
    n_fft = max(2 * _ROWS, 1 << (length - 1).bit_length())
    window = hann(length) / (hann(length).sum() / 2)
    step = edges[1] - edges[0]
    count = min(math.ceil(2 * step / _FRAME_S), _MOST_FRAMES_IN_A_COLUMN)
    middles = edges[:-1, None] + step * (np.arange(count) + 0.5) / count
    starts = np.round(middles * rate).astype(int) - length // 2

    power = np.empty((len(starts), _ROWS))
    for some in chunks(len(starts), _COLUMNS_AT_ONCE):
        rows = np.stack([excerpt(samples, start, start + length) for start in starts[some].flat])
        bins = np.concatenate(list(power_blocks(rows, window, n_fft)))[:, :-1]
        power[some] = bins.reshape(-1, count, _ROWS, n_fft // 2 // _ROWS).mean(axis=(1, 3))
    codes = np.round((decibels(power) - _FLOOR_DB) / _STEP_DB)
    return codes.clip(0, 255).astype(np.uint8).tobytes()


def _by_column(times: Floats, distance: Floats, *, edges: Floats) -> tuple[Floats, Floats]:
    """The mean and the largest distance in each column. One with no frame takes the next frame."""
    if not len(times):
        return distance, distance
    bounds = np.searchsorted(times, edges)
    firsts = np.minimum(bounds[:-1], len(times) - 1)
    covered = distance[: max(bounds[-1], firsts[-1] + 1)]
    counts = np.maximum(np.diff(firsts, append=len(covered)), 1)
    return np.add.reduceat(covered, firsts) / counts, np.maximum.reduceat(covered, firsts)
