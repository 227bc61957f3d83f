"""Closed-set speaker identification over a study, condition by condition.

A talker's utterances are split once. Those that enrol are tested in no condition.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import filterfalse
from operator import add

from pydantic import TypeAdapter, ValidationError

from earbench.asr.enrolment import enrolling_utterances
from earbench.asr.speakers import Voice, identify
from earbench.db.items import items_of, pair_of
from earbench.db.studies import find_study
from earbench.documents.recognition import (
    Enrolment,
    Identification,
    IdentificationQuery,
    IdentificationRate,
)
from earbench.errors import InputError, LimitError
from earbench.execution.pairs import PairInput, PairReader
from earbench.execution.voices import model_voices
from earbench.scoring.measure import NARROWBAND_RATE, WIDEBAND_RATE
from earbench.scoring.records import Side
from earbench.scratch import scratch_folder
from earbench.service import caches
from earbench.service.context import Service
from earbench.service.studies import matching_names, revisions_of

MOST_HOURS = 50
# A child is borrowed for this much audio at a time, so that other requests get their turn.
_SECONDS_AT_A_TIME = 600
_YES_OR_NO = TypeAdapter(bool)


@dataclass(frozen=True)
class SpokenItem:
    talker: str
    condition: str
    pair: PairInput
    seconds: float
    reference_rate: int
    degraded_rate: int
    told_to_enrol: bool | None

    utterance: str
    """What is said: the `utterance` tag if there is one, else the reference's hash."""


Heard = list[tuple[SpokenItem, Voice | None]]


def identify_talkers(service: Service, name: str, query: IdentificationQuery) -> bytes:
    """The `Identification` as JSON."""
    key = identify_talkers, revisions_of(service, [name]), query.model_dump_json()
    return caches.answer(key, lambda: _identify(service, name, query).model_dump_json().encode())


def _spoken_items(service: Service, name: str, chosen: set[str]) -> list[SpokenItem]:
    with service.database.reading() as session:
        study = find_study(session, name)
        return [
            SpokenItem(
                talker=item.tags["talker"],
                condition=item.condition or "",
                pair=pair,
                seconds=item.diagnostics["reference_seconds"],
                reference_rate=item.diagnostics["reference_rate"],
                degraded_rate=item.diagnostics["degraded_rate"],
                told_to_enrol=_told_to_enrol(item.name, item.tags.get("enrol", "")),
                utterance=item.tags.get("utterance") or pair.reference,
            )
            for item in items_of(session, study)
            if item.name in chosen and item.tags.get("talker") and item.diagnostics
            if (pair := pair_of(item)) and pair.reference
        ]


def _told_to_enrol(item: str, tag: str) -> bool | None:
    try:
        return _YES_OR_NO.validate_python(tag) if tag else None
    except ValidationError as error:
        raise InputError(f"The `enrol` tag of {item!r} is {tag!r}. Write yes or no.") from error


def _identify(service: Service, study: str, query: IdentificationQuery) -> Identification:
    chosen = matching_names(service, study, query.where)
    items = _spoken_items(service, study, chosen)
    others = len(chosen) - len(items)
    if sum(item.seconds for item in items) > MOST_HOURS * 3600:
        raise LimitError(f"Identification takes {MOST_HOURS} hours of items; choose with `where`.")
    talkers, enrolling = _split(items, query.enrol_seconds)
    warnings = [f"{others} items have no talker tag or no scored pair."] if others else []
    if lone := sorted({item.talker for item in items} - talkers.keys()):
        warnings.append(
            f"Talkers with nothing to enrol on besides a test are left out: {', '.join(lone[:20])}."
        )
    if len(talkers) < 2:
        raise InputError(
            "Identification needs scored pairs with a `talker` tag: two or more talkers, each "
            f"with two or more different references. Study {study!r} has {len(talkers)} such."
        )

    items = [item for item in items if item.talker in talkers]
    listen = partial(_listen, service, query)

    def enrols(item: SpokenItem) -> bool:
        return (item.talker, item.utterance) in enrolling

    distinct = {
        (item.talker, item.pair.reference, item.pair.options.channel): item for item in items
    }
    references = list(distinct.values())
    clean_rate = _analysis_rate(item.reference_rate for item in references)
    clean = _enrolled(listen(list(filter(enrols, references)), "reference", clean_rate))
    clean_tests = listen(list(filterfalse(enrols, references)), "reference", clean_rate)

    by_condition = defaultdict(list)
    for item in items:
        by_condition[item.condition].append(item)
    rates, unheard = {}, []
    for condition, members in by_condition.items():
        enrolled, rate = clean, clean_rate
        own_rate = _analysis_rate(item.degraded_rate for item in members)
        if query.enrol == "condition":
            rate = own_rate
            enrolled = _enrolled(listen(list(filter(enrols, members)), "degraded", rate))
        elif own_rate > rate:
            unheard.append(repr(condition))
        tests = listen(list(filterfalse(enrols, members)), "degraded", rate)
        rates[condition] = _rate(tests, enrolled, rate)
    if unheard:
        warnings.append(
            f"The references are narrowband, so what {', '.join(unheard[:20])} may hold above "
            "4 kHz is not heard. To hear it, set `enrol` to `condition`."
        )
    return Identification(
        study=study,
        method=query,
        talkers=talkers,
        reference=_rate(clean_tests, clean, clean_rate),
        conditions=rates,
        warnings=warnings,
    )


def _split(
    items: Sequence[SpokenItem], wanted_seconds: float
) -> tuple[dict[str, Enrolment], set[tuple[str, str]]]:
    """The talkers who can be enrolled, and the (talker, utterance) pairs that enrol them."""
    lengths: dict[str, dict[str, float]] = defaultdict(dict)
    told: dict[str, dict[str, bool]] = defaultdict(dict)
    for item in items:
        lengths[item.talker][item.utterance] = item.seconds
        enrols = item.told_to_enrol
        if enrols is not None and told[item.talker].setdefault(item.utterance, enrols) != enrols:
            raise InputError(
                f"One utterance of {item.talker!r} has an `enrol` tag of yes in one item and of no "
                "in another. An utterance enrols in every condition or in none."
            )
    talkers, enrolling = {}, set()
    for talker, seconds in sorted(lengths.items()):
        if chosen := enrolling_utterances(seconds, wanted_seconds, told[talker]):
            enrolling |= {(talker, utterance) for utterance in chosen}
            talkers[talker] = Enrolment(
                utterances=len(chosen),
                seconds=round(sum(seconds[utterance] for utterance in chosen), 2),
                test_utterances=len(seconds) - len(chosen),
            )
    return talkers, enrolling


def _analysis_rate(enrolment_rates: Iterable[int]) -> int:
    """Voices are compared in the band of the speech that enrols them."""
    return WIDEBAND_RATE if max(enrolment_rates) >= WIDEBAND_RATE else NARROWBAND_RATE


def _listen(
    service: Service, query: IdentificationQuery, items: list[SpokenItem], side: Side, rate: int
) -> Heard:
    voices: list[Voice | None] = []
    for group in _groups(items):
        with scratch_folder() as scratch:
            locate = partial(service.store.local_path, scratch=scratch)
            readers = [PairReader.of(item.pair, locate, service.limits) for item in group]
            voices += service.pool.call(
                model_voices, readers, side, rate, query.cepstra, query.order, query.frame_ms
            )
    return list(zip(items, voices, strict=True))


def _groups(items: list[SpokenItem]) -> Iterator[list[SpokenItem]]:
    group, seconds = [], 0.0
    for item in items:
        group.append(item)
        seconds += item.seconds
        if seconds >= _SECONDS_AT_A_TIME:
            yield group
            group, seconds = [], 0.0
    if group:
        yield group


def _enrolled(heard: Heard) -> dict[str, Voice]:
    voices = defaultdict(list)
    for item, voice in heard:
        if voice is not None:
            voices[item.talker].append(voice)
    pooled = {talker: reduce(add, each) for talker, each in sorted(voices.items())}
    return {talker: voice for talker, voice in pooled.items() if voice.is_measurable}


def _rate(tests: Heard, enrolled: Mapping[str, Voice], sample_rate: int) -> IdentificationRate:
    by_talker = defaultdict(list)
    for item, voice in tests:
        # With a single talker enrolled there is no choice to get wrong.
        if voice is not None and item.talker in enrolled and len(enrolled) > 1:
            by_talker[item.talker].append(identify(voice, enrolled) == item.talker)
    outcomes = [outcome for own in by_talker.values() for outcome in own]
    return IdentificationRate(
        tests=len(outcomes),
        correct=sum(outcomes),
        rate=100 * sum(outcomes) / len(outcomes) if outcomes else None,
        left_out=len(tests) - len(outcomes),
        talkers=len(enrolled),
        by_talker={talker: 100 * sum(own) / len(own) for talker, own in sorted(by_talker.items())},
        sample_rate=sample_rate,
    )
