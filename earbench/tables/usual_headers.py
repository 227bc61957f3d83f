"""The headers of other tools and corpora, taken as earbench's own where only one reading fits."""

from collections.abc import Callable, Collection, Iterable
from pathlib import PurePosixPath

from earbench.audio.folders import AUDIO_SUFFIXES
from earbench.scoring.names import spelling, usual_name
from earbench.tables.grid import Grid, parse_number


def _files(*stems: str) -> tuple[str, ...]:
    """`ref`, `ref_wav`, `filepath_ref` and the like."""
    kinds = ("file", "filename", "filepath", "path", "wav", "wave", "wav_path", "audio")
    return (
        *stems,
        *(f"{stem}_{kind}" for stem in stems for kind in kinds),
        *(f"{kind}_{stem}" for stem in stems for kind in kinds),
    )


# Each list is best first.
LISTENER = (
    *("worker_id", "workerid_hash", "user_id", "listener_id", "listener_name"),
    *("subject", "subject_id", "participant", "participant_id", "rater", "rater_id", "judge"),
)
CLIP = ("short_file_name", "clip_name", "file_url", "file", "stimulus")
NUMBERED_CONDITION = ("condition_name", "condition_num")
VOTE = ("rating", "score", "choice", "opinion_score")
REFERENCE = _files("ref", "reference", "clean", "original", "orig", "target", "gt")
DEGRADED = _files(
    *("deg", "degraded", "test", "processed", "enhanced", "enh", "noisy", "decoded", "coded"),
    *("distorted", "generated", "gen", "estimate", "est", "output", "pred"),
)
FILE = (
    *("file", "filename", "filepath", "path", "wav", "wav_path", "wav_file", "audio"),
    *("audio_path", "audio_file", "audio_filepath", "clip", "clip_name", "stimulus"),
)
ITEM = ("key", "utt", "utt_id", "utterance", "utterance_id", "uid", "sample_id", "file_id", *FILE)
CONDITION = (*NUMBERED_CONDITION, "condition_id", "con", "cond", "system", "system_id")
TRANSCRIPT = ("text", "transcription")
# These are often tags, and name the rows only where nothing else does.
LAST_RESORT = {"item": ("id", "name"), "condition": ("codec", "model", "method", "algorithm")}
MOS = ("sample_mos", "mos_lqs", "subjective_mos", "mean_opinion_score", "mean_mos", "true_mos")
ABOUT_MOS = {
    "std": ("mos_std", "std_mos", "sd", "stdev", "std_dev"),
    "ci95": ("95ci", "ci_95", "mos_ci", "mos_ci95"),
    "votes": ("n_votes", "num_votes", "n_ratings", "num_ratings", "total_number_ratings"),
}
VOTE_LISTS = {
    "vote": ("ratings", "scores", "votes", "vote"),
    "listener": ("participant_ids", "listener_ids", "listeners", "rater_ids", "raters", "listener"),
}
P835 = ("sig", "bak", "ovrl")
# Headers that mean something only beside those that mark one tool's or corpus's table.
SIGNATURES: dict[tuple[str, ...], dict[str, str]] = {
    ("ovrl_raw", "sig_raw", "bak_raw"): {name: f"score:dnsmos_{name}" for name in P835},
    ("wav_path", "system_id", "sample_id"): {"score": "mos"},
    ("utterance_id", "mean"): {"mean": "mos"},
}

_OTHERS = (
    *(*LISTENER, *CLIP, *VOTE, *ITEM, *CONDITION, *MOS, *P835),
    *(name for names in (*LAST_RESORT.values(), *ABOUT_MOS.values()) for name in names),
)
_OTHER_SPELLINGS = frozenset(map(spelling, _OTHERS))
_FILE_SPELLINGS = frozenset(map(spelling, (*REFERENCE, *DEGRADED)))


def count_usual(cells: Collection[str]) -> int:
    """Words such as `clean` and `noisy` count once in all, since they also fill rows of data."""
    others = [cell for cell in cells if spelling(cell) in _OTHER_SPELLINGS or usual_name(cell)]
    return len(others) + any(spelling(cell) in _FILE_SPELLINGS for cell in cells)


class UsualHeaders:
    """Moves columns in `named` from their headers to the roles that no column has yet.

    `fixed` are names that stay as they are: earbench's own, and those that the user gave.
    """

    def __init__(self, grid: Grid, named: dict[str, int], fixed: Collection[str]) -> None:
        self.grid, self.named = grid, named
        self.free = {spelling(n): n for n in named if n not in fixed and ":" not in n}
        self.notes: list[str] = []

    def adopt(
        self, role: str, names: Iterable[str], fits: Callable[[str], bool] = lambda _: True
    ) -> None:
        found = next(filter(fits, self._present(names)), None)
        if found and role not in self.named:
            self.named[role] = self.named.pop(found)

    def adopt_opinions(self) -> None:
        named = self.named
        for role, names in VOTE_LISTS.items():
            for name in names:
                if name in named and self._holds_lists(name) and role not in named:
                    named[role] = named.pop(name)
        if not named.keys() & {"mos", "reference"} and self._has_listeners():
            self.adopt("listener", LISTENER)
            self.adopt("item", CLIP)
            self.adopt("condition", NUMBERED_CONDITION)
            self.adopt("vote", VOTE)
            for question in P835:
                self.adopt(f"vote_{question}", [question], self._holds_whole_numbers)
        for marks, roles in SIGNATURES.items():
            if len(self._present(marks)) == len(marks):
                for name, role in roles.items():
                    self.adopt(role, [name])
        if "vote" not in named:
            self.adopt("mos", MOS)
        if not named.keys() & {"mos", "vote"}:
            self.adopt("listener", LISTENER, lambda _: bool(self._present(["rating"])))
            self.adopt("vote", ["rating"], self._holds_whole_numbers)
            self.adopt("mos", ["rating"], self._holds_numbers)
        if "mos" in named and "vote" not in named and self._holds_whole_numbers("mos"):
            # Beside a listener, `MOS` is one vote. A subject or participant may be the talker.
            self.adopt("listener", [n for n in LISTENER if not n.startswith(("subj", "part"))])
            if "listener" in named:
                named["vote"] = named.pop("mos")
        if "mos" in named:
            for role, names in ABOUT_MOS.items():
                self.adopt(role, names, self._holds_numbers)

    def adopt_names(self, *, is_wide: bool) -> None:
        named = self.named
        is_named = bool(named.keys() & {"item", "degraded"})
        has_votes = is_wide or any(name.partition("_")[0] == "vote" for name in named)
        # A table with a row for each condition, or with votes on them, needs no other names.
        by_condition = "condition" in named and (has_votes or self._is_unique("condition"))
        self._adopt_file("reference", REFERENCE)
        self._adopt_file("degraded", DEGRADED)
        if "reference" in named or not (is_named or by_condition):
            self._adopt_file("degraded", FILE)
        if not is_named or (has_votes and "degraded" not in named):
            self._adopt_condition()
        if is_named:
            return
        self.adopt("transcript", TRANSCRIPT)
        if named.keys() & {"std", "ci95"}:
            self.adopt("votes", ["n"], self._holds_whole_numbers)
        if not by_condition and "degraded" not in named:
            self.adopt("item", ITEM)
        for role, names in LAST_RESORT.items():
            # Beside columns of votes, a name may be the listener's.
            if not named.keys() & {"item", "degraded", "condition"} and not (
                is_wide and role == "item"
            ):
                self.adopt(role, names)

    def adopt_measures(self, stated: Collection[str]) -> None:
        """`stated` are headers that the user has given a direction, which makes them scores."""
        for name in self._present(self.free):
            measure = usual_name(name)
            if name in stated or (measure and self._is_score(name, measure)):
                # A percentage is not on the scale of the catalogue's measure.
                is_percent = measure and "%" in name
                self.adopt(f"score:{measure or name}{'_percent' * bool(is_percent)}", [name])
        for name in self._present(("score", *P835)):
            if self._holds_numbers(name):
                role = "mos" if name == "score" else f"mos_{name}"
                self.notes.append(
                    f"{name} may be listeners' or a measure's, so it is only a tag. "
                    f"Map it as {name}={role} or {name}=score:NAME."
                )

    def _is_score(self, name: str, measure: str) -> bool:
        """`snr` is as often the noise of a condition, and `quality` the setting of an encoder."""
        if measure == "quality":
            return any((parse_number(cell) or 0) % 0.5 for cell in self._cells(name))
        return measure != "snr" and self._holds_numbers(name)

    def _adopt_file(self, role: str, names: Iterable[str]) -> None:
        """Of a path and the name at its end, take the path. Of two different files, neither."""
        found = list(filter(self._holds_audio, self._present(names)))
        if role in self.named or not found:
            return
        found.sort(key=lambda name: sum(map(len, self._cells(name))), reverse=True)
        paths, *others = (self.grid.text(self.named[name]).tolist() for name in found)
        if all(all(map(str.endswith, paths, other)) for other in others):
            self.adopt(role, found)
        else:
            self.notes.append(
                f"{' and '.join(sorted(found))} could each be the {role} file. "
                f"Map one, as in {found[0]}={role}."
            )

    def _adopt_condition(self) -> None:
        """NISQA's corpus numbers the conditions of each of its databases from 1."""
        if "condition" not in self.named:
            by_database = "con" in self.named and "db" in self.named and len(self._cells("db")) > 1
            self.adopt("condition", CONDITION)
            if by_database and "con" not in self.named:
                index = self.named["condition"]
                numbers = self.grid.text(index)
                joined = self.grid.text(self.named["db"]).join(numbers)
                self.grid.columns[index] = joined.rename(lambda n: "" if n.endswith("/") else n)

    def _has_listeners(self) -> bool:
        return "listener" in self.named or bool(self._present(LISTENER))

    def _present(self, names: Iterable[str]) -> list[str]:
        found = (self.free.get(spelling(name)) for name in names)
        return [name for name in dict.fromkeys(found) if name in self.named and name]

    def _cells(self, name: str) -> list[str]:
        return self.grid.values(self.named[name])

    def _is_unique(self, name: str) -> bool:
        return len(self._cells(name)) == len(self.grid.row_numbers)

    def _mostly(self, name: str, holds: Callable[[str], bool]) -> bool:
        """One faulty cell does not change what a column is. It is an error in its row."""
        cells = self._cells(name)[:100]
        return 2 * sum(map(holds, cells)) >= len(cells) > 0

    def _holds_audio(self, name: str) -> bool:
        return self._mostly(name, lambda cell: PurePosixPath(cell).suffix.lower() in AUDIO_SUFFIXES)

    def _holds_lists(self, name: str) -> bool:
        return self._mostly(name, lambda cell: cell.startswith("["))

    def _holds_numbers(self, name: str) -> bool:
        return self._mostly(name, lambda cell: parse_number(cell) is not None)

    def _holds_whole_numbers(self, name: str) -> bool:
        numbers = map(parse_number, self._cells(name))
        return self._holds_numbers(name) and not any((number or 0) % 1 for number in numbers)
