"""`earbench score`, which needs no store or server."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from earbench.cli import EXIT_COULD_NOT_RUN, START
from earbench.cli.listening_options import Format
from earbench.cli.measures import note_missing_measures
from earbench.cli.options import AsJson, MeasureNames, takes_scoring_options
from earbench.cli.sources import is_folder, pairs_in_folders
from earbench.cli.summary import Against, Chart, write_chart
from earbench.errors import InputError

if TYPE_CHECKING:
    from earbench.scoring.events import Event
    from earbench.scoring.records import Diagnostics, Options, Report, Score

commands = typer.Typer()

_MOST_PARTS_SHOWN = 6


@commands.command(rich_help_panel=START)
@takes_scoring_options
def score(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="[REFERENCE] DEGRADED...",
            help="Two files. Or a folder of references, then a folder for each condition, as PATH "
            "or NAME=PATH. With no reference, one file or folder, or each folder as NAME=PATH.",
        ),
    ],
    measures: MeasureNames = None,
    as_json: AsJson = False,
    against: Against = None,
    format: Annotated[Format, typer.Option(help="The format of the summary of folders.")] = "text",
    output: Annotated[
        Path | None, typer.Option(help="Also write each item's scores, as CSV.")
    ] = None,
    chart: Chart = None,
    *,
    options: "Options",
) -> None:
    """Score a recording, or folders of them, with or without references. Nothing is stored."""
    import earbench

    note_missing_measures(measures)
    if is_folder(sources[0]):
        from earbench.execution.warm_pool import start_children

        start_children()
        _score_folders(
            sources, measures, options, against, "json" if as_json else format, output, chart
        )
        return
    if len(sources) > 2:
        raise InputError("Name one or two files, or folders.")
    if against or output or chart or format not in ("text", "json"):
        raise InputError("--against, --format, --output and --chart are for folders.")
    reference = sources[0] if len(sources) == 2 else None
    chosen = options.model_dump()
    report = earbench.score(reference, sources[-1], measures=measures, **chosen).report()
    is_json = as_json or format == "json"
    typer.echo(report.model_dump_json(indent=2) if is_json else format_report(report))


def _score_folders(
    sources: list[str],
    measures: str | None,
    options: "Options",
    against: str | None,
    format: Format,
    output: Path | None,
    chart: Path | None,
) -> None:
    from earbench.study.exports import as_csv, export_scores
    from earbench.study.score_many import score_sets

    pairs = pairs_in_folders(sources)
    conditions = list(dict.fromkeys(str(pair.condition) for pair in pairs))
    if against not in (None, *conditions):
        raise InputError(f"There is no condition {against!r}. There are: {', '.join(conditions)}.")
    [study] = score_sets({Path(sources[0]).resolve().name: pairs}, measures, options)
    # A file for a program has every measure, and a table for people has the leading ones.
    is_brief = measures is None and format not in ("csv", "json")
    summary = study.summary(against=against, headline=is_brief)
    typer.echo(summary.render(format).rstrip())
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(as_csv(export_scores(study)))
    if chart:
        write_chart(summary, chart)
    if problems := list(study.problems()):
        typer.echo("\n".join(f"failed: {problem}" for problem in problems), err=True)
        raise typer.Exit(EXIT_COULD_NOT_RUN)


def format_report(report: "Report") -> str:
    """An evaluation as plain text: a line for each score, diagnostics, events and warnings."""
    from earbench.scoring.catalogue import catalogue

    width = max(map(len, report.scores), default=0)
    lines = []
    for name, found in report.scores.items():
        if found.error:
            lines.append(f"{name:{width}}  {'-':>10}  {found.error.message}")
        else:
            measure = catalogue()[name]
            lines.append(f"{name:{width}}  {found.value:10.3f}  {measure.unit:8} {measure.title}")
        if parts := _part_values(found):
            lines.append(f"{'':{width}}  {'':10}  {parts}")
    lines += ["", *_diagnostic_lines(report.diagnostics)]
    if report.events:
        lines += ["", *_event_lines(report.events, report.more_events, report.diagnostics)]
    if report.warnings:
        lines += ["", *(f"warning: {warning}" for warning in report.warnings)]
    return "\n".join(lines)


def _event_lines(events: list["Event"], more: int, found: "Diagnostics") -> list[str]:
    places = [key for key in ("channel", "play") if any(getattr(p, key) for p in found.parts)]
    lines = [
        f"{event.kind.replace('_', ' '):16}{event.start_s:.3f} to {event.end_s:.3f} s, "
        + "".join(f"{key} {getattr(event, key)}, " for key in places)
        + f"severity {event.severity:.2f}"
        for event in events
    ]
    return [*lines, f"and {more:,} more"] if more else lines


def _part_values(found: "Score") -> str:
    """Each channel's value or else each play's, or their range if there are many."""
    kind = "channel" if "channels" in found.details else "play"
    parts: Any = found.details.get(f"{kind}s", [])
    values = [part["value"] for part in parts if part["value"] is not None]
    if len(parts) > _MOST_PARTS_SHOWN:
        return f"{len(parts)} {kind}s, {min(values):.3f} to {max(values):.3f}" if values else ""
    return ", ".join(
        f"{kind} {part[kind]}: " + ("-" if part["value"] is None else f"{part['value']:.3f}")
        for part in parts
    )


def _diagnostic_lines(found: "Diagnostics") -> list[str]:
    def level(decibels: float | None, unit: str) -> str:
        return "none" if decibels is None else f"{decibels:.1f} {unit}"

    if found.delay_method is None:
        return _aligned_lines(
            {
                "level": level(found.degraded_level_db, "dBov"),
                "noise floor": level(found.noise_floor_db, "dBov"),
                "speech activity": f"{found.speech_activity:.0%}",
                "bandwidth": f"{found.degraded_bandwidth_hz:.0f} Hz",
                "clipping": f"{found.degraded_clipping:.2%}",
            }
        )
    method = found.delay_method.replace("_", " ")
    rows = {
        "delay": f"{found.delay_ms:.2f} ms ({method}, confidence {found.delay_confidence:.2f})",
        "level": f"{level(found.reference_level_db, 'dBov')} -> "
        f"{level(found.degraded_level_db, 'dBov')}",
        "gain": level(found.gain_db, "dB"),
        "polarity": str(found.polarity),
        "bandwidth": f"{found.reference_bandwidth_hz:.0f} -> {found.degraded_bandwidth_hz:.0f} Hz",
        "clipping": f"{found.reference_clipping:.2%} -> {found.degraded_clipping:.2%}",
        "missing speech": f"{found.missing_speech:.1%}",
    }
    if found.drift_ppm:
        rows["drift"] = f"{found.drift_ppm:+.1f} ppm"
    if any(part.channel for part in found.parts):
        rows["channels"] = f"{found.reference_channels} -> {found.degraded_channels}"
        skew = found.channel_delay_change_ms
        rows["image change"] = (
            f"level {found.channel_level_change_db:+.1f} dB, "
            f"delay {'unknown' if skew is None else f'{skew:+.2f} ms'}, "
            f"correlation {found.channel_correlation_change:+.2f}"
        )
    return _aligned_lines(rows)


def _aligned_lines(rows: dict[str, str]) -> list[str]:
    return [f"{label:16}{text}" for label, text in rows.items()]
