"""Follows a page of the manual as a reader would: its `sh` and `python` blocks, in order.

One bash runs all of a page's blocks, so variables and the working directory carry over. Bash hands
each `earbench` command and each Python block back to the test, which need not start an interpreter.
"""

import os
import re
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

_FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n\n?", re.DOTALL | re.MULTILINE)
_NUMBER = re.compile(r"(?<![\w.])-?\d[\d,]*\.\d+")
_ANYTHING = "…"

# Bash writes a request to two files and an empty line to the test, which answers with the status.
_PRELUDE = r"""
exec 3>&1 4<&0 </dev/null
ask() {
  local name status
  for name in ${!EARBENCH_@}; do printf '%s\0' "$name=${!name}"; done > "$SCRATCH/variables"
  printf '%s\0' "$PWD" "$@" > "$SCRATCH/request"
  echo >&3
  read -r status <&4
  cat "$SCRATCH/printed"
  return "$status"
}
earbench() { ask earbench "$@"; }
"""


@dataclass
class Example:
    language: str
    code: str
    shown: str | None = None
    """The `text` block that follows it directly."""


def examples_in(text):
    examples, end = [], None
    for block in _FENCE.finditer(text):
        language, code = block.groups()
        if language == "text" and block.start() == end:
            examples[-1].shown = code
        is_runnable = language in ("sh", "python")
        if is_runnable:
            examples.append(Example(language, code))
        end = block.end() if is_runnable else None
    return examples


def follow(examples, folder, scratch, run):
    """What each example printed. `run(program, *arguments)` gives a status and the output."""
    script = [_PRELUDE]
    for number, example in enumerate(examples):
        code = example.code
        if example.language == "python":
            (scratch / f"{number}.py").write_text(code, encoding="utf-8")
            code = f'ask python "$SCRATCH/{number}.py"'
        script.append(f'{{\n{code}\n}} > "$SCRATCH/{number}.out"')
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = {**os.environ, "PATH": path, "SCRATCH": str(scratch)}
    command = ["bash", "-euo", "pipefail", "-c", "\n".join(script)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    asked = []
    with subprocess.Popen(command, cwd=folder, env=variables, **pipes) as bash:
        for _ in bash.stdout:
            where, *asked = _words_in(scratch / "request")
            exported = dict(each.split("=", 1) for each in _words_in(scratch / "variables"))
            with chdir(where), mock.patch.dict(os.environ, exported):
                status, printed = run(*asked)
            (scratch / "printed").write_text(printed, encoding="utf-8")
            print(status, file=bash.stdin, flush=True)
    assert bash.returncode == 0, f"at or after: {' '.join(asked)}"
    return [(scratch / f"{number}.out").read_text("utf-8") for number in range(len(examples))]


def _words_in(file):
    return file.read_text("utf-8").split("\0")[:-1]


def is_shown(printed, shown):
    """Whether a page shows this output.

    `…` stands for any text within a line or, alone, for any lines. Spacing and the rules under a
    table's header do not count, and a decimal may be off by two in its last digit.
    """
    decimals = _NUMBER.findall(shown)
    pattern = "".join(
        r"(?:.*\n)*?" if line == _ANYTHING else _pattern_of(line) + r"\n" for line in _lines(shown)
    )
    text = "".join(f"{line}\n" for line in _lines(printed))
    found = re.fullmatch(pattern, text)
    return bool(found) and all(map(_is_near, found.groups(), decimals))


def _lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip("- ")]


def _pattern_of(line):
    return ".*?".join(
        f"({_NUMBER.pattern})".join(map(re.escape, _NUMBER.split(part)))
        for part in re.split(f" ?{_ANYTHING} ?", line)
    )


def _is_near(printed, shown):
    last_digit = 10.0 ** -len(shown.partition(".")[2])
    difference = float(printed.replace(",", "")) - float(shown.replace(",", ""))
    return abs(difference) < 2.5 * last_digit
