"""Which degraded file belongs to which reference, from their names.

Equal names pair. Where no name is equal, a rule must find one identifier in both: `p232_001` in
`p232_001_enhanced`, or `12` in `clean_fileid_12` and `book_snr5_fileid_12`. The rule that reaches
the most references is taken if it reaches most of the files, pairs them one to one and has no
rival.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from earbench.audio.folders import audio_in
from earbench.errors import InputError
from earbench.files import as_text

_MOST_NAMED = 5
# A rate such as 16k counts as a word, since it describes a file and does not identify it.
_TOKEN = re.compile(r"\d+k(?:hz|bps)?(?![^\W\d_])|\d+|[^\W\d_]+", re.IGNORECASE)
_LABELLED_NUMBER = re.compile(r"(?<![a-z])(?:file|utt|clip|sample)?[_-]?id[_-]?(\d+)", re.I)


@dataclass(frozen=True)
class FolderPairing:
    pairs: dict[str, tuple[Path, Path]]
    """The reference and the degraded file, by the reference's name."""

    rule: str | None
    """How they were paired, unless by equal names."""

    warnings: list[str]


def pair_folders(references: Path, degraded: Path) -> FolderPairing:
    """Either may be an scp list, whose keys are then the names."""
    return pair_files(
        as_text(references), audio_in(references), as_text(degraded), audio_in(degraded)
    )


def pair_files(
    here: str, reference_files: dict[str, Path], there: str, degraded_files: dict[str, Path]
) -> FolderPairing:
    """By their names alone. `here` and `there` are what messages call the two folders."""
    for place, files in ((here, reference_files), (there, degraded_files)):
        if not files:
            raise InputError(f"{place} holds no audio files.")

    partners = {name: name for name in reference_files if name in degraded_files}
    rule = None
    if not partners:
        try:
            links = _link_by_identifier(reference_files, degraded_files)
        except InputError as doubt:
            raise InputError(
                f"No file in {there} has the name of a file in {here}, and {doubt}. "
                "Rename the files, or list the pairs in a manifest."
            ) from None
        partners = {reference.name: other.name for reference, other in links}
        ours, theirs = zip(*links, strict=True)
        rule = (
            f"Paired {_pattern(ours)} in {here} with {_pattern(theirs)} in {there}, "
            f"such as {ours[0].name} with {theirs[0].name}."
        )

    lacking = (
        (there, sorted(reference_files.keys() - partners.keys())),
        (here, sorted(degraded_files.keys() - partners.values())),
    )
    warnings = [
        f"{place} lacks {len(names)} of the files, which are left out: "
        + ", ".join(names[:_MOST_NAMED])
        for place, names in lacking
        if names
    ]
    pairs = {
        name: (file, degraded_files[partners[name]])
        for name, file in reference_files.items()
        if name in partners
    }
    return FolderPairing(pairs, rule, warnings)


@dataclass(frozen=True, slots=True)
class _Name:
    """A file's name in words and numbers, and where in `name` each of them lies."""

    name: str
    folder: str
    tokens: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, name: str, *, by_folder: bool) -> "_Name":
        start = name.rfind("/") + 1
        found = list(_TOKEN.finditer(name, start))
        tokens = tuple(token[0].casefold().lstrip("0") or "0" for token in found)
        return cls(name, name[:start] if by_folder else "", tokens, tuple(t.span() for t in found))

    def part(self, first: int, end: int) -> "_Identifier":
        return _Identifier(self.name, self.spans[first][0], self.spans[end - 1][1])


@dataclass(frozen=True, slots=True)
class _Identifier:
    """The stretch of a name by which it was paired."""

    name: str
    start: int
    end: int


_Links = list[tuple[_Identifier, _Identifier]]
"""What one rule gives: a reference's identifier and a degraded file's, for each pair."""


def _link_by_identifier(references: Collection[str], degraded: Collection[str]) -> _Links:
    # Subfolders must agree, unless one side has none.
    by_folder = all(any("/" in name for name in side) for side in (references, degraded))
    ours = [_Name.of(name, by_folder=by_folder) for name in references]
    theirs = [_Name.of(name, by_folder=by_folder) for name in degraded]
    kinds: tuple[Callable[[list[_Name], list[_Name]], Iterator[_Links]], ...]
    kinds = (_whole_name_rules, _labelled_number_rules, _core_rules)
    for kind in kinds:
        swapped = ([(ref, deg) for deg, ref in links] for links in kind(theirs, ours))
        rules = sorted([*kind(ours, theirs), *swapped], key=_reach, reverse=True)
        if rules and 2 * _reach(rules[0]) > min(len(ours), len(theirs)):
            return _only_reading([links for links in rules if _reach(links) == _reach(rules[0])])
    raise InputError(
        f"names such as {ours[0].name} and {theirs[0].name} share no identifier that pairs them"
    )


def _reach(links: _Links) -> int:
    """How many pairs a rule could give with no file in two."""
    return min(len({link[side].name for link in links}) for side in (0, 1)) if links else 0


def _only_reading(rules: list[_Links]) -> _Links:
    exact = [links for links in rules if len(links) == _reach(links)] or rules
    pairs = sorted({(ours.name, theirs.name) for links in exact for ours, theirs in links})
    for side in (0, 1):
        ((name, count),) = Counter(pair[side] for pair in pairs).most_common(1)
        if count > 1:
            first, second, *_ = (pair[1 - side] for pair in pairs if pair[side] == name)
            raise InputError(f"both {first} and {second} could belong to {name}")
    return exact[0]


def _whole_name_rules(inner: list[_Name], outer: list[_Name]) -> Iterator[_Links]:
    return _rules_by_position(inner, outer, 0, 0)


def _core_rules(inner: list[_Name], outer: list[_Name]) -> Iterator[_Links]:
    """Without the words that all of the inner names begin or end with, such as `clean`."""
    leading = _shared_words([name.tokens for name in inner])
    trailing = _shared_words([name.tokens[::-1] for name in inner])
    return _rules_by_position(inner, outer, leading, trailing) if leading or trailing else iter(())


def _shared_words(names: list[tuple[str, ...]]) -> int:
    """A number always counts: p232_001 is not p257_001, even in a folder of one talker."""
    shared = _shared_start(names)
    return next((place for place, token in enumerate(shared) if token.isdigit()), len(shared))


def _rules_by_position(
    inner: list[_Name], outer: list[_Name], leading: int, trailing: int
) -> Iterator[_Links]:
    """Inner names within outer ones: a rule for each distance from the start, or from the end."""
    cores = defaultdict(list)
    for name in inner:
        end = len(name.tokens) - trailing
        if end > leading:
            cores[name.folder, name.tokens[leading:end]].append(name.part(leading, end))
    lengths = {len(tokens) for _, tokens in cores}
    rules: dict[int, _Links] = defaultdict(list)
    for name in outer:
        count = len(name.tokens)
        for length in lengths:
            for first in range(count - length + 1):
                # Two files with one identifier are enough to show the ambiguity.
                for core in cores.get((name.folder, name.tokens[first : first + length]), ())[:2]:
                    link = (core, name.part(first, first + length))
                    rules[first].append(link)
                    rules[first + length - 1 - count].append(link)
    return iter(rules.values())


def _labelled_number_rules(inner: list[_Name], outer: list[_Name]) -> Iterator[_Links]:
    """The number after `fileid` or `id`, as the DNS Challenge names its files."""

    def labelled(names: list[_Name]) -> Iterator[tuple[tuple[str, int], _Identifier]]:
        for name in names:
            for found in _LABELLED_NUMBER.finditer(name.name, name.name.rfind("/") + 1):
                yield (name.folder, int(found[1])), _Identifier(name.name, *found.span(1))

    numbers = defaultdict(list)
    for key, identifier in labelled(inner):
        numbers[key].append(identifier)
    yield [(ours, theirs) for key, theirs in labelled(outer) for ours in numbers[key][:2]]


def _pattern(identifiers: Collection[_Identifier]) -> str:
    """The names with {id} for the identifier, and * for what differs between them."""
    before = {each.name[each.name.rfind("/") + 1 : each.start] for each in identifiers}
    after = {each.name[each.end :] for each in identifiers}
    prefix = "".join(reversed(_shared_start(text[::-1] for text in before)))
    suffix = "".join(_shared_start(after))
    return "*" * (len(before) > 1) + prefix + "{id}" + suffix + "*" * (len(after) > 1)


def _shared_start(sequences: Iterable[Sequence[str]]) -> list[str]:
    columns = zip(*sequences, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
