"""Models the voices of recordings inside a child."""

from earbench.asr.speakers import Cepstra, Voice, voice_of
from earbench.audio.resample import resample
from earbench.errors import InputError
from earbench.execution.pairs import PairReader
from earbench.scoring.records import Side


def model_voices(
    readers: list[PairReader], side: Side, rate: int, cepstra: Cepstra, order: int, frame_ms: float
) -> list[Voice | None]:
    """None stands for a file that cannot be read."""
    voices: list[Voice | None] = []
    for reader in readers:
        try:
            reader.claim_memory()
            recording = reader.read(side)
        except InputError:
            voices.append(None)
        else:
            samples = resample(recording.samples, recording.rate, rate)
            voices.append(voice_of(samples, rate, cepstra, order, frame_ms))
    return voices
