"""Short studies, and listeners who know their stimuli only by the sound that they are sent."""

import secrets
from dataclasses import dataclass
from pathlib import Path

import httpx2
import numpy as np
import pytest
import scipy.signal
import soundfile

from earbench.client import LocalPair

RATE = 48_000
DELAY = 160
STEPS = {"acr": 1, "dcr": 1, "ccr": -3, "p835": 1}

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"], indirect=True, scope="session")


def sentence(number, seconds, take=0):
    """Noise with the slope and the syllables of speech, and some power in all of its band."""
    white = np.random.default_rng([number, take]).normal(size=round(seconds * 16_000))
    syllables = np.sin(np.linspace(0, (3 + number % 3) * np.pi, len(white))) ** 2
    return 0.03 * scipy.signal.lfilter([1], [1, -0.7], white) * syllables


@dataclass
class Corpus:
    """Conditions are levels of noise. Each degraded file is also late, and at its own level."""

    folder: Path
    sentences: int = 3
    seconds: float = 0.5

    def __post_init__(self):
        self.known, self._spectra = {}, {}
        for number in range(self.sentences):
            clean = sentence(number, self.seconds)
            soundfile.write(self.folder / f"s{number}.wav", clean, 16_000)
            self._learn(("reference", number), clean)
            for anchor, hertz in (("anchor35", 3500), ("anchor70", 7000)):
                low_pass = scipy.signal.firwin(301, hertz, fs=16_000)
                self._learn((anchor, number), np.convolve(clean, low_pass, "same"))

    def pairs(self, snrs, build="new", take=0):
        """`snrs` has each condition's, in dB. Another `take` has a waveform of its own."""
        pairs = []
        for condition, snr in snrs.items():
            for number in range(self.sentences):
                clean = sentence(number, self.seconds, take)
                random = np.random.default_rng([number, *f"{build}{condition}".encode()])
                noisy = clean + random.normal(size=len(clean)) * clean.std() * 10 ** (-snr / 20)
                file = self.folder / f"{build}-{condition}-{number}.wav"
                soundfile.write(file, np.pad(noisy * snr / 20, (DELAY, 0)), 16_000)
                self._learn((f"{build} {condition}", number), noisy, is_aligned=not take)
                reference = self.folder / f"s{number}.wav"
                pairs.append(LocalPair(f"{condition}/s{number}", reference, file, condition))
        return pairs

    def submit(self, client, study, snrs, build="new", take=0, **options):
        options.setdefault("measures", ["snr"])
        client.wait(client.submit(study, self.pairs(snrs, build, take), **options))

    def recognise(self, samples):
        """(what, sentence), ("beeps", count) or ("ruined", None)."""
        if count := count_beeps(samples):
            return "beeps", count
        samples = samples[: self._sounds.shape[1]]
        likeness = self._sounds @ samples / np.linalg.norm(samples)
        if likeness.max() > 0.99:
            return list(self.known)[likeness.argmax()]
        spectrum = unit_spectrum(samples)
        alike = (name for name, known in self._spectra.items() if known @ spectrum > 0.99)
        return max(alike, key=lambda name: self._spectra[name] @ spectrum, default=("ruined", None))

    def _learn(self, name, samples, is_aligned=True):
        """Another waveform is aligned only to a millisecond, so it is known by its spectrum."""
        heard = scipy.signal.resample(samples, 3 * len(samples))
        if not is_aligned:
            self._spectra[name] = unit_spectrum(heard)
        self.known[name] = (heard / np.linalg.norm(heard)).astype(np.float32)
        self._sounds = np.array(list(self.known.values()))


def unit_spectrum(samples):
    magnitudes = np.abs(np.fft.rfft(samples))
    return magnitudes / np.linalg.norm(magnitudes)


def count_beeps(samples):
    """Bursts of a pure tone at 1 kHz."""
    frames = samples[: len(samples) // 480 * 480].reshape(-1, 480)
    in_tone = 2 * np.abs(frames @ np.exp(2j * np.pi * np.arange(480) / 48)) ** 2 / 480
    is_tone = (in_tone > 0.9 * (frames**2).sum(axis=1)) & (in_tone > 0.1)
    return int((np.diff(is_tone.astype(int), prepend=0) == 1).sum())


def honest_answer(corpus, method, trial, signals, opinion):
    """`opinion(what, sentence, question)` is on the question's scale; in CCR, on any."""
    if trial["stage"] == "level":
        return []
    if trial["stage"] == "ears":
        return [count_beeps(channel) for channel in signals[0]]
    if beeps := count_beeps(signals[-1][0]):
        return [STEPS[method] + beeps - 1] * len(trial["questions"])

    def worth(signal, question):
        what, number = corpus.recognise(signal[0])
        best = 100 if method == "mushra" else 5
        return {"reference": best, "ruined": 1}.get(what) or opinion(what, number, question)

    if method == "mushra":
        return [worth(signal, "mushra") for signal in signals[1:]]
    if method == "ccr":
        first, second = (worth(signal, "ccr") for signal in signals)
        return [int(np.clip(round(second - first), -3, 3))]
    return [round(worth(signals[-1], question)) for question in trial["questions"]]


class Listener:
    """Takes a test through the API."""

    def __init__(self, link, http=None, **headers):
        address, _, key = link.rpartition("/listen#")
        self.http = http or httpx2.Client(verify=False, timeout=120)
        self.address = f"{address}/v1/listener"
        self.headers = {"Earbench-Key": key, "Earbench-Listener": secrets.token_hex(16), **headers}
        self.progress = None

    def call(self, method, path="", **options):
        return self.http.request(method, self.address + path, headers=self.headers, **options)

    def join(self, **arrival):
        self.progress = self.call("PUT", json=arrival).raise_for_status().json()
        return self

    @property
    def trial(self):
        return self.progress["trial"]

    def hear(self):
        """An array of (signals, channels, frames)."""
        audio = self.call("GET", f"/trials/{self.trial['number']}/audio").raise_for_status()
        samples = np.frombuffer(audio.content, "<i2") / np.float32(2**15)
        return samples.reshape(self.trial["signals"], self.trial["channels"], -1)

    def answer(self, values):
        answered = self.call("PUT", f"/trials/{self.trial['number']}", json={"values": values})
        self.progress = answered.raise_for_status().json()

    def take(self, corpus, method, opinion, trials=10**6):
        for _ in range(trials):
            if not self.trial:
                break
            self.answer(honest_answer(corpus, method, self.trial, self.hear(), opinion))
        return self


def votes_in(client, study):
    return client.request(
        "GET", f"/v1/studies/{study}/export/votes", params={"format": "json"}
    ).json()
