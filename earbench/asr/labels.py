"""HTK's label files and master label files (HTK Book, chapter 6), and TIMIT's .phn files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePosixPath

from earbench.errors import InputError
from earbench.files import read_text

MLF_HEADER = "#!MLF!#"
_HTK_TICKS_PER_SECOND = 10_000_000
_TIMIT_SAMPLES_PER_SECOND = 16_000
_ALTERNATIVE = "///"
_END_OF_ESPS_HEADER = "#"
_RECOGNISED_SUFFIX = ".rec"
_SUFFIXES = (".lab", _RECOGNISED_SUFFIX, ".phn")

# A time of -1 is unknown.
_TIME = r"-1|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_LABEL = re.compile(
    rf"""(?:(?P<start>{_TIME})\s+)? (?:(?P<end>{_TIME})\s+)?
        (?: (?P<quote>["'])(?P<quoted>(?:\\.|[^\\])+?)(?P=quote)(?!\S) | (?P<bare>\S+) )""",
    re.VERBOSE,
)
_ESCAPED_PATH = re.compile(r'(?:[^\\]|\\[\\"]|\\[23][0-7]{2})*')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")


@dataclass(frozen=True, slots=True)
class Label:
    """A phone or word. Times are in seconds."""

    name: str
    start: float | None = None
    end: float | None = None


Transcriptions = dict[str, list[Label]]


def read_transcriptions(path: Path, *, recognised: bool = False) -> Transcriptions:
    """Read an MLF, one .lab, .rec or .phn file, or a folder of them such as TIMIT's.

    Each key is the utterance's path as far as it is known, without its extension. HTK puts .rec
    files beside the references, so where a folder has both, `recognised` says which to read.
    """
    if path.is_dir():
        files = _label_files(path, recognised)
        found = [(file.relative_to(path).as_posix(), read_labels(file)) for file in files]
        return _by_name(found, path.name)
    text = read_text(path)
    if text.lstrip().startswith(MLF_HEADER) or path.suffix.lower() == ".mlf":
        return parse_mlf(text, path.name)
    return {path.stem: read_labels(path)}


def read_labels(path: Path) -> list[Label]:
    """One label file. Times are TIMIT's samples if it is a .phn file, else HTK's 100 ns."""
    timit = path.suffix.lower() == ".phn"
    ticks = _TIMIT_SAMPLES_PER_SECOND if timit else _HTK_TICKS_PER_SECOND
    return parse_labels(read_text(path).splitlines(), ticks)


def parse_labels(lines: Iterable[str], ticks: int = _HTK_TICKS_PER_SECOND) -> list[Label]:
    """Lines of `[start [end]] name`. Scores, higher levels and alternatives are passed over.

    If any time has a fraction, all are seconds, as Audacity and many aligners write them.
    """
    first = takewhile(lambda line: line != _ALTERNATIVE, map(str.strip, lines))
    matches = [match for line in first if (match := _LABEL.match(line))]
    times = [[_time(match["start"]), _time(match["end"])] for match in matches]
    if any(time % 1 for pair in times for time in pair if time):
        ticks = 1
        if any(match.string == _END_OF_ESPS_HEADER for match in matches):
            raise InputError(
                "Labels that follow a line with # alone are in the format of ESPS and Festival. "
                "Write each as `start end name`."
            )
    return [
        Label(_unescaped(match["quoted"] or match["bare"]), *(t and t / ticks for t in pair))
        for match, pair in zip(matches, times, strict=True)
    ]


def parse_mlf(text: str, name: str = "The MLF") -> Transcriptions:
    """The entries of a master label file. `name` is what messages call it."""
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not lines or lines[0][1] != MLF_HEADER:
        raise InputError(f"{name} does not begin with {MLF_HEADER}.")

    entries = []
    pattern: str | None = None
    body: list[str] = []
    for number, line in lines[1:]:
        if pattern is None:
            # MLFs are often joined with cat.
            if line != MLF_HEADER:
                pattern, body = _pattern(line, f"{name}, line {number}"), []
        elif line == ".":
            entries.append((pattern, parse_labels(body)))
            pattern = None
        elif re.fullmatch(r'".+\.(lab|rec)"', line):
            break
        else:
            body.append(line)
    if pattern is not None:
        raise InputError(f'{name}: the entry "{pattern}" does not end with a lone full stop.')
    return _by_name(entries, name)


def format_labels(labels: Iterable[Label]) -> str:
    """The text of a .lab file."""
    lines = []
    for label in labels:
        times = (time for time in (label.start, label.end) if time is not None)
        fields = [str(round(time * _HTK_TICKS_PER_SECOND)) for time in times]
        plain = re.fullmatch(r"""[^\s"'\\\d./][^\s\\]*""", label.name)
        lines.append(" ".join([*fields, label.name if plain else _quoted(label.name)]) + "\n")
    return "".join(lines)


def format_mlf(transcriptions: Mapping[str, Sequence[Label]], extension: str = "rec") -> str:
    """The text of a master label file. HTK calls references `lab` and recognised ones `rec`."""
    entries = (
        f"{_quoted(f'*/{name}.{extension}')}\n{format_labels(labels)}.\n"
        for name, labels in transcriptions.items()
    )
    return f"{MLF_HEADER}\n{''.join(entries)}"


def _label_files(folder: Path, recognised: bool) -> list[Path]:
    # macOS leaves a `._name.lab` of metadata beside each file on a shared disk.
    files = [f for f in sorted(folder.rglob("[!.]*")) if f.suffix.lower() in _SUFFIXES]
    if not files:
        raise InputError(f"{folder} holds no .lab, .rec or .phn files.")
    return [f for f in files if (f.suffix.lower() == _RECOGNISED_SUFFIX) == recognised] or files


def _time(written: str | None) -> float | None:
    return None if written is None or written == "-1" else float(written)


def _pattern(line: str, place: str) -> str:
    match = re.fullmatch(r'"(.+)"', line)
    if match is None or re.search(r'"\s*[-=]>', line):
        raise InputError(
            f'{place}: expected a quoted file name alone, such as "*/a.lab", and found {line[:60]}'
        )
    # Where one backslash escapes nothing, all are separators of Windows, as in C:\data\201.lab.
    path = _unescaped(match[1]) if _ESCAPED_PATH.fullmatch(match[1]) else match[1]
    return path.replace("\\", "/").removeprefix("*").lstrip("/")


def _by_name(entries: Iterable[tuple[str, list[Label]]], source: str) -> Transcriptions:
    transcriptions: Transcriptions = {}
    for pattern, labels in entries:
        name = pattern.removesuffix(PurePosixPath(pattern).suffix)
        if name in transcriptions:
            raise InputError(f"{source} has two transcriptions of {name}.")
        transcriptions[name] = labels
    return transcriptions


def _quoted(name: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


def _unescaped(name: str) -> str:
    """HTK writes a backslash before a quote, and bytes outside ASCII in octal."""

    def byte(match: re.Match[bytes]) -> bytes:
        return bytes([int(match[1], 8)]) if len(match[1]) == 3 else match[1]

    return _ESCAPE.sub(byte, name.encode()).decode(errors="backslashreplace")
