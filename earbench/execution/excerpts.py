"""Inside a child: aligns a pair once, onto disk, and cuts pictures and excerpts from it."""

import io
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import chunks, excerpt, hann
from earbench.audio.spectra import decibels, power_blocks
from earbench.documents.signals import Phones, Spectrograms
from earbench.execution.pairs import PairReader
from earbench.scoring.measure import MeasureError
from earbench.scoring.pair import Pair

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
    """Both signals on the reference's clock, and their distance by frame, as files in a folder."""

    folder: Path
    rate: int
    length: int

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def read(self, name: str) -> Samples:
        values: Samples = np.load(self.folder / f"{name}.npy", mmap_mode="r")
        return np.asarray(values)


def align_into(folder: Path, reader: PairReader) -> AlignedPair:
    from earbench.scoring.measures.envelopes import distance_by_frame

    pair = _read_pair(reader)
    signals = pair.aligned()
    for side, samples in zip(_SIDES, signals, strict=True):
        np.save(folder / side, samples)
    try:
        np.save(folder / "distance", np.stack(distance_by_frame(pair)))
    except MeasureError:
        np.save(folder / "distance", np.empty((2, 0)))
    return AlignedPair(folder, pair.rate, len(signals[0]))


def draw_spectrograms(pair: AlignedPair, start_s: float, end_s: float, most: int) -> Spectrograms:
    columns = min(most, math.ceil((end_s - start_s) / _SHORTEST_COLUMN_S))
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


def cut_audio(pair: AlignedPair, start_s: float, end_s: float) -> bytes:
    import soundfile

    window = slice(round(start_s * pair.rate), round(end_s * pair.rate))
    channels = np.column_stack([pair.read(side)[window] for side in _SIDES])
    file = io.BytesIO()
    soundfile.write(file, channels, pair.rate, subtype="FLOAT", format="WAV")
    return file.getvalue()


def recognise_phones(reader: PairReader) -> Phones:
    """The whole item, since a decode of an excerpt would differ from the one that was scored."""
    from earbench.scoring.measures.recognition import against_reference, alignment_details

    try:
        comparison = against_reference(_read_pair(reader))
    except MeasureError as error:
        return Phones(steps=[], reason=str(error))
    return Phones.model_validate({"steps": alignment_details(comparison)})


def _read_pair(reader: PairReader) -> Pair:
    return Pair(reader.read("reference"), reader.read("degraded"), reader.pair.options)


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
