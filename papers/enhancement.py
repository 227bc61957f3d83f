"""Shinde, Sapkal and Phatak: six enhancers, rated by P.835."""

import json
import re
import shutil
from collections.abc import Iterator
from functools import partial

from earbench.audio.arrays import Floats
from papers.figures import beside, cell, claims, published, scores, table
from papers.run import Run

_PLAIN = "SS, no over-subtraction"
_ENHANCERS = {
    "noisy": "none",
    "SS": "subtraction:of=magnitude:window=hamming",
    _PLAIN: "subtraction:of=magnitude:window=hamming:factor=1:slope=0",
    "MMSE": "mmse:window=hamming",
    "PKLT": "pklt",
    "IBM_STFT": "ibm:stft",
    "IBM_GT": "ibm:gammatone",
    "IBM_GC": "ibm:gammachirp",
}
# Each of the paper's scales, and the measure that was fitted to predict it.
_SCALES = {"mos_sig": "csig", "mos_bak": "cbak", "mos": "covl"}
_LISTENERS_ORDER = (
    *(("noisy", "SS"), ("MMSE", "noisy"), ("MMSE", "SS"), ("MMSE", "PKLT")),
    *(("IBM_STFT", "MMSE"), ("IBM_GT", "MMSE"), ("IBM_GC", "MMSE")),
)


def report(run: Run) -> Iterator[str]:
    measures = ",".join([*_SCALES.values(), "pesq_nb"])
    study = run.experiment("enhancement", "--measures", measures, edit=partial(_with_noise, run))

    def ours(name: str, measure: str = "pesq_nb") -> Floats:
        return scores(study, measure, enhancer=_ENHANCERS[name])

    def theirs(name: str, scale: str) -> float | None:
        where = {"condition": name, "panel": "normal hearing"}
        return None if name == _PLAIN else published("enhancement-p835", scale, **where)

    def row(name: str) -> list[str]:
        both = [beside(cell(ours(name, m)), theirs(name, scale)) for scale, m in _SCALES.items()]
        return [name, *both, cell(ours(name))]

    header = ["System", "`csig` (SIG)", "`cbak` (BAK)", "`covl` (OVRL)", "`pesq_nb`"]
    yield table(header, map(row, _ENHANCERS))
    yield claims({f"{a} over {b}": ours(a) - ours(b) for a, b in _LISTENERS_ORDER})


def _with_noise(run: Run, plan: str) -> str:
    """The plan with the run's recordings, if it has any, in place of its synthetic noises."""
    if not run.noise:
        return plan
    copies = [f"noise-{number}{path.suffix}" for number, path in enumerate(run.noise, start=1)]
    for path, copy in zip(run.noise, copies, strict=True):
        shutil.copyfile(path, run.out / copy)
    values = json.dumps([f"file={copy}" for copy in copies])
    return re.sub(r"\bnoise = \[.*?\]", f"noise = {values}", plan)
