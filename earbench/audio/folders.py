"""Finding recordings, and their transcripts, in folders and in Kaldi's scp lists."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from earbench.audio.raw import RAW_SUFFIXES
from earbench.errors import InputError
from earbench.files import as_text, composed, read_text

_PLAIN_SUFFIXES = {
    *(".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".aifc"),
    *(".au", ".caf", ".sph", ".nist", *RAW_SUFFIXES),
}
# Test benches leave these beside the decoded file of the same name, which is the one to score.
_CODED_SUFFIXES = {
    *(".m4a", ".mp4", ".aac", ".mov", ".webm", ".weba", ".mka", ".mkv", ".3gp", ".3ga", ".3g2"),
    *(".amr", ".awb", ".spx", ".wma", ".wv", ".ac3", ".eac3", ".mp2", ".w64", ".rf64"),
}
AUDIO_SUFFIXES = frozenset(_PLAIN_SUFFIXES | _CODED_SUFFIXES)

_ARCHIVE_OFFSET = re.compile(r":\d+(\[[\d:,]*\])?$")


def is_list(source: Path) -> bool:
    return source.suffix.lower() == ".scp" and not source.is_dir()


def audio_in(source: Path) -> dict[str, Path]:
    """Each recording below a folder, by its path from there without the suffix; or each in an scp
    list, by its key."""
    if is_list(source):
        return _listed(source)
    if not source.is_dir():
        raise InputError(f"{as_text(source)} is not a folder or an scp list.")
    return recordings_among(_walk(source, "", frozenset()))


def recordings_among(found: Iterable[tuple[str, Path]]) -> dict[str, Path]:
    """As `audio_in`, from the files below a folder, each after its path from there."""
    files: dict[str, Path] = {}
    for relative, file in found:
        if file.suffix.lower() not in AUDIO_SUFFIXES or any(map(_is_hidden, relative.split("/"))):
            continue
        name = composed(as_text(relative.removesuffix(file.suffix)))
        other = files.setdefault(name, file)
        if other is not file and _is_coded(other) == _is_coded(file):
            raise InputError(
                f"{as_text(other)} and {as_text(file)} differ only in suffix. Keep one."
            )
        if _is_coded(other):
            files[name] = file
    return files


def transcript_file(recording: Path) -> Path:
    return recording.with_suffix(".txt")


def text_beside(reference: Path) -> str | None:
    transcript = transcript_file(reference)
    return read_text(transcript).strip() if transcript.is_file() else None


def transcripts_in(source: Path, files: dict[str, Path]) -> dict[str, str | None]:
    """What each of a source's files says, from Kaldi's `text` beside a list or else a .txt file."""
    text = source.with_name("text") if is_list(source) else None
    listed = {key: words for _, key, words in _lines(text)} if text and text.is_file() else {}
    return {name: listed.get(name) or text_beside(file) for name, file in files.items()}


def start_of_paths(listing: Path, paths: list[str]) -> Path:
    """The folder of a list or table or, if none of its paths leads anywhere from there, the working
    directory, from which Kaldi and most scoring tools write them."""
    relative = [path for path in paths if not Path(path).is_absolute()]
    folders = (listing.parent, Path())
    holding = (folder for folder in folders if any((folder / path).is_file() for path in relative))
    return next(holding, listing.parent)


def _walk(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[tuple[str, Path]]:
    real = folder.resolve()
    if any(ancestor.is_relative_to(real) for ancestor in above):
        return  # A link back to a folder that holds this one.
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if _is_hidden(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/", above | {real})
        else:
            yield prefix + entry.name, entry


def _is_hidden(name: str) -> bool:
    """These include the `._name.wav` of metadata that macOS leaves beside each file."""
    return name.startswith(".")


def _is_coded(file: Path) -> bool:
    return file.suffix.lower() in _CODED_SUFFIXES


def _lines(listing: Path) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(read_text(listing).split("\n"), 1):
        if line.strip():
            key, *rest = line.split(maxsplit=1)
            yield number, composed(key), "".join(rest).strip()


def _listed(listing: Path) -> dict[str, Path]:
    if not listing.is_file():
        raise InputError(f"{as_text(listing)} does not exist.")
    numbers: dict[str, int] = {}
    paths = []

    def error(number: int, cause: str) -> InputError:
        return InputError(f"{as_text(listing)}, line {number}: {cause}.")

    for number, key, path in _lines(listing):
        if not path:
            raise error(number, "a line is a key, a space and the path of a file")
        if path.endswith("|") or path.startswith("|"):
            raise error(number, "it is a command, and earbench runs none. List the files it makes")
        if _ARCHIVE_OFFSET.search(path):
            raise error(number, "it points into a Kaldi archive. List audio files")
        if numbers.setdefault(key, number) != number:
            raise error(number, f"the key {key!r} is also on line {numbers[key]}")
        paths.append(path.strip('"').replace("\\", "/"))

    start = start_of_paths(listing, paths)
    files = {key: start / path for key, path in zip(numbers, paths, strict=True)}
    for (key, file), path in zip(files.items(), paths, strict=True):
        if not file.is_file():
            raise error(numbers[key], f"{as_text(file)} does not exist")
        if Path(path).is_file() and not file.samefile(path):
            cause = f"{path} is one file from the list's folder and another from here"
            raise error(numbers[key], f"{cause}. Give its whole path")
    return files
