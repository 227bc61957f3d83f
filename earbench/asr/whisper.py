"""Words by Whisper (Radford et al., 2022), through the transformers library.

Decoding is greedy, so the same audio always gives the same words.
"""

import hashlib
import os
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from earbench.asr.scripts import plain_text, split_words
from earbench.audio.arrays import Samples
from earbench.audio.framing import frame_power, moving_average
from earbench.errors import UnavailableError
from earbench.files import Stamp, stamp_of

RATE = 16_000
DEFAULT_MODEL = "openai/whisper-small"
MODEL_VARIABLE = "EARBENCH_WHISPER_MODEL"

_ENGLISH = "<|en|>"
_CHINESE = ("<|zh|>", "<|yue|>")
_WINDOW = 30 * RATE
_CUT_FRAME = RATE // 100
_PAUSE_FRAMES = 30
# A transcript past both rates is one of the loops that Whisper falls into on damaged speech. Tokens
# alone do not show that, since a letter of Bengali or Burmese takes two or three.
_TOKENS_PER_SECOND = 12
_CHARACTERS_PER_SECOND = 25
# The decoder has 448 places, of which the prompt takes four.
_MOST_TOKENS = 440
_SHORTEST_WINDOW = 3 * RATE
_RMS = 0.05


@dataclass(frozen=True)
class Whisper:
    processor: Any
    model: Any

    def language_of(self, samples: Samples) -> str:
        """The token of the language that the first 30 s are in."""
        if not self._is_multilingual:
            return _ENGLISH
        token = self.model.detect_language(self._features(_levelled(samples)[:_WINDOW]))
        return str(self.processor.tokenizer.convert_ids_to_tokens(int(token[0])))

    def transcribe(self, samples: Samples, language: str) -> str:
        """The text of a 16 kHz signal of any length and level."""
        rest, window, texts = _levelled(samples), _WINDOW, []
        while len(rest):
            piece = _first_piece(rest, window)
            # Whisper invents words in silence.
            tokens = self._tokens(piece, language) if piece.any() else []
            if len(tokens) >= _MOST_TOKENS and len(piece) > _SHORTEST_WINDOW:
                window = max(len(piece) // 2, _SHORTEST_WINDOW)
            else:
                texts.append(self._text(tokens))
                rest = rest[len(piece) :]
        return " ".join(filter(None, texts))

    def words(self, text: str, language: str) -> list[str]:
        """English as Whisper's authors score it: "Mr. Gray's twenty" equals "mister grey's 20"."""
        tokenizer = self.processor.tokenizer
        text = text.replace("\u2019", "'")
        if language == _ENGLISH and tokenizer.english_spelling_normalizer is not None:
            return split_words(tokenizer.normalize(text))
        # Whisper writes Chinese now in traditional characters and now in simplified ones.
        return split_words(plain_text(_simplified(text) if language in _CHINESE else text))

    def _tokens(self, piece: Samples, language: str) -> list[int]:
        import torch

        seconds = len(piece) // RATE + 1

        def is_looping(so_far: Any, _scores: Any) -> Any:
            return torch.tensor(
                [
                    so_far.shape[1] > _TOKENS_PER_SECOND * seconds
                    and len(self._text(so_far[0])) > _CHARACTERS_PER_SECOND * seconds
                ]
            )

        task = {"language": language, "task": "transcribe"} if self._is_multilingual else {}
        tokens = self.model.generate(
            self._features(piece),
            max_new_tokens=_MOST_TOKENS,
            stopping_criteria=[is_looping],
            **task,
        )
        return list(tokens[0].tolist())

    def _text(self, tokens: Any) -> str:
        return str(self.processor.decode(tokens, skip_special_tokens=True)).strip()

    @property
    def _is_multilingual(self) -> bool:
        return bool(getattr(self.model.generation_config, "is_multilingual", False))

    def _features(self, samples: Samples) -> Any:
        return self.processor(samples, sampling_rate=RATE, return_tensors="pt").input_features


def chosen_model() -> str:
    """A name on the Hugging Face hub, or a folder. It is the operator's choice alone."""
    return os.environ.get(MODEL_VARIABLE) or DEFAULT_MODEL


def whisper_identity(source: str) -> str:
    """A hub name as it is; for a folder, its name and a digest of its weights."""
    folder = Path(source)
    if not folder.is_dir():
        return source
    weights = tuple((f, stamp_of(f)) for f in sorted(folder.glob("*.safetensors")))
    return f"{folder.resolve().name}-{_digest(weights)}"


def load_whisper(source: str) -> Whisper:
    return _load(source, whisper_identity(source))


@lru_cache(maxsize=1)
def _load(source: str, _identity: str) -> Whisper:
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model = transformers.WhisperForConditionalGeneration.from_pretrained(
            source, use_safetensors=True, dtype="float32"
        )
        return Whisper(transformers.WhisperProcessor.from_pretrained(source), model)
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"The Whisper model {whisper_identity(source)} cannot be loaded. Set {MODEL_VARIABLE} "
            f"to a hub name or a folder with safetensors. {str(error).splitlines()[0]}"
        ) from error


@lru_cache(maxsize=4)
def _digest(weights: tuple[tuple[Path, Stamp], ...]) -> str:
    digest = hashlib.sha256()
    for path, _stamp in weights:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def _levelled(samples: Samples) -> Samples:
    rms = np.sqrt(np.mean(np.square(samples), dtype=np.float64))
    return samples * np.float32(_RMS / rms) if rms else samples


def _first_piece(samples: Samples, window: int) -> Samples:
    """As much as fits the window, cut at the quietest place in its second half."""
    if len(samples) <= window:
        return samples
    power = frame_power(samples[window // 2 : window], _CUT_FRAME)
    quiet = moving_average(power, _PAUSE_FRAMES)[_PAUSE_FRAMES:-_PAUSE_FRAMES]
    return samples[: window // 2 + (_PAUSE_FRAMES + int(quiet.argmin())) * _CUT_FRAME]


def _simplified(text: str) -> str:
    return str(_chinese_converter().convert(text))


@cache
def _chinese_converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
