"""From ordinary text to the words that were spoken. Numbers and signs are read in English."""

import re
import unicodedata
from collections.abc import Container, Iterator

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_CURRENCIES = {
    "$": ("dollar", "cent", "cents"),
    "€": ("euro", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
}
_SPOKEN_AS = {
    "%": "percent",
    "&": "and",
    "+": "plus",
    "=": "equals",
    "@": "at",
    "°": "degrees",
    "mr": "mister",
    "mrs": "missus",
    "dr": "doctor",
    "vs": "versus",
}
_TYPOGRAPHIC_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc`", "''''")
_LONGEST_NUMBER = 15

_WHOLE = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)"
_TOKEN = re.compile(
    rf"""(?P<currency>[$€£])\s?(?P<amount>{_WHOLE})(?:\.(?P<change>[0-9]+))?
             (?:\s(?P<scale>thousand|[mb]illion|trillion)\b)?
        | (?P<hour>[0-2]?[0-9]):(?P<minute>[0-5][0-9])(?![0-9])
        | (?P<minus>(?<!\S)[-\u2212])?(?P<whole>{_WHOLE})
             (?:\.(?P<fraction>[0-9]+)|(?P<suffix>st|nd|rd|th|'?s)\b)?
        | (?P<mark>\[[^\s\[\]]+\]|<[^\s<>]+>)
        | (?P<word>[^\W\d_]+(?:'[^\W\d_]+)*|[%&+=@°])""",
    re.VERBOSE,
)


def words_of(text: str, known: Container[str] = ()) -> list[str]:
    """The words of a text in lower case, without punctuation, and with numbers spelled out.

    A `known` word is kept as it is written, whatever its script and signs. So is a transcriber's
    mark such as [noise] or <unk>, since nobody said the word in it.
    """
    text = unicodedata.normalize("NFKC", text).lower().translate(_TYPOGRAPHIC_APOSTROPHES)
    return [word for run in _runs(text, known) for word in run]


def _runs(text: str, known: Container[str]) -> Iterator[list[str]]:
    pending: list[str] = []
    for written in text.split():
        bare = _without_punctuation(written)
        if not bare.isascii() and (bare in known or _has_marks(bare)):
            yield _read(" ".join(pending), known)
            yield [bare]
            pending = []
        else:
            pending.append(written)
    yield _read(" ".join(pending), known)


def _read(text: str, known: Container[str]) -> list[str]:
    words = []
    for token in _TOKEN.finditer(text):
        if token["currency"]:
            words += _money(token)
        elif token["hour"]:
            minutes = _two_digits(int(token["minute"]), zero="o'clock")
            words += [*_cardinal(int(token["hour"])), *minutes]
        elif token["whole"]:
            words += _number(token)
        elif token["mark"]:
            words.append(token["mark"])
        else:
            word = _SPOKEN_AS.get(token["word"], token["word"])
            plain = _without_accents(word)
            words.append(plain if word not in known and plain in known else word)
    return words


def _number(token: re.Match[str]) -> list[str]:
    written, suffix = token["whole"], token["suffix"]
    plural = suffix is not None and suffix.endswith("s")
    stands_alone = not (token["minus"] or token["fraction"]) and (plural or not suffix)
    if stands_alone and re.fullmatch(r"1[1-9]\d\d|20[1-9]\d", written):
        words = [*_cardinal(int(written[:2])), *_two_digits(int(written[2:]), zero="hundred")]
    else:
        words = _decimal(written, token["fraction"])

    last = re.sub("y$", "ie", words[-1])
    if plural:
        words[-1] = last + ("es" if last == "six" else "s")
    elif suffix:
        words[-1] = _IRREGULAR_ORDINALS.get(last, last + "th")
    return ["minus", *words] if token["minus"] else words


def _money(token: re.Match[str]) -> list[str]:
    unit, one_hundredth, hundredths = _CURRENCIES[token["currency"]]
    amount, change = token["amount"], token["change"] or ""
    if token["scale"]:
        return [*_decimal(amount, change), token["scale"], unit + "s"]
    if change and len(change) != 2:
        return [*_decimal(amount, change), unit + "s"]
    words = [*_decimal(amount, None), unit if amount == "1" else unit + "s"]
    if cents := int(change or 0):
        coins = [*_cardinal(cents), one_hundredth if cents == 1 else hundredths]
        return coins if amount == "0" else words + coins
    return words


def _decimal(whole: str, fraction: str | None) -> list[str]:
    digits = whole.replace(",", "")
    is_code = len(digits) > _LONGEST_NUMBER or digits.startswith("0")
    words = _digit_by_digit(digits) if is_code else _cardinal(int(digits))
    return [*words, "point", *_digit_by_digit(fraction)] if fraction else words


def _cardinal(number: int) -> list[str]:
    if number < len(_SMALL):
        return [_SMALL[number]]
    words, rest = [_TENS[number // 10 % 10 - 2]], number % 10
    for name, size in _SCALES.items():
        if number >= size:
            words, rest = [*_cardinal(number // size), name], number % size
            break
    return words + _cardinal(rest) if rest else words


def _two_digits(number: int, zero: str) -> list[str]:
    """The end of a year or a time of day."""
    if number == 0:
        return [zero]
    return ["oh", _SMALL[number]] if number < 10 else _cardinal(number)


def _digit_by_digit(digits: str) -> list[str]:
    return [_SMALL[int(digit)] for digit in digits]


def _without_punctuation(word: str) -> str:
    return word.strip("".join(c for c in word if unicodedata.category(c).startswith("P")))


def _has_marks(word: str) -> bool:
    """Such as the vowel signs of Indic scripts, at which a pattern for letters would split it."""
    return any(unicodedata.category(c).startswith("M") for c in word)


def _without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
