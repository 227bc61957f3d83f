"""How many times faster than real time each step runs.

Steps are timed on this process's CPU time, which leaves out ffmpeg's own. Extenders are as large as
25 minutes of training makes them only if a model from such a run is given:

    python -m benchmarks.conditions [EXTENDERS.npz]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.material import SYNTHETIC, cpu_seconds, joined_speech
from earbench.conditions import Chain, Signal
from earbench.conditions.extension.designs import DESIGNS
from earbench.conditions.extension.model import save_estimators
from earbench.conditions.extension.training import read_examples, train

SIZES = [(16000, 4), (16000, 60), (48000, 8)]
STEPS = [
    *("level", "resample:8000", "p341", "msin", "flat1", "telephone", "mnru:20", "mnru:20:nb"),
    *("noise:5", "noise:5:speech", "noise:5:file=john-1.flac", "talker:5:john-1.flac", "g711"),
    *("amr-nb:ber=1", "amr-wb:loss=5", "opus:loss=5:burst=2", "g722", "g726", "gsm", "speex"),
    *("codec2", "loss:5:burst=2", "clip:-20", "echo:100", "jump:40"),
    *("subtraction", "mmse", "subspace"),
    *(f"noise:5,ibm:{bank}" for bank in ("stft", "gammatone", "gammachirp")),
]


def speech(rate, seconds):
    return Signal(joined_speech(SYNTHETIC, seconds, rate), rate)


def times_real_time(chain, signal):
    seconds = len(signal.samples) / signal.rate
    return seconds / cpu_seconds(lambda: chain.apply(signal), repeat=1 if seconds > 10 else 2)


def main(folder):
    model = Path(sys.argv[1]).absolute() if len(sys.argv) > 1 else folder / "extenders.npz"
    if len(sys.argv) == 1:
        save_estimators(model, train(read_examples(SYNTHETIC)))
    signals = [speech(*size) for size in SIZES]
    print(f"{'':28}", *(f"{seconds:>4} s {rate // 1000} kHz" for rate, seconds in SIZES))
    extenders = {f"extend:{system}": f"extend:{system}:'{model}'" for system in DESIGNS}
    for name, text in ({step: step for step in STEPS} | extenders).items():
        chain = Chain.parse(text, SYNTHETIC)
        print(f"{name:28}", *(f"{times_real_time(chain, signal):13.0f}" for signal in signals))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
