"""`earbench gate`: from two builds' files to a verdict, with no store."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earbench.cli.gate import Junit, Markdown, finish, read_policy
from earbench.cli.options import AsJson, takes_scoring_options
from earbench.cli.sources import match_aloud, pairs_in_manifest
from earbench.errors import InputError

if TYPE_CHECKING:
    from earbench.gate.policy import Policy
    from earbench.scoring.records import Options
    from earbench.tables.pairs import LocalPair

commands = typer.Typer()

_NAMES = ("before", "after")
_CONDITION = "codec"


@commands.command(rich_help_panel="Studies")
@takes_scoring_options
def gate(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="[REFERENCES] BEFORE AFTER",
            help="Folders or scp lists. Or two manifests, which can give conditions and bit rates.",
        ),
    ],
    policy: Annotated[
        Path | None, typer.Option(help="A TOML file of measures, margins and floors.")
    ] = None,
    measures: Annotated[
        str | None, typer.Option(help="Names, with commas between, to show beside the gated ones.")
    ] = None,
    junit: Junit = None,
    markdown: Markdown = None,
    cache: Annotated[
        bool, typer.Option(help="Keep scores in EARBENCH_HOME, and score only files that are new.")
    ] = True,
    as_json: AsJson = False,
    *,
    options: "Options",
) -> None:
    """Say whether a build's speech got worse. Exit 0: pass, 1: regression, 2: undecided."""
    from earbench.execution.warm_pool import start_children

    start_children()

    from earbench.audio.folders import is_list
    from earbench.execution.kept_scores import KeptScores
    from earbench.gate.policy import Policy
    from earbench.gate.verdict import compare, listening_command
    from earbench.settings import load_settings
    from earbench.study.score_many import score_sets

    if len(sources) not in (2, 3):
        raise InputError("Name the references, the baseline's output and the new build's output.")
    rules = Policy.parse(read_policy(policy))
    *references, before, after = sources
    builds = dict(zip(_NAMES, (before, after), strict=True))
    are_manifests = not references and before.is_file() and not is_list(before)
    sets = {
        name: pairs_in_manifest(source) if are_manifests else _in_folder(references, source)
        for name, source in builds.items()
    }
    wanted = [*_gated(rules, sets["before"]), *(measures.split(",") if measures else ())]
    kept = KeptScores(load_settings().home.expanduser() / "gate-scores", wanted) if cache else None
    studies = score_sets(sets, wanted, options, kept)
    if kept:
        kept.drop_unused()
    if are_manifests:
        studies = [study.join(builds[study.name]) for study in studies]
    baseline, candidate = studies

    comparison = compare(candidate, baseline, rules)
    if comparison.next_step:
        # Listeners hear stored studies.
        steps = [
            shlex.join(["earbench", "submit", *map(str, references), source, "--study", name])
            for name, path in builds.items()
            for source in [f"{_CONDITION}={path}" if references else str(path)]
        ]
        next_step = " && ".join([*steps, listening_command("after", "before")])
        comparison = comparison.model_copy(update={"next_step": next_step})
    finish(comparison, junit, markdown, as_json)


def _in_folder(references: list[Path], folder: Path) -> list["LocalPair"]:
    from dataclasses import replace

    pairs = match_aloud(references[0] if references else None, {_CONDITION: folder})
    return [replace(p, item=p.item.removeprefix(f"{_CONDITION}/"), condition=None) for p in pairs]


def _gated(policy: "Policy", pairs: list["LocalPair"]) -> list[str]:
    """Only what the verdict needs, which is far quicker than the default panel."""
    from earbench.gate.columns import QUALITY, sub_scores
    from earbench.gate.criteria import ranked_measures
    from earbench.scoring.catalogue import catalogue

    names = [name for name in catalogue() if policy.demands(name)]
    if policy.event_severity or any(map(policy.demands, sub_scores())):
        names.append(QUALITY)
    usable = [
        measure
        for measure in ranked_measures()
        if measure.available
        and policy.allows(measure.name)
        and (not measure.needs_reference or all(pair.reference for pair in pairs))
        and (not measure.needs_transcript or all(pair.transcript for pair in pairs))
    ]
    if policy.defaults or not names:
        names += [m.name for m in usable if m.gate_rank == 0] or [m.name for m in usable[:1]]
    if not names:
        raise InputError(
            "No measure here can judge these files. Name the references first, or install one "
            "that needs none: pip install 'earbench[dnsmos]'."
        )
    return names
