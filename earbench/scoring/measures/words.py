"""The word and character error rates of Whisper on the degraded file."""

from collections.abc import Callable, Mapping
from functools import partial

from earbench.asr import whisper
from earbench.asr.comparison import compare
from earbench.asr.labels import Label
from earbench.asr.models import load_model
from earbench.asr.scripts import characters_of, has_unspaced_script
from earbench.asr.transcripts import read_transcript, without_times
from earbench.audio.arrays import Samples
from earbench.scoring.measure import Measure, MeasureError, Outcome, Requirement
from earbench.scoring.measures.recognition import alignment_details, count_details
from earbench.scoring.pair import Pair
from earbench.scoring.records import Options


def wer(pair: Pair) -> Outcome:
    return _error_rate(pair, list)


def cer(pair: Pair) -> Outcome:
    return _error_rate(pair, characters_of)


def _error_rate(pair: Pair, units_of: Callable[[list[str]], list[str]]) -> Outcome:
    source = whisper.chosen_model()
    # Damage can make Whisper hear another language, so the reference decides it for both.
    language = pair.of_reference(_language, whisper.RATE, source)
    transcript = _transcript_in_words(pair.options)
    if not (transcript or pair.has_reference):
        message = "With no reference, the transcript must be in words, not phones."
        raise MeasureError(message, code="needs_transcript")
    said = transcript or pair.of_reference(_text, whisper.RATE, source, language)
    heard = "" if pair.degraded.silent else pair.of_degraded(_text, whisper.RATE, source, language)

    model = whisper.load_whisper(source)
    said_words, heard_words = (model.words(text, language) for text in (said, heard))
    against = "transcript" if transcript else "reference"
    if not said_words:
        raise MeasureError(f"No words were found in the {against}.", code="no_words")
    said_units, heard_units = ([*map(Label, units_of(each))] for each in (said_words, heard_words))
    comparison = compare(said_units, heard_units, "levenshtein")
    details = count_details(comparison.counts)
    details |= {"against": against, "language": language.strip("<|>")}
    details["unit"] = (
        "character" if units_of is characters_of or has_unspaced_script(said_words) else "word"
    )
    if pair.options.evidence:
        details |= {"said": said, "heard": heard, "alignment": alignment_details(comparison)}
    return Outcome(100 * comparison.counts.errors / comparison.counts.n, details)


def _transcript_in_words(options: Options) -> str | None:
    if not options.transcript:
        return None
    kind = read_transcript(options.transcript, load_model(options.phone_model)).kind
    return without_times(options.transcript) if kind == "words" else None


def _language(samples: Samples, _rate: int, source: str) -> str:
    return whisper.load_whisper(source).language_of(samples)


def _text(samples: Samples, _rate: int, source: str, language: str) -> str:
    return whisper.load_whisper(source).transcribe(samples, language)


def _model(options: Options) -> Mapping[str, object]:
    model = {"model": whisper.whisper_identity(whisper.chosen_model())}
    return {**model, "against": "transcript"} if options.transcript else model


_error_rate_measure = partial(
    Measure,
    family="recognition",
    unit="%",
    range=(0, 200),
    usual_range=(0, 100),
    higher_is_better=False,
    # Nothing recognised is all deletions. Only insertions take the rate higher.
    worst=100,
    scores_silence=True,
    working_rate=whisper.RATE,
    ignores_gain=True,
    ignores_polarity=True,
    requirement=Requirement.modules(
        "wer",
        "torch",
        "transformers",
        how_to_get='Whisper is not installed. In the checkout, run: pip install ".[wer]"',
    ),
    default=False,
    variant=_model,
    needs_reference=False,
    reads_transcript=True,
    source="Radford et al., Robust speech recognition via large-scale weak supervision, 2022",
)

MEASURES = (
    _error_rate_measure(
        name="wer",
        title="Word error rate of Whisper",
        compute=wer,
        version="2",
        headline=True,
        counts_of="wer",
        weakness="Whisper guesses words from context, so mild damage leaves it at 0.",
    ),
    _error_rate_measure(
        name="cer",
        title="Character error rate of Whisper",
        compute=cer,
        counts_of="cer",
        weakness="As for `wer`. A character weighs more in some scripts than in others.",
    ),
)
