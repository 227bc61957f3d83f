"""Train the speech detector of earbench/asr/detection.py, in about three CPU minutes.

    python scripts/train_speech_detector.py SPEECH NOISES ROOMS [--hold-out a,b] [--out FILE]

Each is a folder: clean speech, recordings of noise, and impulse responses. Half of the examples are
damaged speech; the others are noise, tones, tunes or babble alone. `--hold-out` leaves noises out
by name, to see how the detector does on those it has not met.
"""

import argparse
from pathlib import Path

import numpy as np
import soundfile
import soxr
import torch
from scipy import signal
from torch.nn import functional

from earbench.asr import detection, features
from earbench.asr.network import STEM_FRAMES, STEP_FRAMES, Network
from earbench.asr.training.muon import Muon
from earbench.audio.arrays import Floats, Mask, Samples
from earbench.audio.framing import frame_power, moving_average

RATE = detection.RATE
LENGTH = 3 * RATE
TIME = np.arange(LENGTH) / RATE
EXAMPLES, EPOCHS, BATCH = 16_000, 8, 64
CHANNELS, BLOCKS, TAPS = 48, 6, 9

rng = np.random.default_rng(0)


def read_folder(folder: Path, left_out: list[str]) -> list[Samples]:
    signals = []
    for file in sorted(folder.rglob("*")):
        if file.suffix in (".flac", ".wav", ".ogg") and file.stem not in left_out:
            samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
            signals.append(soxr.resample(samples[:, 0], rate, RATE))
    return signals


def chance(share: float) -> bool:
    return bool(rng.random() < share)


def log_uniform(low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def white() -> Samples:
    return rng.standard_normal(LENGTH, np.float32)


def levelled(samples: Floats, gain_db: float = 0) -> Samples:
    return (samples * 10 ** (gain_db / 20) / (samples.std() + 1e-9)).astype(np.float32)


def stretch_of(signals: list[Samples], slowest: float, fastest: float) -> Samples:
    """Three seconds of one of the signals, at another speed and so at another pitch."""
    whole, speed = signals[rng.integers(len(signals))], log_uniform(slowest, fastest)
    needed = int(LENGTH * speed) + 1
    start = rng.integers(max(len(whole) - needed, 1))
    return np.resize(soxr.resample(whole[start : start + needed], speed, 1, "LQ"), LENGTH)


def coloured(samples: Floats, deviation_db: float) -> Samples:
    hertz = np.fft.rfftfreq(LENGTH, 1 / RATE)
    knots = [0, 150, 400, 900, 1800, 4000, 8000]
    gain_db = np.interp(hertz, knots, rng.normal(0, deviation_db, len(knots)))
    if chance(0.3):
        gain_db -= 80 * np.clip((hertz - log_uniform(2500, 7500)) / 300, 0, 1)
        gain_db -= 40 * np.clip(1 - hertz / rng.uniform(20, 400), 0, 1)
    return levelled(np.fft.irfft(np.fft.rfft(samples) * 10 ** (gain_db / 20)))


def switched(step_s: float, share_on: float) -> Floats:
    return (rng.random(int(3 / step_s) + 1) < share_on)[(TIME / step_s).astype(int)].astype(float)


def tones() -> Floats:
    """A hum, a signalling tone, a sweep or a tune."""
    note_s = log_uniform(0.1, 3)
    notes = log_uniform(50, 1200) * 2 ** (rng.integers(0, 13, 31) / 12 * chance(0.6))
    hertz = notes[(TIME / note_s).astype(int)] * 2 ** (TIME * rng.normal(0, 0.5) * chance(0.25))
    phase = (2 * np.pi * np.cumsum(hertz) / RATE).astype(np.float32)
    partials = [1, rng.uniform(1.05, 2)] if chance(0.3) else range(1, rng.choice([2, 5, 10, 30]))
    slope = rng.uniform(0, 2)
    sound = sum(np.sin(k * phase) * (k * hertz < RATE / 2) / k**slope for k in partials)
    return sound * np.exp(-(TIME % note_s) * rng.uniform(0, 10) * chance(0.4))


def noise(speech: list[Samples], noises: list[Samples]) -> Samples:
    kind = rng.random()
    if kind < 0.5:
        sound = stretch_of(noises, 0.5, 2)
    elif kind < 0.65:
        sound = signal.lfilter([1], [1, -rng.choice([0, 0.9, 0.999])], white())
    elif kind < 0.87:
        sound = tones()
    elif kind < 0.95:
        clicks = white() * (rng.random(LENGTH) < log_uniform(1e-4, 1e-2))
        sound = signal.fftconvolve(clicks, white() * np.exp(-TIME * log_uniform(8, 5000)))[:LENGTH]
    else:
        sound = sum(levelled(stretch_of(speech, 0.9, 1.1)) for _ in range(12))
    if chance(0.15):
        sound = sound * switched(log_uniform(0.05, 1), 0.6)
    elif chance(0.2):
        sound = sound * (1 + rng.random() * np.sin(2 * np.pi * log_uniform(0.3, 10) * TIME))
    return coloured(sound, 8) if chance(0.7) else levelled(sound)


def talker(speech: list[Samples], rooms: list[Samples]) -> tuple[Samples, Mask]:
    """Damaged speech, and the frames in which it is active."""
    voice = levelled(stretch_of(speech, 0.8, 1.5))
    if chance(0.5):
        start = rng.uniform(-0.5, 2.2)
        voice = voice * np.interp(TIME - start, [0, 0.05, 0.8, rng.uniform(0.9, 2)], [0, 1, 1, 0])
    active = moving_average(frame_power(voice, features.HOP) > 0.01, 15) > 0.3
    if chance(0.12):
        # Random phases take the pitch away, as a whisper or a poor vocoder does.
        spectra = signal.stft(voice, nperseg=128)[2]
        voice = signal.istft(spectra * np.exp(7j * rng.random(spectra.shape)))[1][:LENGTH]
    if chance(0.2):
        voice = signal.fftconvolve(voice, rooms[rng.integers(len(rooms))][: RATE // 2])[:LENGTH]
    if chance(0.15):
        voice = voice * (1 + white() * log_uniform(0.1, 2))
    if chance(0.15):
        voice = np.clip(levelled(voice), *np.array([-1, 1]) * log_uniform(0.05, 2))
    if chance(0.15):
        voice = voice * switched(log_uniform(0.02, 0.08), rng.uniform(0.5, 0.95))
    return coloured(voice, 5), active


def example(speech: list[Samples], noises: list[Samples], rooms: list[Samples]) -> tuple:
    sound, active = noise(speech, noises), np.zeros(LENGTH // features.HOP, bool)
    if chance(0.4):
        sound = levelled(sound + levelled(noise(speech, noises), -rng.uniform(0, 30)))
    if chance(0.5):
        voice, active = talker(speech, rooms)
        sound = voice + levelled(sound, -rng.uniform(-7, 10 if chance(0.5) else 70))
    return features.log_mels(features.mel_powers(sound)), active


def logits(weights: dict[str, torch.Tensor], log_mels: torch.Tensor) -> torch.Tensor:
    """`Network`, for (examples, frames, bands)."""
    margin = (STEM_FRAMES - STEP_FRAMES) // 2
    padded = functional.pad(log_mels, (0, 0, margin, margin)).flatten(1)
    windows = padded.unfold(1, STEM_FRAMES * features.BANDS, STEP_FRAMES * features.BANDS)
    hidden = (windows @ weights["stem"] + weights["stem_bias"]).relu()
    blocks = zip(weights["taps"], weights["mixing"], weights["mixing_bias"], strict=True)
    for taps, mixing, bias in blocks:
        image, kernel = hidden[:, None].permute(0, 3, 1, 2), taps.T[:, None, None]
        spread = functional.conv2d(image, kernel, padding=(0, TAPS // 2), groups=CHANNELS)
        hidden = hidden + (spread.permute(0, 2, 3, 1)[:, 0] @ mixing + bias).relu()
    return (hidden @ weights["head"] + weights["head_bias"]).reshape(-1, 2)


def train(log_mels: torch.Tensor, active: torch.Tensor) -> Network:
    torch.manual_seed(0)
    # Muon wants each matrix apart, with the outputs first.
    stem = 0.02 * torch.randn(CHANNELS, STEM_FRAMES * features.BANDS)
    mixing = [0.07 * torch.randn(CHANNELS, CHANNELS) for _ in range(BLOCKS)]
    others = {
        "stem_bias": torch.zeros(CHANNELS),
        "taps": 0.3 * torch.randn(BLOCKS, TAPS, CHANNELS),
        "mixing_bias": torch.zeros(BLOCKS, CHANNELS),
        "head": 0.01 * torch.randn(CHANNELS, 2 * STEP_FRAMES),
        "head_bias": torch.zeros(2 * STEP_FRAMES),
    }
    muon = Muon([each.requires_grad_() for each in (stem, *mixing)], weight_decay=0.02)
    adam = torch.optim.AdamW([each.requires_grad_() for each in others.values()])
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 8e-3, EPOCHS * EXAMPLES // BATCH)

    def weights() -> dict[str, torch.Tensor]:
        return {**others, "stem": stem.T, "mixing": torch.stack(mixing).mT}

    for epoch in range(EPOCHS):
        losses = []
        for some in torch.randperm(EXAMPLES).split(BATCH):
            found = logits(weights(), log_mels[some])
            loss = functional.cross_entropy(found, active[some].flatten())
            for each in (stem, *mixing, *others.values()):
                each.grad = None
            loss.backward()
            adam.step()
            muon.step(schedule.get_last_lr()[0])
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", flush=True)
    arrays = {name: each.detach().numpy() for name, each in weights().items()}
    return Network(**arrays, log_priors=np.zeros(2, np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("speech", "noises", "rooms"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--hold-out", default="")
    parser.add_argument("--out", type=Path, default=detection.WEIGHTS)
    given = parser.parse_args()

    left_out = given.hold_out.split(",")
    material = [read_folder(each, left_out) for each in (given.speech, given.noises, given.rooms)]
    log_mels, active = zip(*(example(*material) for _ in range(EXAMPLES)), strict=True)
    network = train(torch.tensor(np.array(log_mels)), torch.tensor(np.array(active)).long())
    np.savez(given.out, **{name: each.astype(np.float16) for name, each in vars(network).items()})


if __name__ == "__main__":
    main()
