"""Phoneme recognition as a measure of quality (Mills, Leigh and Chernick, NIST).

Counts are those of HTK's HResults, with pauses left out. Both files are recognised on the
reference's time line, because a shift of a few milliseconds changes a decode.
"""

from collections.abc import Mapping
from functools import partial

from pydantic import JsonValue

from earbench.asr.comparison import AlignedPhones, Comparison, compare
from earbench.asr.counts import Counts
from earbench.asr.labels import Label
from earbench.asr.models import DEFAULT_MODEL, load_model, model_identity
from earbench.asr.recogniser import Recognition
from earbench.asr.transcripts import read_transcript
from earbench.audio.arrays import Samples
from earbench.scoring.measure import WIDEBAND_RATE, Measure, MeasureError, Outcome
from earbench.scoring.pair import Pair
from earbench.scoring.records import Options

_MOST_WORDS_NAMED = 20


def recognise(samples: Samples, rate: int, model: str | None, ngrams: bool) -> Recognition:
    return load_model(model).recognise(samples, rate, ngrams=ngrams)


def against_reference(pair: Pair) -> Comparison:
    model = pair.options.phone_model or DEFAULT_MODEL
    # N-grams would spread one changed phone to its neighbours, which adds noise to the comparison.
    reference, degraded = pair.of_both(recognise, WIDEBAND_RATE, model, False)
    if not reference.phones:
        raise MeasureError("No speech was recognised in the reference.", code="no_speech")
    return compare(reference.phones, _heard(pair, degraded))


def phone_accuracy(pair: Pair) -> Outcome:
    comparison = pair.once(against_reference)
    return Outcome(comparison.counts.accuracy or 0, _phone_details(comparison, pair.options))


def phone_correct(pair: Pair) -> Outcome:
    counts = pair.once(against_reference).counts
    return Outcome(counts.correct or 0, count_details(counts))


def phone_accuracy_text(pair: Pair) -> Outcome:
    model = pair.options.phone_model or DEFAULT_MODEL
    recogniser = load_model(model)
    transcript = read_transcript(pair.options.transcript or "", recogniser)
    degraded = pair.of_degraded(recognise, WIDEBAND_RATE, model, recogniser.ngrams is not None)
    comparison = transcript.compare(_heard(pair, degraded))
    unknown = ", ".join(word[:40] for word in transcript.unknown[:_MOST_WORDS_NAMED])
    if len(transcript.unknown) > _MOST_WORDS_NAMED:
        unknown += f" and {len(transcript.unknown) - _MOST_WORDS_NAMED} more"
    if comparison.counts.accuracy is None:
        cause = f"no word that is in the dictionary: {unknown}" if unknown else "no words"
        raise MeasureError(f"The transcript has {cause}.", code="no_words")

    details = {
        **_phone_details(comparison, pair.options),
        "transcript_kind": transcript.kind,
        "unknown_words": list[JsonValue](transcript.unknown),
    }
    warnings = (f"Not in the dictionary, and so not counted: {unknown}.",) if unknown else ()
    return Outcome(comparison.counts.accuracy, details, warnings)


def count_details(counts: Counts) -> dict[str, JsonValue]:
    """What a study needs of each score to pool it."""
    return counts.model_dump(exclude={"correct", "accuracy"})


def alignment_details(comparison: Comparison) -> JsonValue:
    return [_step_details(step) for step in comparison.steps]


def _heard(pair: Pair, recognition: Recognition) -> list[Label]:
    return [] if pair.degraded.silent else recognition.phones


def _phone_details(comparison: Comparison, options: Options) -> dict[str, JsonValue]:
    details = count_details(comparison.counts)
    if options.evidence:
        classes = comparison.by_phone_class(load_model(options.phone_model).classes)
        details["classes"] = {name: counts.model_dump() for name, counts in classes.items()}
        details["alignment"] = alignment_details(comparison)
    return details


def _step_details(step: AlignedPhones) -> JsonValue:
    return {"kind": step.kind, "said": _timed(step.said), "heard": _timed(step.heard)}


def _timed(label: Label | None) -> JsonValue:
    return {"name": label.name, "start_s": label.start, "end_s": label.end} if label else None


def _model(options: Options) -> Mapping[str, object]:
    return {"model": model_identity(options.phone_model)}


_phone_measure = partial(
    Measure,
    family="recognition",
    unit="%",
    higher_is_better=True,
    # Nothing recognised is all deletions. Only insertions take an accuracy lower.
    worst=0,
    scores_silence=True,
    working_rate=WIDEBAND_RATE,
    ignores_gain=True,
    ignores_polarity=True,
    variant=_model,
    source="Mills, Leigh and Chernick, NIST; counts as in HTK's HResults",
)

MEASURES = (
    _phone_measure(
        name="phone_accuracy",
        headline=True,
        margins=(2.0, 60.0),
        counts_of="phone_accuracy",
        title="Phone accuracy against the reference's decode",
        compute=phone_accuracy,
        range=(-100, 100),
        usual_range=(20, 100),
        weakness="One sentence has some 50 phones, so compare conditions and not single items.",
    ),
    _phone_measure(
        name="phone_correct",
        counts_of="phone_accuracy",
        title="Phones correct against the reference's decode",
        compute=phone_correct,
        range=(0, 100),
        usual_range=(20, 100),
        weakness="Inserted phones, as from noise in the pauses, cost nothing.",
    ),
    _phone_measure(
        name="phone_accuracy_text",
        gate_rank=9,
        counts_of="phone_accuracy_text",
        title="Phone accuracy against the transcript",
        compute=phone_accuracy_text,
        range=(-100, 100),
        usual_range=(10, 85),
        needs_reference=False,
        needs_transcript=True,
        weakness="The recogniser's own errors count too, so clean speech is far from 100.",
    ),
)
