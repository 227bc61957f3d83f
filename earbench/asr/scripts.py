"""The words and characters of a text in any script, for counting errors."""

import re
import unicodedata

# Thai and Lao, Tibetan, Myanmar, Khmer, Japanese kana, and Han characters.
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff"
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
_UNIT = re.compile(f"[{_UNSPACED}]|[^\\s{_UNSPACED}]+")
_IDLE_SPACE = re.compile(f" (?=[{_UNSPACED}])|(?<=[{_UNSPACED}]) ")
_ASIDE = re.compile(r"[<\[][^>\]]*[>\]]|\([^)]+\)")
_ZERO_WIDTH_SPACE = "\u200b"


def plain_text(text: str) -> str:
    """In lower case, without punctuation, symbols and asides in brackets.

    Whisper's own rule for languages other than English also drops marks, which in Indic scripts and
    Thai are the vowels.
    """
    text = unicodedata.normalize("NFKC", _ASIDE.sub("", text)).lower()
    return "".join(map(_plain_character, text))


def split_words(text: str) -> list[str]:
    """Where a script has no spaces between words, each character counts as one."""
    return _UNIT.findall(text)


def characters_of(words: list[str]) -> list[str]:
    """With a space between words, in the scripts that write one."""
    return list(_IDLE_SPACE.sub("", " ".join(words)))


def has_unspaced_script(words: list[str]) -> bool:
    return any(re.match(f"[{_UNSPACED}]", word) for word in words)


def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "PS" or character == _ZERO_WIDTH_SPACE:
        return " "
    # Joiners and marks of direction change only how the text is drawn.
    return "" if category == "Cf" else character
