"""Chooses what a test plays from a study, and groups it into units that listeners are dealt."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from earbench.documents.base import Document
from earbench.documents.listening import ListeningSettings
from earbench.errors import InputError
from earbench.listening.methods import PROCEDURES
from earbench.listening.sound import ANCHORS_HZ
from earbench.stats.controls import anchors, hidden_references
from earbench.stats.labels import Floats, Indices, Labels, Mask
from earbench.stats.options import Selection
from earbench.study.study import Study

LONGEST_ITEM_S = 30
# BS.1534 allows 12 signals in a trial, with the hidden reference and both anchors.
_MOST_SAMPLES = 12 - 1 - len(ANCHORS_HZ)
# Below this, a reference has too little above 3.5 kHz for that anchor to sound worse.
_WIDEBAND_HZ = 6000
_LONGEST_SENTENCE_NAME = 400


class Source(Document):
    """An item. `audio` is its degraded file's hash, which shows if it is later replaced."""

    item: str
    condition: str
    audio: str
    is_old: bool = False


class Unit(Document):
    """What one listener hears together: an item, or a MUSHRA page, with any old build's."""

    sentence: str
    group: str
    """A listener gets about as many units of each group."""

    sources: list[Source]
    anchors: list[str] = Field(default=[])
    is_wideband: bool = False
    tags: dict[str, str] = Field(default={})
    has_reference: bool


@dataclass(frozen=True)
class Builds:
    """The study, and perhaps an older one with the row there of each item's counterpart, or -1."""

    new: Study
    old: Study | None = None
    counterparts: Indices | None = None


class Selected:
    """The items that a test may play. Every array runs over the study's items."""

    def __init__(self, builds: Builds, settings: ListeningSettings) -> None:
        self.study, self._builds, self._settings = builds.new, builds, settings
        self.notes: list[str] = []
        pairs = self.study.pairs
        self.sentences = pairs.references.fill(pairs.degraded)
        self.seconds = _first_known(
            pairs.numbers("reference_seconds"), pairs.numbers("degraded_seconds")
        )
        self.channels = _channels(self.study)
        self._reference_rates = pairs.numbers("reference_rate")
        self._reference_bands_hz = pairs.numbers("reference_bandwidth_hz")

        self.is_wanted = pairs.has_audio & ~pairs.left_behind
        if not self.is_wanted.any():
            raise InputError(f"{self.study.name} has no audio to listen to.")
        if builds.old is not None:
            self.channels = np.fmax(self.channels, self._of_old(_channels(builds.old), np.nan))
            self.is_wanted &= self._has_changed(builds.old)
        self.is_kept = self.is_wanted & self._in_conditions()
        self._leave_out_unplayable()

    @property
    def unheard(self) -> list[str]:
        """The conditions of which some wanted item cannot come up in the test."""
        return self.study.conditions.take(self.is_wanted & ~self.is_kept).names

    def sample_sentences(self, count: int, random: np.random.Generator) -> None:
        codes = np.unique(self.sentences.codes[self.is_kept])
        self._keep_sentences(random.permutation(codes)[:count])

    def keep_disputed_sentences(self, count: int) -> None:
        """Those on whose items the measures' ranks differ most."""
        ranks = [
            _ranks(column.values[self.is_kept] * (1 if column.higher_is_better else -1))
            for column in self.study.scores.values()
            if column.higher_is_better is not None
            and not np.isnan(column.values[self.is_kept]).any()
        ]
        if len(ranks) < 2:
            raise InputError(
                f"{self.study.name} needs two measures that score every item, for them to disagree."
            )
        codes, sentence = np.unique(self.sentences.codes[self.is_kept], return_inverse=True)
        dispute = np.bincount(sentence, np.std(ranks, axis=0)) / np.bincount(sentence)
        self._keep_sentences(codes[np.argsort(-dispute, kind="stable")[:count]])

    def units(self, reference_names: Mapping[str, str]) -> list[Unit]:
        """`reference_names` has a file name for each reference's hash."""
        by_sentence = defaultdict(list)
        for row in np.flatnonzero(self.is_kept).tolist():
            by_sentence[self.sentences[row]].append(row)
        names = _distinct_names(list(by_sentence), reference_names)
        if self._settings.method == "mushra":
            return [
                unit
                for sentence, rows in by_sentence.items()
                for unit in self._pages(names[sentence], rows)
            ]
        return [
            Unit(
                sentence=names[sentence],
                group=self.study.conditions[row],
                sources=self._sources(row),
                has_reference=bool(self.study.pairs.references[row]),
            )
            for sentence, rows in by_sentence.items()
            for row in rows
        ]

    def _pages(self, sentence: str, rows: list[int]) -> Iterator[Unit]:
        study, builds = self.study, 1 if self._builds.old is None else 2
        pages = math.ceil(len(rows) / (_MOST_SAMPLES // builds))
        rate, band_hz = self._reference_rates[rows[0]], self._reference_bands_hz[rows[0]]
        tags = {name: {tag[row] for row in rows} for name, tag in study.tags.items()}
        rows = sorted(rows, key=study.conditions.__getitem__)
        for page in range(pages):
            yield Unit(
                sentence=sentence,
                group=str(page),
                sources=[source for row in rows[page::pages] for source in self._sources(row)],
                anchors=[name for name, hz in ANCHORS_HZ.items() if rate > 2 * hz],
                is_wideband=band_hz >= _WIDEBAND_HZ,
                tags={
                    name: min(each) for name, each in tags.items() if len(each) == 1 and any(each)
                },
                has_reference=True,
            )

    def _sources(self, row: int) -> list[Source]:
        new, old, counterparts = self.study, self._builds.old, self._builds.counterparts
        condition = new.conditions[row]
        sources = [Source(item=new.items[row], condition=condition, audio=new.pairs.degraded[row])]
        if old is not None and counterparts is not None:
            name, audio = old.items[counterparts[row]], old.pairs.degraded[counterparts[row]]
            sources.append(Source(item=name, condition=condition, audio=audio, is_old=True))
        return sources

    def _of_old(self, values: np.ndarray, missing: object) -> np.ndarray:
        """The baseline's values, in the order of the study's items."""
        return np.append(values, np.array(missing))[self._builds.counterparts]

    def _has_changed(self, old: Study) -> Mask:
        def hashes(labels: Labels) -> np.ndarray:
            return np.array(labels.tolist(), object)

        ours, theirs = self.study.pairs, old.pairs
        has_changed: Mask = (
            self._of_old(theirs.has_audio, False)
            & (hashes(ours.references) == self._of_old(hashes(theirs.references), ""))
            & (hashes(ours.degraded) != self._of_old(hashes(theirs.degraded), ""))
        )
        if not has_changed.any():
            raise InputError(
                f"No item of {self.study.name} has other audio than in {old.name} for the same "
                "reference, so there is nothing to compare."
            )
        return has_changed

    def _in_conditions(self) -> Mask:
        conditions, asked = self.study.conditions, self._settings.conditions
        if unknown := [name for name in asked if name not in conditions.names]:
            known = ", ".join(filter(None, conditions.names[:20])) or "none"
            raise InputError(f"{self.study.name} has no condition {unknown[0]!r}. It has: {known}.")
        return conditions.isin(asked or conditions.names)

    def _leave_out_unplayable(self) -> None:
        study, old, method = self.study, self._builds.old, self._settings.method
        is_pending, is_unread = study.pairs.pending, _is_unread(study)
        if old is not None:
            is_pending = is_pending | self._of_old(old.pairs.pending, False)
            is_unread = is_unread | self._of_old(_is_unread(old), False)
        if (is_pending & is_unread & self.is_kept).any():
            raise InputError("Some items have not been scored yet. Wait for their batch.")
        faults = {
            "could not be read": is_unread,
            f"longer than {LONGEST_ITEM_S} s": self.seconds > LONGEST_ITEM_S,
            "more than two channels": self.channels > 2,
        }
        if PROCEDURES[method].needs_reference:
            faults["no reference, so only acr and p835 can play it"] = (
                study.pairs.references.equals("")
            )
        if method == "mushra":
            names, usual = study.conditions.names, Selection()
            controls = [*hidden_references(names, usual), *anchors(names, usual)]
            faults["a hidden reference or anchor, which the test makes itself"] = (
                study.conditions.isin(controls)
            )
        for fault, has_it in faults.items():
            if rows := np.flatnonzero(has_it & self.is_kept).tolist():
                self.notes.append(
                    f"Left out {len(rows):,}, such as {study.items[rows[0]]}: {fault}."
                )
                self.is_kept = self.is_kept & ~has_it
        if not self.is_kept.any():
            raise InputError(" ".join(["No item is left to listen to.", *self.notes]))

    def _keep_sentences(self, codes: Indices) -> None:
        self.is_kept = self.is_kept & np.isin(self.sentences.codes, codes)


def _is_unread(study: Study) -> Mask:
    return np.isnan(study.pairs.numbers("degraded_seconds")) | ~study.pairs.errors.equals("")


def _channels(study: Study) -> Floats:
    """Release 0.1.0 did not record them, so its items are played as stereo."""
    sides = [study.pairs.numbers(f"{side}_channels") for side in ("reference", "degraded")]
    return _first_known(np.fmax(*sides), np.full(len(study), 2.0))


def _first_known(values: Floats, fallback: Floats) -> Floats:
    return np.where(np.isnan(values), fallback, values)


def _ranks(values: Floats) -> Floats:
    """Equal values share their mean rank."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2


def _distinct_names(hashes: Sequence[str], file_names: Mapping[str, str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for sha256 in hashes:
        name = file_names.get(sha256, "")[:_LONGEST_SENTENCE_NAME]
        names[name if name and name not in names else f"{name} {sha256[:12]}".strip()] = sha256
    return {sha256: name for name, sha256 in names.items()}
