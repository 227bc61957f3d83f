"""One score from the scores of a pair's channels and plays."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from earbench.scoring.events import event_details, events_in
from earbench.scoring.parts import Part, Parts
from earbench.scoring.places import placed, with_places
from earbench.scoring.records import ENVIRONMENT_FAILURES, Failure, Score

_EVENT_KEYS = ("events", "more_events")


def merge_scores(parts: Parts, scores: Sequence[Score]) -> Score:
    """The mean over each channel's plays, then over the channels. `scores` follow `parts.all`.

    If any part has no value then neither has the whole, since the mean of the rest would hide it.
    """
    if parts.count == 1 and len(scores) == 1:
        return scores[0]
    scored = list(zip(parts.all, scores, strict=True))
    channels: list[tuple[dict[str, Any], Score]] = []
    for index, group in groupby(scored, key=lambda each: each[0].channel):
        plays = [(_play_label(part), score) for part, score in group]
        channels.append(({"channel": index}, _mean("plays", plays) if plays[1:] else plays[0][1]))
    whole = _mean("channels", channels) if parts.count > 1 else channels[0][1]

    warnings = with_places(parts, [score.warnings for score in scores])
    return Score(
        value=whole.value,
        error=_failure(parts, scored),
        version=whole.version,
        details=_without_events(whole.details) | _events(scored),
        warnings=tuple(warnings),
    )


def _play_label(part: Part) -> dict[str, Any]:
    return {"play": part.number, "start_s": round(part.play.origin_s, 3)}


def _mean(key: str, labelled: Sequence[tuple[dict[str, Any], Score]]) -> Score:
    scores = [score for _, score in labelled]
    listed: list[Any] = [
        label | {"value": score.value} | _without_events(score.details) for label, score in labelled
    ]
    values = [score.value for score in scores if score.value is not None]
    if len(values) < len(scores):
        return Score(version=scores[0].version, details={key: listed})
    shared = _merged([score.details for score in scores])
    shared.pop("plays", None)
    return Score(value=fmean(values), version=scores[0].version, details=shared | {key: listed})


def _merged(details: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Of what every part gives: the sum of counts, the mean of figures, and what they agree on."""
    merged: dict[str, Any] = {}
    for key in details[0]:
        if not all(key in each for each in details):
            continue
        values = [each[key] for each in details]
        kinds = set(map(type, values))
        if kinds == {int}:
            merged[key] = sum(values)
        elif kinds <= {int, float}:
            merged[key] = min(values) if key.startswith("lowest") else round(fmean(values), 6)
        elif kinds == {dict}:
            merged[key] = _merged(values)
        elif all(value == values[0] for value in values):
            merged[key] = values[0]
    return merged


def _failure(parts: Parts, scored: Sequence[tuple[Part, Score]]) -> Failure | None:
    failed = [(part, score.error) for part, score in scored if score.error]
    if not failed:
        return None
    # A failure of the machine comes first, so that the score is not reused.
    _, error = max(failed, key=lambda each: each[1].code in ENVIRONMENT_FAILURES)
    where = [part for part, other in failed if other == error]
    return Failure(code=error.code, message=placed(parts, where, error.message))


def _events(scored: Sequence[tuple[Part, Score]]) -> dict[str, Any]:
    if not any("events" in score.details for _, score in scored):
        return {}
    events, more = [], 0
    for part, score in scored:
        listed, left_off = events_in(score.details)
        place = {"channel": part.channel, "play": part.number}
        events += [event.model_copy(update=place) for event in listed]
        more += left_off
    return event_details(events, more)


def _without_events(details: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in details.items() if key not in _EVENT_KEYS}
