"""A language model of phones: interpolated Kneser-Ney n-grams, kept in back-off form.

A run of phones is a string of their numbers plus one, since NumPy drops trailing zero characters.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from earbench.audio.arrays import Floats

# Longer runs gain nothing on two hours of transcripts.
ORDER = 4

_DISCOUNT = 0.9
_CACHED_STEPS = 1 << 16


@dataclass(frozen=True)
class Ngrams:
    runs: NDArray[np.str_]
    log_chances: Floats  # of each run's last phone after the others
    log_backoffs: Floats  # what is left, after each run, for the chances of a shorter history

    @classmethod
    def estimate(cls, spoken: Iterable[Sequence[int]], phone_count: int) -> Self:
        """From the phones of utterances."""
        text = "".join(chr(phone + 1) for phones in spoken for phone in phones)
        # The longest runs count by how often they occur, the others by how many phones they follow.
        counts = [Counter(text[end - ORDER : end] for end in range(ORDER, len(text) + 1))]
        while len(counts) < ORDER:
            counts.append(Counter(run[1:] for run in counts[-1]))
        counts[-1].update(chr(phone + 1) for phone in range(phone_count))

        chances, backoffs = {"": 1 / phone_count}, {}
        for counted in reversed(counts):
            totals: Counter[str] = Counter()
            for run, count in counted.items():
                totals[run[:-1]] += count
            for history, kinds in Counter(run[:-1] for run in counted).items():
                backoffs[history] = _DISCOUNT * kinds / totals[history]
            for run, count in counted.items():
                own = (count - _DISCOUNT) / totals[run[:-1]]
                chances[run] = own + backoffs[run[:-1]] * chances[run[1:]]
        runs = sorted(chances)[1:]
        return cls(
            np.array(runs),
            np.log([chances[run] for run in runs]),
            np.log([backoffs.get(run, 1) for run in runs]),
        )

    @cached_property
    def follow(self) -> Callable[[str, int], tuple[float, str]]:
        """From a history, "" at first, and a phone, to its log chance and the next history."""
        places = dict(zip(self.runs.tolist(), range(len(self.runs)), strict=True))
        chance, backoff = self.log_chances.item, self.log_backoffs.item
        order = int(np.strings.str_len(self.runs).max())

        @lru_cache(_CACHED_STEPS)
        def follow(history: str, phone: int) -> tuple[float, str]:
            run, total = history + chr(phone + 1), 0.0
            while run not in places:
                total += backoff(places[run[:-1]])
                run = run[1:]
            return total + chance(places[run]), run[1 - order :]

        return follow
