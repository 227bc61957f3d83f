"""The regression of OVRL on SIG and BAK, for each panel."""

from earbench.stats.p835 import OverallRegression, regress_overall
from earbench.stats.scales import Scale
from earbench.study.analyses.base import Analysis, AnalysisQuery, heading
from earbench.study.view import View
from earbench.tables.results import INTERVALS, row_of
from earbench.tables.writers import ResultTable


class PanelRegression(OverallRegression):
    panel: str | None


class P835Report(Analysis):
    panels: list[PanelRegression]

    def tables(self) -> list[ResultTable]:
        rows = [{"panel": each.panel} | row_of(each) for each in self.panels]
        return [self.table("OVRL = intercept + sig x SIG + bak x BAK", rows, INTERVALS)]


def p835(view: View, query: AnalysisQuery) -> P835Report:
    overall = view.but(scale=Scale.OVRL)
    panels = []
    for panel in overall.panels:
        questions = (Scale.OVRL, Scale.SIG, Scale.BAK)
        ovrl, sig, bak = (view.but(scale=scale, panel=panel).ratings.mos for scale in questions)
        regression = regress_overall(ovrl, sig, bak, view.conditions)
        panels.append(PanelRegression(**dict(regression), panel=panel or None))
    notes = [] if panels else ["The study has no ratings."]
    method = "least squares over items for each panel, with a jackknife over conditions"
    return P835Report(**heading(overall, method=method) | {"notes": notes}, panels=panels)
