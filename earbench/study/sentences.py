"""Which items of different conditions are the same sentence, so that they can be paired."""

import re
from collections.abc import Iterator

import numpy as np

from earbench.stats.labels import Indices, Labels, combine
from earbench.study.view import View


def same_sentences(view: View, groups: Labels) -> tuple[Indices, str]:
    """A number for each item's sentence, and what told them apart.

    Of the ways to name a sentence, it takes the one that finds a partner for the most items. A
    name that two items of one group share names neither.
    """
    best, most, by = np.arange(len(groups)), 0, ""
    for way, labels in _namings(view):
        codes = labels.or_own_row()
        within = combine(groups.codes, codes)
        is_unique = np.bincount(within)[within] == 1
        codes = np.where(is_unique, codes, codes.max(initial=0) + 1 + np.arange(len(codes)))
        if (paired := int(np.sum(np.bincount(codes)[codes] > 1))) > most:
            best, most, by = codes, paired, way
        if most == len(groups):
            break
    return best, by


def _namings(view: View) -> Iterator[tuple[str, Labels]]:
    study = view.study
    yield "their references", study.pairs.references.take(view.rows)
    for tag in ("utterance", "sentence"):
        if tag in study.tags:
            yield f"the tag {tag}", view.labels(tag)
            yield f"talker and {tag}", study.talkers.take(view.rows).join(view.labels(tag))
    # A name may hold its condition anywhere: opus/a.wav, a/opus, a_opus.wav.
    conditions = view.conditions
    words = [re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])") for name in conditions.names]
    named = zip(view.labels("item").tolist(), conditions.codes.tolist(), strict=True)
    pieces = [(words[code].split(name), conditions.names[code]) for name, code in named]
    yield "their names", Labels.of(each[0] + word.join(each[1:]) for each, word in pieces)
    yield "their names", Labels.of(word.join(each[:-1]) + each[-1] for each, word in pieces)
