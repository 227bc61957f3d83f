"""Scores that must be made again before two studies can be compared."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from earbench.execution.pairs import PairInput, PairScores
from earbench.gate.columns import column_of
from earbench.gate.counterparts import UNPAIRED, counterparts
from earbench.gate.criteria import select_roles
from earbench.gate.policy import Policy
from earbench.scoring.catalogue import catalogue
from earbench.scoring.records import Options
from earbench.stats.labels import Labels, Mask
from earbench.study.building import ScoredItem, study_of_items
from earbench.study.scores import ScoreColumn, name_columns
from earbench.study.study import Study


class Outdated(NamedTuple):
    """For each measure, the items that lack today's version of it."""

    candidate: dict[str, Mask]
    baseline: dict[str, Mask]


def outdated_scores(candidate: Study, baseline: Study, policy: Policy) -> Outdated:
    """Of the gated measures that the candidate has, and the baseline has not in that version.

    Two studies from before an upgrade are compared as they are, so their verdict stands.
    """
    outdated = Outdated({}, {})
    for name in _wanted(candidate, baseline, policy):
        ours, theirs = column_of(candidate, name), column_of(baseline, name)
        if theirs.tried.all() and len({*ours.versions.names, *theirs.versions.names} - {""}) == 1:
            continue
        rows = counterparts(candidate, baseline)
        paired = (rows != UNPAIRED) & ours.known & ~ours.versions.equals("imported")
        if ours.versions.take(paired).tolist() != theirs.versions.take(rows[paired]).tolist():
            outdated.baseline[name] = _lacking(baseline, name, theirs.versions)
            outdated.candidate[name] = _lacking(candidate, name, ours.versions) & ours.tried
    return outdated


def pair_at(study: Study, row: int) -> PairInput:
    pairs, name = study.pairs, study.items[row]
    options = Options.model_validate_json(pairs.options[row] or "{}")
    reference = pairs.references[row] or None
    return PairInput(reference, pairs.degraded[row], options, f"the reference of {name}", name)


def with_results(study: Study, measure: str, results: Mapping[int, PairScores]) -> Study:
    """The study with this measure's scores, and the diagnostics, of these rows replaced."""
    blank = PairInput(None, "", Options(), "", "")
    fresh = study_of_items("", [ScoredItem("", blank, results.get(r)) for r in range(len(study))])
    is_fresh = np.isin(np.arange(len(study)), list(results))

    def without_those(column: ScoreColumn) -> ScoreColumn:
        if column.measure != measure or column.is_imported:
            return column
        return replace(
            column,
            values=np.where(is_fresh, np.nan, column.values),
            failures={row: each for row, each in column.failures.items() if row not in results},
            details={row: each for row, each in column.details.items() if row not in results},
        )

    # Two columns of one version would share a name, so the fresh ones get names of their own.
    kept = name_columns([c for c in map(without_those, study.scores.values()) if c.tried.any()])
    scores = kept | {f"{name}@again": column for name, column in fresh.scores.items()}
    pairs = study.pairs.with_diagnostics(fresh.pairs, is_fresh)
    return replace(study, scores=scores, pairs=pairs)


def _wanted(candidate: Study, baseline: Study, policy: Policy) -> list[str]:
    computed = {c.measure for c in candidate.scores.values() if not c.is_imported}
    gated = {name for name, role in select_roles(baseline, policy).items() if role != "informs"}
    return [
        name
        for name, measure in catalogue().items()
        if name in computed
        and (name in gated or (policy.defaults and measure.gate_rank == 0 and policy.allows(name)))
        and measure.available
    ]


def _lacking(study: Study, name: str, versions: Labels) -> Mask:
    pairs = study.pairs
    identity = catalogue()[name].identity
    current = pairs.options.rename(lambda text: identity(Options.model_validate_json(text or "{}")))
    differs = np.array(versions.tolist()) != np.array(current.tolist())
    return np.asarray(differs & pairs.has_audio & ~pairs.pending & pairs.errors.equals(""))
