"""What the demo found, as text for a terminal."""

from earbench.client import Client
from earbench.demo.studies import CONDITIONS_STUDY, PAPER_STUDY, SERIES
from earbench.tables.writers import Cell, ResultTable, to_text


def summarise(client: Client) -> str:
    tables = (_scores(client), _correlations(client), _verdicts(client))
    return "\n".join(map(to_text, tables))


def _scores(client: Client) -> ResultTable:
    groups = client.mos(CONDITIONS_STUDY).groups
    measures = client.measures()
    rows: list[dict[str, Cell]] = [
        {
            "measure": measure.name,
            "family": measure.family,
            "better": "higher" if measure.higher_is_better else "lower",
            **{group.name: group.scores[measure.name].mean for group in groups},
        }
        for measure in measures
        if measure.name in groups[0].scores
    ]
    missing = ", ".join(measure.name for measure in measures if not measure.available)
    notes = [f"Not installed: {missing}. `earbench measures` says how to get them."]
    title = f"1. Mean scores of synthetic speech ({CONDITIONS_STUDY})"
    return ResultTable(title, rows, notes=notes if missing else [])


def _correlations(client: Client) -> ResultTable:
    selections = {"all": [], "bandwidth extension only": ["family=abe"]}
    rows: list[dict[str, Cell]] = [
        {
            "conditions": label,
            "measure": name,
            "n": found.n,
            "Pearson": found.pearson,
            "Spearman": found.spearman,
            "RMSE": found.rmse_raw,
        }
        for label, where in selections.items()
        for name, found in client.correlations(PAPER_STUDY, where=where).measures.items()
    ]
    return ResultTable(
        f"2. Agreement with listeners in a published test ({PAPER_STUDY})",
        rows,
        notes=["Scores and MOS are those of Bauer, Guillaume, Tirry and Fingscheidt, Table 2."],
    )


def _verdicts(client: Client) -> ResultTable:
    rows: list[dict[str, Cell]] = [
        {"study": point.study, "verdict": "The baseline." if point.starts_series else point.summary}
        for point in reversed(client.trend(SERIES).items)
    ]
    return ResultTable(f"3. The CI gate on six builds of a simulated coder ({SERIES})", rows)
