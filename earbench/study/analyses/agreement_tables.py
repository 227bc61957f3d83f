"""The rows and notes of a table of agreement, which say what the dashboard shows."""

from earbench.stats.accuracy import Agreement
from earbench.stats.options import MappingKind
from earbench.tables.results import INTERVALS, row_of
from earbench.tables.writers import Figure, Row

Judged = list[tuple[dict[str, str], Agreement]]
"""Each agreement, after the cells that name it."""

_CORRELATIONS = ("reading", "better", "n", "left_out", "r", "p", "p_clustered", "rho", "tau")
_ERRORS = ("rmse", "rmse_raw", "rmse_star", "outlier_ratio", "smallest_backed_change")
_SIGNED = ("pearson", "pearson_mapped", "spearman", "kendall")
_BETTER = {True: "higher", False: "lower", None: "unknown"}


def agreement_rows(judged: Judged) -> list[Row]:
    """Only a CSV file shows the correlations whose sign is not turned."""
    rows = []
    for key, each in judged:
        is_clustered = each.pearson_p_clustered != each.pearson_p
        figures = row_of(each) | {
            "reading": each.reading,
            "better": _BETTER[each.higher_is_better],
            "p": each.pearson_p,
            "p_clustered": each.pearson_p_clustered if is_clustered else None,
            "rho": Figure(*each.turned(each.spearman, each.spearman_ci)),
            "tau": Figure(*each.turned(each.kendall, each.kendall_ci)),
            "wrong_pairs": each.ranking.wrong if each.ranking else None,
            "pairs_told_apart": each.ranking.told_apart if each.ranking else None,
        }
        names = (*_CORRELATIONS, *_ERRORS, "wrong_pairs", "pairs_told_apart", *_SIGNED, "reason")
        rows.append({**key, **{name: figures[name] for name in names}})
    return rows


def agreement_parts(judged: Judged) -> list[list[str]]:
    keys = list(judged[0][0]) if judged else []
    return [[*keys, *_CORRELATIONS], [*keys, *_ERRORS]]


def agreement_notes(judged: Judged, mapping: MappingKind) -> list[str]:
    results = [each for _, each in judged]
    mapped = " after the cubic mapping (p is before it)" if mapping == "cubic" else ""
    legend = [f"r is Pearson's{mapped}, rho Spearman's and tau Kendall's.", INTERVALS]
    if any(each.higher_is_better is False for each in results):
        legend.append("Where lower is better their sign is turned: positive means agreement.")
    if any(each.pearson_p_clustered not in (None, each.pearson_p) for each in results):
        legend.append("p takes items as independent; p clustered and the intervals do not.")
    if any(each.left_out for each in results):
        legend.append("Left out are the items that lack a score or a rating.")
    with_star = [each for each in results if each.rmse_star is not None]
    if lacking := max((each.without_ci95 for each in with_star), default=0):
        legend.append(f"rmse* and outliers leave out {lacking:,} MOS with no interval.")
    reasons: dict[str, list[str]] = {}
    for key, each in judged:
        if each.reason:
            reasons.setdefault(each.reason, []).append(" ".join(key.values()))
    return [" ".join(legend), *(f"{', '.join(names)}: {why}." for why, names in reasons.items())]
