"""Builds the demo's studies. The speech is synthetic, and the only ratings are a paper's."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import soundfile

from earbench.audio.decode import read_recording
from earbench.audio.folders import text_beside
from earbench.audio.resample import resample
from earbench.client import Client, LocalPair
from earbench.conditions import degrade
from earbench.documents.batches import Batch
from earbench.errors import ConflictError

CONDITIONS_STUDY = "demo/synthetic-speech"
PAPER_STUDY = "demo/bandwidth-extension-paper"
SERIES = "demo/log-pcm"
LISTENING_TEST = "demo/listening"

_FOLDER = Path(__file__).parent
_RATE = 16_000
_SENTENCES = ("cori-1", "john-1", "linda-1", "cori-2", "john-2", "linda-2")
_CONDITIONS = {
    "G.711 telephone": "telephone,g711",
    "MNRU 25 dB": "mnru:25",
    "MNRU 12 dB": "mnru:12",
    "Pink noise 15 dB": "noise:15:pink",
    "8% frame loss": "loss:8,delay:40",
}
_BITS = (4, 5, 6, 7)


@dataclass(frozen=True)
class _Build:
    """A made-up version of a log-PCM coder, modelled by the MNRU, which P.810 defines for that."""

    label: str
    extra_db: float = 0
    fault: str | None = None
    drops_frames: bool = False

    def chain(self, bits: int) -> str:
        # Mu-law's signal-to-noise ratio is 6 dB a bit, less 10 dB.
        coder = f"mnru:{6 * bits - 10 + self.extra_db:g}"
        return f"{coder},{self.fault}" if self.fault else coder


_BUILDS = (
    _Build("v1-first"),
    _Build("v2-tidied"),
    _Build("v3-less-noise", extra_db=2),
    _Build("v4-wrong-filter", extra_db=2, fault="lowpass:4500"),
    _Build("v5-lost-frames", extra_db=2, drops_frames=True),
    _Build("v6-all-fixed", extra_db=2),
)


def import_paper(client: Client) -> None:
    client.import_table(PAPER_STUDY, _FOLDER / "tables" / "bandwidth-extension-acr.csv")


def offer_listening_test(client: Client) -> str:
    """The address of its page, after the service's own. It has no vote until someone takes it."""
    settings = {"study": CONDITIONS_STUDY, "method": "acr", "training": 2, "checks": 2}
    for number in count(1):
        # An earlier one may have been closed, or made on another release's audio.
        with suppress(ConflictError):
            test = client.create_listening_test(f"{LISTENING_TEST}-{number}", **settings)
            break
    return test.link.rpartition("/")[2]


def write_references(folder: Path) -> list[Path]:
    """The sentences at 16 kHz and -26 dBov, each with its text beside it."""
    references = []
    for sentence in _SENTENCES:
        source, reference = _FOLDER / "speech" / f"{sentence}.flac", folder / f"{sentence}.wav"
        speech = read_recording(source)
        samples = degrade(resample(speech.samples, speech.rate, _RATE), _RATE, "level:-26")
        soundfile.write(reference, samples, _RATE)
        reference.with_suffix(".txt").write_text(text_beside(source) or "", encoding="utf-8")
        references.append(reference)
    return references


def condition_pairs(references: Sequence[Path]) -> list[LocalPair]:
    """One sentence of each talker in each condition."""
    return [
        pair
        for condition, chain in _CONDITIONS.items()
        for pair in _degraded(references[:3], condition, chain, {})
    ]


def submit_series(client: Client, references: Sequence[Path]) -> Iterator[Batch]:
    """The builds in order. Two that give the same audio are scored once."""
    measures = ["quality", "lsd"]
    for build in _BUILDS:
        pairs: list[LocalPair] = []
        for bits in _BITS:
            bitrate = str(bits * _RATE // 1000)
            tags = {"bitrate": bitrate}
            pairs += _degraded(references, f"{bitrate} kbit/s", build.chain(bits), tags)
        if build.drops_frames:
            pairs[-1] = _with_dropout(pairs[-1])
        study, version = f"{SERIES}/{build.label}", build.label.partition("-")[0]
        yield client.submit(study, pairs, measures=measures, series=SERIES, commit=version)


def _with_dropout(pair: LocalPair) -> LocalPair:
    """Loses 80 ms around the loudest sample."""
    samples, rate = soundfile.read(pair.degraded)
    loudest, half = abs(samples).argmax(), round(0.04 * rate)
    samples[max(loudest - half, 0) : loudest + half] = 0
    broken = pair.degraded.with_stem(f"{pair.degraded.stem}_dropout")
    soundfile.write(broken, samples, rate)
    return replace(pair, degraded=broken)


def _degraded(
    references: Sequence[Path], condition: str, chain: str, tags: Mapping[str, str]
) -> Iterator[LocalPair]:
    for seed, reference in enumerate(references):
        steps = chain.replace(":", "-").replace(",", "_")
        degraded = reference.with_stem(f"{reference.stem}_{steps}")
        samples = degrade(read_recording(reference).samples, _RATE, chain, seed=seed)
        soundfile.write(degraded, samples, _RATE)
        yield LocalPair(
            f"{reference.stem}, {condition}",
            reference,
            degraded,
            condition,
            text_beside(reference),
            {"voice": reference.stem.partition("-")[0], "speech": "synthetic", **tags},
        )
