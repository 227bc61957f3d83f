import unicodedata
from types import SimpleNamespace

import numpy as np
import pytest

from earbench.asr import whisper
from earbench.asr.scripts import characters_of
from earbench.audio.resample import resample
from tests.asr.helpers import noisy, read, scored, text_of
from tests.audio.helpers import noise

pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

TINY = "openai/whisper-tiny"


@pytest.fixture(autouse=True)
def _tiny_model(monkeypatch):
    monkeypatch.setenv("EARBENCH_WHISPER_MODEL", TINY)


def test_errors_against_the_references_own_words(speech):
    same = scored(speech, 0.01 * speech, "wer")
    assert (same.value, same.details["against"], same.details["language"]) == (0, "reference", "en")
    assert same.version.endswith(f"model={TINY}")
    assert scored(speech, noisy(speech, -15), "wer").value > 40


def test_errors_against_a_transcript(speech, speech_files):
    score = scored(speech, speech, "wer", transcript=text_of(speech_files[0]), evidence=True)
    assert score.value < 25
    assert score.details["against"] == "transcript"
    assert len(score.details["alignment"]) >= score.details["n"] > 5

    silent = scored(speech, np.zeros_like(speech), "wer", transcript="one of these")
    assert (silent.value, silent.details["deletions"]) == (100, 3)


def test_spelling_and_numbers_are_not_errors():
    words = whisper.load_whisper(TINY).words
    assert words("Mr. Gray isn\u2019t 21.", "<|en|>") == words(
        "MISTER GREY IS NOT TWENTY ONE", "<|en|>"
    )


def test_speech_past_thirty_seconds_is_heard(speech, speech_files):
    last = resample(*read(speech_files[3]), 16000)
    samples = np.concatenate([speech, np.zeros(25 * 16000, np.float32), last])
    text = f"{text_of(speech_files[0])} {text_of(speech_files[3])}"
    assert scored(samples, samples, "wer", transcript=text).value < 25


def test_a_local_folder_is_known_by_its_weights(speech, tmp_path, monkeypatch):
    tiny, folder = whisper.load_whisper(TINY), tmp_path / "mine"
    folder.mkdir()
    monkeypatch.setenv("EARBENCH_WHISPER_MODEL", str(folder))
    empty = scored(speech, speech, "wer")
    assert empty.error.code == "unavailable"

    tiny.model.save_pretrained(folder)
    tiny.processor.save_pretrained(folder)
    score = scored(speech, speech, "wer", transcript="sil sh iy")
    assert (score.value, score.details["against"]) == (0, "reference")
    assert score.version != empty.version
    assert "model=mine-" in score.version


def test_characters_are_counted_with_their_spaces(speech):
    heard = scored(speech, speech, "cer", evidence=True).details["heard"]
    spoken = " ".join(whisper.load_whisper(TINY).words(heard, "<|en|>"))
    score = scored(speech, speech, "cer", transcript=f"{heard} cat")
    assert (score.details["n"], score.details["deletions"]) == (len(spoken) + 4, 4)
    assert score.value == pytest.approx(400 / (len(spoken) + 4))


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "今天\uff0c天氣很好。", "今 天 天 气 很 好"),
        ("zh", "我用iPhone 15打电话", "我 用 iphone 15 打 电 话"),
        ("ja", "コーヒーが好き。", "コ ー ヒ ー が 好 き"),
        ("th", "ดีมาก", "ด ี ม า ก"),
        ("hi", "किताब मेज़ पर है।", "किताब मेज़ पर है"),
        ("bn", "আমি বাংলায় গান গাই।", "আমি বাংলায় গান গাই"),
        ("ko", "안녕하세요, 여러분!", "안녕하세요 여러분"),
        ("fr", "L\u2019été (rires) est là.", "l été est là"),
    ],
)
def test_words_keep_their_signs_and_unspaced_scripts_count_characters(language, text, words):
    expected = unicodedata.normalize("NFKC", words).split()
    assert whisper.load_whisper(TINY).words(text, f"<|{language}|>") == expected


def test_only_spaced_scripts_have_spaces_among_their_characters():
    assert "".join(characters_of(["我", "用", "iphone", "15", "打"])) == "我用iphone 15打"


class Reciter:
    """In place of the network: says a sentence once for each second of sound, token by token."""

    generation_config = SimpleNamespace(is_multilingual=True)

    def __init__(self, tokens, per_second):
        self.tokens, self.per_second = tokens, per_second

    def generate(self, features, max_new_tokens, stopping_criteria, **_task):
        seconds = round(int((features[0].amax(0) > features.min() + 1).sum()) / 100)
        said = torch.tensor([(self.tokens * self.per_second * seconds)[:max_new_tokens]])
        stops = (n for n in range(1, said.shape[1]) if stopping_criteria[0](said[:, :n], None))
        return said[:, : next(stops, None)]


def recited(sentence, seconds, per_second=1):
    processor = whisper.load_whisper(TINY).processor
    tokens = processor.tokenizer.encode(f" {sentence}", add_special_tokens=False)
    samples = noise(seconds * 16000)
    text = whisper.Whisper(processor, Reciter(tokens, per_second)).transcribe(samples, "<|bn|>")
    return len(tokens), text.count(sentence)


@pytest.mark.parametrize("seconds", [3, 28])
def test_a_script_of_many_tokens_loses_no_length(seconds):
    tokens_a_second, heard = recited("আমি গান গাই", seconds)
    assert tokens_a_second > 20
    assert heard == pytest.approx(seconds, abs=seconds // 20)


def test_a_loop_is_ended():
    assert recited("and so on", 4, per_second=100)[1] < 25
