"""Standard speech codecs: encode, damage the bitstream if asked, decode.

Each works at its own rate on 16-bit samples. Its fixed delay is taken out, so the result lines up
with the input and has the same rate and length. Bit rates are in kbit/s.
"""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from earbench.conditions import bitstreams, ffmpeg
from earbench.conditions.channels import Burst, LosesFrames
from earbench.conditions.files import FULL_SCALE, pcm16
from earbench.conditions.step import NARROWBAND, WIDEBAND, ExistingPath, Percent, Signal, Step

# Silence after the speech, which pushes its end through the codec's delay.
_FLUSH_S = 0.06
_MU_LAW_BIAS = 132


class Compand(Step):
    """Quantise to 8 bits by G.711's law a or mu, at the signal's own rate."""

    name = "compand"
    law: Literal["a", "mu"] = "a"
    rate: ClassVar[int | None] = None

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        linear = pcm16(signal.at(self.rate or signal.rate)).astype(np.int32)
        bias = _MU_LAW_BIAS if self.law == "mu" else 0
        magnitude = np.minimum(np.where(linear < 0, ~linear, linear) + bias, FULL_SCALE - 1)
        # A code keeps the four bits after the leading one and decodes to its interval's middle.
        dropped = np.maximum(np.frexp(magnitude)[1] - 5, 3 if self.law == "mu" else 4)
        decoded = (magnitude >> dropped << dropped) + (1 << (dropped - 1)) - bias
        return signal.replaced(np.where(linear < 0, -decoded, decoded) / FULL_SCALE, self.rate)


class G711(Compand):
    """G.711 at 64 kbit/s, with law a or mu."""

    name = "g711"
    rate = NARROWBAND


class FfmpegCodec(Step):
    encoder: ClassVar[str]
    decoder: ClassVar[str]
    container: ClassVar[str]
    delays: ClassVar[dict[int, int]]
    """The rates that the codec takes, in rising order, and its delay in samples at each."""

    decoded_rate: ClassVar[int | None] = None
    """For a decoder that does not give back the rate that went in."""

    def options(self) -> str:
        return ""

    def delay(self, rate: int) -> int:
        return self.delays[rate]

    def transmit(self, stream: bytes, rng: Generator) -> bytes:
        return stream

    def check(self) -> None:
        ffmpeg.require_encoder(self.encoder)

    def apply(self, signal: Signal, rng: Generator) -> Signal:
        return self.apply_all([signal], [rng])[0]

    def apply_all(self, signals: Sequence[Signal], rngs: Sequence[Generator]) -> list[Signal]:
        sent = ffmpeg.convert([self._encoding(signal) for signal in signals])
        received = map(self.transmit, sent, rngs)
        read_as = f"-f {self.container} -c:a {self.decoder}"
        decoded = ffmpeg.convert([ffmpeg.Conversion(s, read_as, "-f f32le") for s in received])
        return list(map(self._restored, signals, decoded))

    def _working_rate(self, signal: Signal) -> int:
        return next((rate for rate in self.delays if rate >= signal.rate), max(self.delays))

    def _encoding(self, signal: Signal) -> ffmpeg.Conversion:
        rate = self._working_rate(signal)
        samples = np.pad(pcm16(signal.at(rate)), (0, round(_FLUSH_S * rate)))
        write_as = f"-c:a {self.encoder} {self.options()} -f {self.container}"
        return ffmpeg.Conversion(samples.tobytes(), f"-f s16le -ar {rate}", write_as)

    def _restored(self, signal: Signal, decoded: bytes) -> Signal:
        rate = self._working_rate(signal)
        samples = np.frombuffer(decoded, "<f4")[self.delay(rate) :]
        return signal.replaced(samples, self.decoded_rate or rate)


class Amr(LosesFrames, FfmpegCodec):
    container = "amr"
    modes: ClassVar[tuple[float, ...]]

    bitrate: float
    ber: Percent = 0
    loss: Percent = 0
    burst: Burst | None = None
    trace: ExistingPath | None = None

    @model_validator(mode="after")
    def _is_a_mode(self) -> Self:
        # ffmpeg would take the nearest mode, and the item would carry the wrong bit rate.
        if self.bitrate not in self.modes:
            raise ValueError(f"the bit rate must be one of {', '.join(map(str, self.modes))}")
        return self

    def options(self) -> str:
        return f"-b:a {round(1000 * self.bitrate)}"

    def transmit(self, stream: bytes, rng: Generator) -> bytes:
        frame_bits = round(20 * self.bitrate)
        magic, frames = bitstreams.split_amr(stream, frame_bits)
        lost = self.lost(len(frames), rng)
        frames = bitstreams.flip_amr_bits(frames, frame_bits, self.ber / 100, rng)
        return bitstreams.join_amr(magic, frames, lost)


class AmrNb(Amr):
    """AMR narrowband, a CELP coder, with bit errors (`ber`) and frame loss in percent."""

    name = "amr-nb"
    encoder = decoder = "libopencore_amrnb"
    delays: ClassVar = {NARROWBAND: 40}
    modes = (4.75, 5.15, 5.9, 6.7, 7.4, 7.95, 10.2, 12.2)

    bitrate: float = 12.2


class AmrWb(Amr):
    """AMR wideband, a CELP coder, with bit errors (`ber`) and frame loss in percent."""

    name = "amr-wb"
    encoder = "libvo_amrwbenc"
    decoder = "libopencore_amrwb"
    delays: ClassVar = {WIDEBAND: 95}
    modes = (6.6, 8.85, 12.65, 14.25, 15.85, 18.25, 19.85, 23.05, 23.85)

    bitrate: float = 12.65


class Opus(LosesFrames, FfmpegCodec):
    """Opus in 20 ms frames, with packet loss in percent that its decoder conceals."""

    name = "opus"
    encoder = decoder = "libopus"
    container = "ogg"
    delays: ClassVar = dict.fromkeys((8_000, 12_000, 16_000, 24_000, 48_000), 0)
    decoded_rate = 48_000

    bitrate: float = Field(default=16, ge=5, le=256)
    loss: Percent = 0
    burst: Burst | None = None
    application: Literal["voip", "audio", "lowdelay"] = "voip"
    vbr: Literal["on", "off", "constrained"] = "on"
    trace: ExistingPath | None = None

    def options(self) -> str:
        # A page for each packet lets packets be lost one by one.
        paging = "-page_duration 1" if self.loss or self.trace else ""
        bitrate = round(1000 * self.bitrate)
        return f"-b:a {bitrate} -application {self.application} -vbr {self.vbr} {paging}"

    def transmit(self, stream: bytes, rng: Generator) -> bytes:
        identification, comments, *pages = bitstreams.split_ogg(stream)
        for index in np.flatnonzero(self.lost(len(pages), rng)):
            pages[index] = bitstreams.emptied_opus_page(pages[index])
        return b"".join([identification, comments, *pages])


class G722(FfmpegCodec):
    """G.722 wideband ADPCM at 64 kbit/s."""

    name = encoder = decoder = container = "g722"
    delays: ClassVar = {WIDEBAND: 22}


class G726(FfmpegCodec):
    """G.726 ADPCM at 16, 24, 32 or 40 kbit/s."""

    name = encoder = decoder = "g726"
    container = "wav"
    delays: ClassVar = {NARROWBAND: 0}

    bitrate: int = Field(default=32, ge=16, le=40, multiple_of=8)

    def options(self) -> str:
        return f"-b:a {1000 * self.bitrate}"


class Gsm(FfmpegCodec):
    """GSM full rate, 13 kbit/s."""

    name = container = "gsm"
    encoder = decoder = "libgsm"
    delays: ClassVar = {NARROWBAND: 0}


class Speex(FfmpegCodec):
    """Speex at a constant quality of 0 to 10, in the mode that suits the rate."""

    name = "speex"
    encoder = decoder = "libspeex"
    container = "ogg"
    delays: ClassVar = {NARROWBAND: 80, WIDEBAND: 223, 32_000: 509}

    quality: int = Field(default=8, ge=0, le=10)

    def options(self) -> str:
        return f"-cbr_quality {self.quality}"


class Codec2(FfmpegCodec):
    """The Codec 2 vocoder, whose modes are named by their bit/s."""

    name = container = "codec2"
    encoder = decoder = "libcodec2"
    # A vocoder keeps no waveform, so this is the delay of the envelope.
    delays: ClassVar = {NARROWBAND: 160}

    mode: Literal["3200", "2400", "1600", "1400", "1300", "1200", "700C"] = "3200"

    def options(self) -> str:
        return f"-mode {self.mode}"

    def delay(self, rate: int) -> int:
        return super().delay(rate) + (80 if self.mode == "700C" else 0)
