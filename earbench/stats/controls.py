"""Which conditions are a test's controls: its hidden reference and its anchors."""

import re
from collections.abc import Iterable, Sequence

from earbench.errors import InputError
from earbench.stats.options import Selection

# These match a name in lower case, without its spaces and punctuation.
_REFERENCE = re.compile(r"(hidden)?ref(erence)?\d*")
_LOW_PASS = r"(lpf?|lowpass(ed)?)"
_CUT_AT_3500 = r"35(00)?k?(hz)?"
_CUT_AT_7000 = r"7(0|000)?k?(hz)?"
_ANCHOR = re.compile(rf".*anchor.*|{_LOW_PASS}{_CUT_AT_3500}|{_CUT_AT_3500}{_LOW_PASS}")
_MID_ANCHOR = re.compile(
    rf"(hidden)?(anchor{_LOW_PASS}?|{_LOW_PASS}){_CUT_AT_7000}(anchor)?"
    rf"|{_CUT_AT_7000}({_LOW_PASS}?anchor|{_LOW_PASS})"
    r"|mid(range|quality)?anchor|anchormid"
)


def hidden_references(conditions: Sequence[str], selection: Selection) -> list[str]:
    stated = selection.hidden_reference
    return _stated(conditions, [stated]) if stated else _named(conditions, _REFERENCE)


def mid_anchors(conditions: Sequence[str], selection: Selection) -> list[str]:
    stated = selection.mid_anchor
    return _stated(conditions, [stated]) if stated else _named(conditions, _MID_ANCHOR)


def anchors(conditions: Sequence[str], selection: Selection) -> list[str]:
    stated = _stated(conditions, selection.anchors)
    return [*_named(conditions, _ANCHOR), *mid_anchors(conditions, selection), *stated]


def _named(conditions: Iterable[str], pattern: re.Pattern[str]) -> list[str]:
    return [name for name in conditions if pattern.fullmatch(re.sub(r"[\W_]", "", name.lower()))]


def _stated(conditions: Sequence[str], names: Sequence[str]) -> list[str]:
    for name in names:
        if name not in conditions:
            known = ", ".join(conditions[:20])
            raise InputError(f"No condition is called {name!r}. There are: {known}.")
    return list(names)
