// The heat map of correlations between measures.

import { get } from "../api.js";
import { inCatalogueOrder } from "../catalogue.js";
import { counted, fixed } from "../format.js";
import { chart, colour, figureDownloads } from "../parts/chart.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { footnote } from "../parts/notices.js";
import { plain, tooltip } from "../parts/plotly.js";

const ROW_PX = 22;
const LABELS_PX = 130;
const WIDEST_CELL_PX = 90;
const CELL_WITH_FIGURE_PX = 38;

export async function intercorrelations(facets, chosen) {
  const query = { ...chosen, turn_signs: true };
  const path = [...facets.path, "intercorrelations"];
  const found = await get(path, query);
  const falling = facets.measures.filter((each) => each.higher_is_better === false);
  const figure = chart({
    label: "Correlations between measures",
    height: LABELS_PX + ROW_PX * found.measures.length,
    figure: (width) => figureOf(found, new Set(falling.map((each) => each.name)), width),
  });
  figure.style.maxWidth = `${LABELS_PX + WIDEST_CELL_PX * found.measures.length}px`;
  return {
    about: `Pearson's r over ${found.level}s. Blue measures agree on what is better; red do not.`,
    tools: downloadMenu(figureDownloads(figure, facets.study, query), tableDownloads(path, query)),
    body: [figure, footnote(found.notes)],
  };
}

function figureOf({ measures, pearson, n, level }, falling, width) {
  const order = inCatalogueOrder(measures).map((name) => measures.indexOf(name));
  const overCells = (value) => order.map((row) => order.map((column) => value(row, column)));
  const r = (row, column) => pearson[row][column];
  const describe = (row, column) =>
    tooltip(
      `${measures[row]} and ${measures[column]}`,
      `r ${fixed(r(row, column))} over ${counted(n[row][column], level)}`,
    );
  const hasRoom = (width - LABELS_PX) / order.length >= CELL_WITH_FIGURE_PX;
  const axis = {
    tickvals: [...order.keys()],
    ticktext: order.map(
      (place) => plain(measures[place]) + (falling.has(measures[place]) ? " ↓" : ""),
    ),
    tickfont: { size: hasRoom ? 11.5 : 8.5 },
    showgrid: false,
    ticks: "",
  };
  const heatMap = {
    type: "heatmap",
    z: overCells(r),
    text: overCells((row, column) => fixed(r(row, column))),
    texttemplate: hasRoom ? "%{text}" : "",
    textfont: { size: 10.5, color: colour("text") },
    hovertext: overCells(describe),
    hoverinfo: "text",
    zmin: -1,
    zmax: 1,
    colorscale: [
      [0, colour("heat-low")],
      [0.5, colour("surface")],
      [1, colour("heat-high")],
    ],
    showscale: false,
    xgap: 1,
    ygap: 1,
  };
  return {
    data: [heatMap],
    layout: {
      xaxis: { ...axis, tickangle: hasRoom ? -35 : -90, ticklabeloverflow: "allow" },
      yaxis: { ...axis, autorange: "reversed" },
    },
  };
}
