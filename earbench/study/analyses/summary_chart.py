"""A summary as a plotly figure."""

import html
import math
from typing import TYPE_CHECKING

from plotly.colors import qualitative
from plotly.graph_objects import Figure, Scatter
from plotly.subplots import make_subplots

if TYPE_CHECKING:
    from earbench.study.analyses.summary import Summary

_PANELS_ACROSS = 3
_ROW_PX, _PANEL_PX = 24, 110


def draw(summary: "Summary") -> Figure:
    measures = list(summary.measures)
    across = max(min(len(measures), _PANELS_ACROSS), 1)
    down = max(math.ceil(len(measures) / across), 1)
    titles = [html.escape(summary.heading(name)) for name in measures]
    figure = make_subplots(down, across, shared_yaxes=True, subplot_titles=titles)
    groups = list(dict.fromkeys(row.group for row in summary.rows))
    for panel, measure in enumerate(measures):
        for number, group in enumerate(groups):
            rows = [row for row in summary.rows if (row.measure, row.group) == (measure, group)]
            margins = [row.mean_ci and (row.mean_ci[1] - row.mean_ci[0]) / 2 for row in rows]
            points = Scatter(
                x=[row.mean for row in rows],
                y=[html.escape(row.condition or "(none)") for row in rows],
                error_x={"array": margins},
                orientation="h",
                mode="markers",
                marker={"color": qualitative.D3[number % len(qualitative.D3)], "size": 8},
                name=html.escape(group or ""),
                legendgroup=number,
                offsetgroup=number,
                showlegend=summary.by is not None and panel == 0,
            )
            figure.add_trace(points, row=panel // across + 1, col=panel % across + 1)
    figure.update_yaxes(type="category", autorange="reversed")
    lines = len(summary.rows) // max(len(measures), 1)
    return figure.update_layout(
        title=html.escape(f"{summary.study}: means with 95% intervals"),
        template="plotly_white",
        scattermode="group",
        height=_PANEL_PX + down * (_PANEL_PX + _ROW_PX * lines),
    )
