// Each gated measure's mean over the runs of a series.

import { addresses } from "../address.js";
import { unitAndDirection } from "../catalogue.js";
import { h } from "../dom.js";
import { decimalsFor, fixed } from "../format.js";
import { chart, colour, figureDownloads } from "../parts/chart.js";
import { downloadMenu } from "../parts/downloads.js";
import { panel } from "../parts/panel.js";
import { plain, tooltip } from "../parts/plotly.js";
import { VERDICTS } from "../parts/verdict.js";
import { labelsOf } from "./labels.js";
import { hasComparePage } from "./runs.js";

const MARKS = {
  pass: { tone: "accent", symbol: "circle", size: 7 },
  regression: { tone: "bad", symbol: "x", size: 11 },
  undecided: { tone: "warn", symbol: "diamond", size: 9 },
};
const PX_A_CHARACTER = 6;
const PX_BETWEEN_LABELS = 12;

export function chartPanels({ series, items, measures, shown }, { condition, branch }) {
  const labels = labelsOf(items);
  const runs = items.map((run, at) => ({ ...run, label: labels[at] })).reverse();
  function onPick(study) {
    if (hasComparePage(study)) location.hash = addresses.compare(study);
  }
  return shown.map((name) => {
    const figure = chart({
      label: `${name} over the series`,
      height: 170,
      figure: (width) => figureOf(name, measures[name], runs, width),
      onPick,
    });
    const about = unitAndDirection(measures[name]);
    return panel({
      title: name,
      about,
      tools: downloadMenu(figureDownloads(figure, series.name, { condition, branch })),
      body: figure,
    });
  });
}

/** A mark is the run's verdict, which may rest on another measure than the chart's. */
export function keyToMarks({ items }) {
  const isMarked = items.some((run) => !run.starts_series && run.verdict !== "pass");
  const key = "A cross marks a run that regressed in any way, and a diamond an undecided one.";
  return isMarked && h("p.muted", {}, key);
}

function figureOf(name, criterion, runs, width) {
  const points = runs.map((run, x) => ({ ...run, x })).filter((run) => name in run.means);
  // Lines join only runs of the same version and the same branch.
  const lines = Map.groupBy(points, (run) => JSON.stringify([run.versions[name], run.branch]));
  const labelPx = PX_A_CHARACTER * Math.max(...runs.map((run) => run.label.length));
  const every = Math.ceil((runs.length * (labelPx + PX_BETWEEN_LABELS)) / width);
  const labelled = [...runs.keys()].filter((x) => (runs.length - 1 - x) % every === 0);
  return {
    data: [...lines.values()].map((line) => traceOf(name, line)),
    layout: {
      showlegend: false,
      xaxis: {
        tickvals: labelled,
        ticktext: labelled.map((x) => plain(runs[x].label)),
        tickangle: 0,
        tickfont: { size: 10.5 },
        range: [-0.5, runs.length - 0.5],
        showgrid: false,
      },
      yaxis: {
        nticks: 6,
        range: rangeOf(
          criterion,
          points.map((run) => run.means[name]),
        ),
      },
    },
  };
}

/** At least a margin to either side, so that a change too small to matter looks small. */
function rangeOf({ margin, percent }, means) {
  const [low, high] = [Math.min(...means), Math.max(...means)];
  const least = margin * (percent ? Math.abs(high) / 100 : 1);
  const room = Math.max(least - (high - low) / 2, (high - low) / 10);
  return [low - room, high + room];
}

function traceOf(name, runs) {
  const decimals = decimalsFor(runs.map((run) => run.means[name]));
  const marks = runs.map((run) => MARKS[run.starts_series ? "pass" : run.verdict]);
  const colours = Object.fromEntries(Object.values(MARKS).map(({ tone }) => [tone, colour(tone)]));
  const describe = (run) =>
    tooltip(
      run.study,
      `${name} ${fixed(run.means[name], decimals)}`,
      !run.starts_series && VERDICTS[run.verdict].label,
    );
  return {
    mode: "lines+markers",
    x: runs.map((run) => run.x),
    y: runs.map((run) => run.means[name]),
    customdata: runs.map((run) => run.study),
    text: runs.map(describe),
    hoverinfo: "text",
    cliponaxis: false,
    line: { color: colours.accent, width: 1.5 },
    marker: {
      color: marks.map((mark) => colours[mark.tone]),
      symbol: marks.map((mark) => mark.symbol),
      size: marks.map((mark) => mark.size),
      opacity: 1,
      line: { width: 0 },
    },
  };
}
