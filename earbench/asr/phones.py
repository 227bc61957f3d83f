"""Phone sets: lower-case ARPAbet as in CMUdict, its classes, and TIMIT's 61 symbols."""

# IPA has letters that look like Latin ones.
# ruff: noqa: RUF001

import re
from collections.abc import Iterable
from dataclasses import replace
from unicodedata import normalize

from earbench.asr.labels import Label
from earbench.errors import InputError

SILENCE = "sil"
PAUSES = (SILENCE, "sp")

_MEMBERS = {
    "vowel": "aa ae ah ao aw ay eh er ey ih iy ow oy uh uw",
    "approximant": "l r w y",
    "nasal": "m n ng",
    "fricative": "dh f hh s sh th v z zh",
    "affricate": "ch jh",
    "stop": "b d g k p t",
}
PHONE_CLASS = {phone: name for name, phones in _MEMBERS.items() for phone in phones.split()}
ARPABET = tuple(sorted(PHONE_CLASS))

_TIMIT_MEMBERS = {
    "vowel": "ax ax-h axr ix ux",
    "approximant": "el",
    "nasal": "em en eng nx",
    "fricative": "hv",
    "stop": "dx q",
}
# The letters of the International Phonetic Alphabet. Taps and trills count as approximants.
_IPA_LETTERS = {
    "vowel": "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ",
    "approximant": "jlrwɥɫɭɰɹɺɻɽɾʀʋʍʎʙʟ",
    "nasal": "mnŋɱɲɳɴ",
    "fricative": "fhsvxzçðħɕɣɦɬɮɸʁʂʃʐʑʒʕʝβθχ",
    "affricate": "ʣʤʥʦʧʨ",
    "stop": "bcdgkpqtɓɖɗɟɠɡɢʄʈʔ",
}
_IPA_CLASS = {letter: name for name, letters in _IPA_LETTERS.items() for letter in letters}
# Any alphabet has a few consonants that look like ARPAbet's. A set of phones may have a stray one.
_LEAST_SHARE_KNOWN = 0.8

# Lee and Hon (1989). The glottal stop is dropped; symbols that are not listed stay as they are.
_TIMIT_SILENCES = ("bcl", "dcl", "gcl", "kcl", "pcl", "tcl", "epi", "pau", "h#")
_FOLDED: dict[str, str | None] = {
    "ao": "aa",
    "ax": "ah",
    "ax-h": "ah",
    "axr": "er",
    "el": "l",
    "em": "m",
    "en": "n",
    "eng": "ng",
    "hv": "hh",
    "ix": "ih",
    "nx": "n",
    "q": None,
    "ux": "uw",
    "zh": "sh",
    **dict.fromkeys(_TIMIT_SILENCES, SILENCE),
}
TIMIT_PHONES = frozenset({*ARPABET, *_FOLDED, "dx"})


def plain_arpabet(symbol: str) -> str:
    """`AH0` as `ah`."""
    return re.sub(r"^([aeiou][aehorwxy])[012]$", r"\1", symbol.lower())


def is_arpabet(symbols: Iterable[str]) -> bool:
    """Whether all are ARPAbet or TIMIT's. In other alphabets, case and digits tell phones apart."""
    return {plain_arpabet(symbol) for symbol in set(symbols)} <= {*TIMIT_PHONES, *PAUSES}


def phone_classes(symbols: Iterable[str]) -> dict[str, str]:
    """The classes of a set of phones in ARPAbet, TIMIT's symbols or IPA; of any other, none."""
    phones = set(symbols) - {*PAUSES, *_TIMIT_SILENCES}
    table = PHONE_CLASS | {p: name for name, each in _TIMIT_MEMBERS.items() for p in each.split()}
    if all(map(str.isascii, phones)):
        found = {phone: table.get(plain_arpabet(phone)) for phone in phones}
    else:
        found = {phone: _ipa_class(phone) for phone in phones}
    known = {phone: name for phone, name in found.items() if name}
    return known if len(known) >= _LEAST_SHARE_KNOWN * len(phones) else {}


def _ipa_class(phone: str) -> str | None:
    """The class of the first letter, whatever its marks. A stop and a fricative make one class."""
    letters = (each if each in _IPA_CLASS else normalize("NFD", each)[0] for each in phone)
    kinds = [_IPA_CLASS[letter] for letter in letters if letter in _IPA_CLASS]
    return "affricate" if kinds[:2] == ["stop", "fricative"] else next(iter(kinds), None)


def read_classes(text: str) -> dict[str, str]:
    """From lines that each have the name of a class and then its phones."""
    classes: dict[str, str] = {}
    for name, *phones in filter(None, map(str.split, text.splitlines())):
        for phone in phones:
            if classes.setdefault(phone, name) != name:
                raise InputError(f"The phone {phone} is both in {classes[phone]} and in {name}.")
    return classes


def fold_timit(labels: Iterable[Label]) -> list[Label]:
    """Fold TIMIT's 61 symbols to the 39 that results are quoted on, `sil` among them.

    These are not CMUdict's 39: they have `dx` and lack `ao` and `zh`. So fold both sides of a
    comparison, even if one of them is ARPAbet.
    """
    names = ((label, _FOLDED.get(label.name, label.name)) for label in labels)
    return [
        label if name == label.name else replace(label, name=name)
        for label, name in names
        if name is not None
    ]


def without_pauses(labels: Iterable[Label]) -> list[Label]:
    return [label for label in labels if label.name not in PAUSES]
