"""Bachhav, Todisco and Evans: what neighbouring frames are worth to an extender."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from earbench.audio.arrays import Floats
from earbench.conditions.extension.bands import in_context
from earbench.conditions.extension.model import load_estimator
from earbench.conditions.extension.regression import Regression, with_deltas
from earbench.conditions.extension.training import Examples, read_examples
from papers.figures import beside, cell, claims, scores, table
from papers.run import Run

_SYSTEMS = {
    "B1": "gmm",
    "B2": "gmm-deltas",
    "M1": "gmm-memory",
    "M2": "gmm-memory-2",
    "M3": "gmm-memory-3",
}
_BITS = "Mutual information"
_PUBLISHED = {
    "lsd_hb": {"B1": 9.2, "B2": 10.1, "M1": 8.2, "M2": 8.1, "M3": 8.2},
    "cosh_hb": {"B1": 2.4, "B2": 3.6, "M1": 2.2, "M2": 2.1, "M3": 2.2},
    "pesq_wb": {"B1": 2.4, "B2": 2.2, "M1": 2.8, "M2": 2.9, "M3": 2.8},
    _BITS: {"B1": 1.24, "M2": 1.34},
}
_LAGS = (-8, -4, -2, -1, 0, 1, 2, 4, 8)
_DELTA_REACHES = (1, 2, 4, 8)
# The most that `train-extenders` reads. An hour affords the paper's 128 components.
_MINUTES = 240


def report(run: Run) -> Iterator[str]:
    options = ("--systems", ",".join(_SYSTEMS.values()), "--minutes", _MINUTES)
    run.train_extenders("extenders.npz", "telephone", *options)
    study = run.experiment("extension-memory")
    conditions = {"NB": "narrowband"} | _SYSTEMS
    ours = {
        measure: {name: scores(study, measure, condition=c) for name, c in conditions.items()}
        for measure in ("lsd_hb", "cosh_hb", "pesq_wb")
    }
    # B2 estimates something else, so its information cannot be compared.
    alike = {name: system for name, system in _SYSTEMS.items() if name != "B2"}
    held_out = read_examples(run.speech, minutes=_MINUTES, systems=list(alike.values()))
    trained = {name: _trained(run, system) for name, system in alike.items()}
    ours[_BITS] = {name: _information(trained[name], held_out[s]) for name, s in alike.items()}

    def both(measure: str, name: str) -> str:
        if name not in ours[measure]:
            return ""
        theirs = _PUBLISHED[measure].get(name)
        return beside(cell(ours[measure][name]), theirs, 2 if measure == _BITS else 1)

    yield table(
        ["System", "`lsd_hb`", "`cosh_hb`", "`pesq_wb`", _BITS],
        ([name, *(both(measure, name) for measure in ours)] for name in conditions),
    )
    lsd, cosh, pesq, bits = ours.values()
    yield claims(
        {
            "M2 beats B1 on `lsd_hb`": lsd["B1"] - lsd["M2"],
            "M2 beats B1 on `cosh_hb`": cosh["B1"] - cosh["M2"],
            "M2 beats B1 on `pesq_wb`": pesq["M2"] - pesq["B1"],
            "M2 beats B1 on information": bits["M2"] - bits["B1"],
            "M2 beats M1 on `lsd_hb`": lsd["M1"] - lsd["M2"],
            "M2 beats M3 on `lsd_hb`": lsd["M3"] - lsd["M2"],
            "B1 beats B2 on `lsd_hb`": lsd["B2"] - lsd["B1"],
            "M2 beats NB on `pesq_wb`, as for listeners": pesq["M2"] - pesq["NB"],
        }
    )
    yield from _by_lag(run, held_out["gmm"], len(trained["B1"].mixture.weights))


def _by_lag(run: Run, held_out: Examples, components: int) -> Iterator[str]:
    """What one neighbouring frame, or the slopes over some, says of this frame's high band."""
    training = read_examples(run.training, minutes=_MINUTES, systems=["gmm"])["gmm"]
    same = np.eye(training.rows.shape[1])

    def information(view: Callable[[Floats], Floats]) -> str:
        regression = Regression.fit(view(training.rows), training.targets, same, components)
        return cell(_information(regression, replace(held_out, rows=view(held_out.rows))))

    def slopes(rows: Floats, reach: int) -> Floats:
        return in_context(rows, reach) @ with_deltas(same, reach)[:, len(same) :]

    static = [information(partial(np.roll, shift=-lag, axis=0)) for lag in _LAGS]
    yield table(["One frame, at a lag of", *_LAGS], [["Bits", *static]])
    deltas = [information(partial(slopes, reach=reach)) for reach in _DELTA_REACHES]
    yield table(["Deltas alone, frames a side", *_DELTA_REACHES], [["Bits", *deltas]])


def _trained(run: Run, system: str) -> Regression:
    estimator = load_estimator(run.out / "extenders.npz", system)
    assert isinstance(estimator, Regression)
    return estimator


def _information(regression: Regression, examples: Examples) -> Floats:
    """Bits a frame, for each talker."""
    own = (examples.talkers == talker for talker in np.unique(examples.talkers))
    return np.array(
        [regression.mutual_information(examples.rows[one], examples.targets[one]) for one in own]
    )
