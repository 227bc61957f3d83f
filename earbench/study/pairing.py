"""Which items of different conditions are the same sentence, so that a test can pair them.

`find_pairing` goes by tags, where ratings show which of them name the sentence.
`widest_pairing` goes by what needs no ratings, such as references and file names.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np

from earbench.stats.labels import Floats, Indices, Labels, combine, renumber

MATERIAL_TAGS = ("talker", "speaker", "sentence", "utterance")
_MOST_TRIED = 8
_MOST_COMBINED = 4
_LEAST_TOLD_APART = 0.9
_LEAST_PARTNERED = 0.5


@dataclass(frozen=True)
class SentencePairing:
    """A sentence's number for each item. An item that has none of the tags has its own."""

    tags: list[str]
    sentences: Indices

    @classmethod
    def by(cls, tags: Mapping[str, Labels], items: int) -> "SentencePairing":
        shared = reduce(combine, (tag.codes for tag in tags.values()), np.zeros(items, np.intp))
        is_tagged = np.any([~tag.equals("") for tag in tags.values()], axis=0)
        return cls(list(tags), renumber(np.where(is_tagged, shared + items, np.arange(items))))


def find_pairing(tags: Mapping[str, Labels], conditions: Labels, mos: Floats) -> SentencePairing:
    """The fewest tags that tell a condition's items apart and recur in other conditions.

    Where several sets do, those with a usual name such as `talker` come first, and then the one
    under which the ratings agree best. So a tag such as the order of play pairs nothing.
    """
    rated = np.flatnonzero(~np.isnan(mos))
    conditions = conditions.take(rated)
    deviations = mos[rated] - conditions.mean(mos[rated])[conditions.codes]

    def merit(pairing: SentencePairing) -> tuple[bool, float]:
        sentences = renumber(pairing.sentences[rated])
        means = np.bincount(sentences, deviations) / np.bincount(sentences)
        scatter = np.sum((deviations - means[sentences]) ** 2) / (len(rated) - len(means))
        return not set(pairing.tags) <= set(MATERIAL_TAGS), round(float(scatter), 9)

    found = _pairings(tags, conditions, rated, len(mos))
    return min(found, key=merit, default=None) or SentencePairing.by({}, len(mos))


def _pairings(
    tags: Mapping[str, Labels], conditions: Labels, rated: Indices, items: int
) -> Iterator[SentencePairing]:
    crossing = [name for name, tag in tags.items() if _crosses(tag.codes[rated], conditions)]
    crossing.sort(key=lambda name: (name not in MATERIAL_TAGS, name))
    enough: list[set[str]] = []
    for size in range(1, _MOST_COMBINED + 1):
        for names in combinations(crossing[:_MOST_TRIED], size):
            if any(smaller <= set(names) for smaller in enough):
                continue
            pairing = SentencePairing.by({name: tags[name] for name in names}, items)
            sentences = pairing.sentences[rated]
            cells = combine(sentences, conditions.codes)
            in_condition = np.bincount(cells)[cells]
            if np.mean(in_condition == 1) >= _LEAST_TOLD_APART:
                enough.append(set(names))
                if np.mean(np.bincount(sentences)[sentences] > in_condition) > _LEAST_PARTNERED:
                    yield pairing


def _crosses(tag: Indices, conditions: Labels) -> bool:
    """Whether it varies within a condition, and its values recur in others."""
    cells = combine(tag, conditions.codes).max(initial=-1) + 1
    return bool(cells > max(len(conditions.names), np.count_nonzero(np.bincount(tag))))


def pairing_without_tags(
    items: Labels, conditions: Labels, references: Labels | None = None
) -> SentencePairing:
    """By the references or the names, which then stand in `tags` as `reference` or `name`."""

    def ways() -> Iterator[tuple[str, Indices]]:
        if references is not None:
            yield "reference", references.or_own_row()
        for names in names_less_condition(items, conditions):
            yield "name", names.or_own_row()

    if not 1 < len(conditions.names) < len(items):
        return SentencePairing.by({}, len(items))
    way, sentences = widest_pairing(ways(), conditions)
    return SentencePairing([way] if way else [], renumber(sentences))


def widest_pairing(ways: Iterable[tuple[str, Indices]], groups: Labels) -> tuple[str, Indices]:
    """Of these named ways to number the sentences, the first that pairs the most items.

    A number that two items of one group share pairs neither.
    """
    own = np.arange(len(groups))
    best, most = ("", own), 0
    for way, codes in ways:
        within = combine(groups.codes, codes)
        sentences = np.where(np.bincount(within)[within] == 1, codes + len(own), own)
        if (paired := int(np.sum(np.bincount(sentences)[sentences] > 1))) > most:
            best, most = (way, sentences), paired
        if most == len(own):
            break
    return best


def names_less_condition(items: Labels, conditions: Labels) -> Iterator[Labels]:
    """Without its first mention, then without its last: opus/a.wav, a/opus, a_opus.wav."""
    names, words = items.tolist(), conditions.tolist()
    yield Labels.of(map(_without_word, names, words))
    yield Labels.of(
        _without_word(name[::-1], word[::-1])[::-1] for name, word in zip(names, words, strict=True)
    )


def _without_word(name: str, word: str) -> str:
    start = name.find(word)
    while start >= 0:
        before, after = name[:start], name[start + len(word) :]
        if not (before[-1:].isalnum() or after[:1].isalnum()):
            return before + after
        start = name.find(word, start + 1)
    return name
