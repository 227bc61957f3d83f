"""The cosine between speaker embeddings, from Resemble AI's voice encoder.

The values are those of `resemblyzer`'s `preprocess_wav` and `embed_utterance`, with its weights and
the same voice detector. The package itself is not imported: that needs `pkg_resources`, which
setuptools no longer has.
"""

from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.audio.framing import chunks, energy, excerpt, frames
from earbench.audio.spectrograms import mel_spectrogram
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError, Requirement
from earbench.scoring.pair import Pair
from earbench.scoring.speech import at_16_khz

_LEAST_RMS = 10 ** (-30 / 20)
_DETECTOR_FRAME = 480
_LEAST_VOICE_S = 0.5

_LENGTH, _HOP, _BANDS = 400, 160, 40
_WIDTH, _LAYERS = 256, 3
# It embeds excerpts of 1.6 s, 1.3 times a second. The last must be three quarters full.
_EXCERPT_FRAMES, _STEP_FRAMES, _LAST_FRAMES = 160, 77, 120
_EXCERPTS_AT_ONCE = 32


def speaker_similarity(pair: Pair) -> float:
    ours = pair.of_reference(_embedding, WIDEBAND_RATE)
    if ours is None:
        raise MeasureError(
            f"The reference has under {_LEAST_VOICE_S} s of speech.", code="too_short"
        )
    theirs = _embedding(pair.once(at_16_khz), WIDEBAND_RATE)
    return 0.0 if theirs is None else float(ours @ theirs)


def _embedding(samples: Samples, rate: int) -> Floats | None:
    """A unit vector, or None if there is too little voice."""
    import torch

    gain = np.float32(max(_LEAST_RMS / np.sqrt(energy(samples) / len(samples)), 1))
    voice = _without_long_pauses(frames(samples, _DETECTOR_FRAME, _DETECTOR_FRAME), gain)
    if len(voice) < _LEAST_VOICE_S * rate:
        return None

    count = max(len(voice) // _HOP - _LAST_FRAMES, 0) // _STEP_FRAMES + 1
    length = max(((count - 1) * _STEP_FRAMES + _EXCERPT_FRAMES) * _HOP, len(voice))
    mels = mel_spectrogram(excerpt(voice, 0, length), rate, _LENGTH, _HOP, _BANDS)
    excerpts = torch.from_numpy(mels).unfold(0, _EXCERPT_FRAMES, _STEP_FRAMES)[:count].mT
    encoder, total = _encoder(), np.zeros(_WIDTH)
    with torch.inference_mode():
        for some in chunks(count, _EXCERPTS_AT_ONCE):
            _, (states, _) = encoder["lstm"](excerpts[some])
            embedded = encoder["linear"](states[-1]).relu()
            total += torch.nn.functional.normalize(embedded).sum(dim=0).numpy()
    return total / np.linalg.norm(total)


def _without_long_pauses(rows: Floats, gain: np.float32) -> Samples:
    # Its Python wrapper is what needs pkg_resources.
    import _webrtcvad

    detector = _webrtcvad.create()
    _webrtcvad.init(detector)
    _webrtcvad.set_mode(detector, 3)
    voiced = [
        _webrtcvad.process(detector, WIDEBAND_RATE, row.tobytes(), _DETECTOR_FRAME)
        for some in chunks(len(rows), 1024)
        for row in np.round(rows[some] * gain * 32767).astype(np.int32).astype(np.int16)
    ]
    # A frame is kept if it is within three of one around which most of eight are voiced.
    mostly = np.convolve(voiced, np.ones(8))[4:-3] > 4
    voice: Samples = rows[np.convolve(mostly, np.ones(7))[3:-3] > 0].ravel()
    voice *= gain
    return voice


@cache
def _encoder() -> Any:
    import torch

    path = str(distribution("resemblyzer").locate_file("resemblyzer/pretrained.pt"))
    saved = torch.load(path, map_location="cpu", weights_only=True)["model_state"]
    # On no device, it draws no random weights, and so leaves a caller's generator alone.
    with torch.device("meta"):
        lstm = torch.nn.LSTM(_BANDS, _WIDTH, _LAYERS, batch_first=True)
        encoder = torch.nn.ModuleDict({"lstm": lstm, "linear": torch.nn.Linear(_WIDTH, _WIDTH)})
    encoder.load_state_dict({name: saved[name] for name in encoder.state_dict()}, assign=True)
    return encoder.eval()


MEASURES = (
    Measure(
        name="speaker_similarity",
        title="Cosine between speaker embeddings",
        family="recognition",
        compute=speaker_similarity,
        range=(0, 1),
        usual_range=(0.5, 1),
        higher_is_better=True,
        worst=0,
        working_rate=WIDEBAND_RATE,
        ignores_polarity=True,
        default=False,
        headline=True,
        requirement=Requirement.extra("speaker", "resemblyzer", "_webrtcvad", "torch"),
        source="Resemblyzer's encoder, after Wan, Wang, Papir and Lopez Moreno, ICASSP 2018",
        weakness="Two different talkers score about 0.6, so values do not compare with WavLM's or "
        "ECAPA's. The level moves it.",
    ),
)
