"""One run of a paper: its folders, and the earbench commands that fill them."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from earbench.asr.sources import find_speech
from earbench.client import Client
from earbench.errors import InputError, NotFoundError
from earbench.study.study import Study

EXAMPLES = Path(__file__).parents[1] / "examples"
_STORE = "store"


@dataclass(frozen=True)
class Run:
    out: Path
    speech: Path
    given_training: Path | None
    noise: list[Path] | None

    @classmethod
    def start(
        cls, out: Path, speech: Path, training: Path | None, noise: list[Path] | None
    ) -> Self:
        """Check the folders, and point this process and its commands at a store under `out`."""
        judged = {source.talker for source in find_speech(speech)}
        if training and (both := judged & {source.talker for source in find_speech(training)}):
            raise InputError(f"The talker {min(both)} is in both {speech} and {training}.")
        if any(out.glob("*")) and not (out / _STORE).is_dir():
            raise InputError(f"{out} holds other files. Choose an empty folder with --out.")
        (out / _STORE).mkdir(parents=True, exist_ok=True)
        for name in ("EARBENCH_URL", "EARBENCH_DATABASE_URL", "EARBENCH_STORAGE_URL"):
            os.environ.pop(name, None)
        os.environ["EARBENCH_HOME"] = str(out / _STORE)
        return cls(out, speech, training, noise)

    @property
    def training(self) -> Path:
        if self.given_training is None:
            raise InputError("This paper trains a model. Name other talkers with --training.")
        return self.given_training

    def earbench(self, *arguments: object) -> str:
        """Show a command, run it, and return what it prints."""
        words = ["earbench", *map(str, arguments)]
        print(f"$ {shlex.join(words)}", file=sys.stderr, flush=True)
        done = subprocess.run([sys.executable, "-m", *words], stdout=subprocess.PIPE, text=True)
        if done.returncode:
            raise InputError(f"`earbench {words[1]}` failed.")
        return done.stdout

    def train_extenders(self, model: str, chain: str, *options: object) -> None:
        """The model goes where the plans look for it."""
        how = ("--out", self.out / model, "--chain", chain, *options)
        print(self.earbench("train-extenders", self.training, *how), end="", file=sys.stderr)

    def experiment(
        self,
        plan: str,
        *options: object,
        speech: Path | None = None,
        study: str | None = None,
        edit: Callable[[str], str] = str,
    ) -> Study:
        """Run a plan of examples/. Its files go to `out / study`, by default the plan's name."""
        study = study or plan
        copy = self.out / f"{plan}.toml"
        copy.write_text(edit((EXAMPLES / copy.name).read_text("utf-8")), "utf-8")
        with Client() as client, suppress(NotFoundError):
            # Items of an earlier run on other speech must not join this one's.
            client.delete_study(study)
        where = ("--speech", speech or self.speech, "--study", study, "--out", self.out / study)
        self.earbench("experiment", copy, *where, *options)
        with Client() as client:
            return client.load_study(study)
