// The systems side by side: each one's mean of the leading measures, with its interval.

import { choose } from "../address.js";
import { Outage, get } from "../api.js";
import { measureNamed } from "../catalogue.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { counted, decimalsApart, decimalsFor, fixed, signed, span } from "../format.js";
import { chart, colour, figureDownloads } from "../parts/chart.js";
import { picker } from "../parts/controls.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { empty, footnote } from "../parts/notices.js";
import { plain, tooltip } from "../parts/plotly.js";
import { numbers, table } from "../parts/table.js";

const ROW_PX = 34;
const AXES_PX = 70;
const MOST_CHARTS = 8;

export async function summary(facets, { where, against }) {
  const path = [...facets.path, "summary"];
  const query = { where, against, headline: true };
  const found = await get(path, query).catch((error) => {
    // A filter may have left out the condition to test against. Its picker must stay in reach.
    if (!against || error instanceof Outage) throw error;
    query.against = null;
    return get(path, query);
  });
  if (!found.rows.length) return { body: empty("No item passes the filters.") };

  const measures = Object.keys(found.measures);
  const rowsOf = (measure) => found.rows.filter((row) => row.measure === measure);
  const systems = rowsOf(measures[0]).flatMap((row) => row.condition ?? []);
  const figures = measures.slice(0, MOST_CHARTS).map((measure) =>
    chart({
      label: `Mean ${measure} of each condition`,
      height: AXES_PX + ROW_PX * Math.max(rowsOf(measure).length, 2),
      figure: () => figureOf(rowsOf(measure), found.measures[measure]),
    }),
  );
  const downloads = figures.flatMap((figure, place) =>
    figureDownloads(figure, facets.study, { where }).map((each) => ({
      ...each,
      label: each.label.replace("Figure", measures[place]),
    })),
  );
  return {
    about: [
      "Means with 95% intervals.",
      found.rows.some((row) => row.best) && " The best of each measure is green.",
    ],
    tools: [
      !report &&
        systems.length > 1 &&
        picker("Test against", [["", "None"], ...systems], found.against ?? "", (against) =>
          choose({ against: against || null }),
        ),
      downloadMenu(tableDownloads(path, query), downloads),
    ],
    body: [
      h(
        "div.multiples.swiped",
        { role: "region", "aria-label": "Charts of the means", tabindex: 0 },
        figures,
      ),
      found.against && tests(found),
      footnote(
        measures.length > MOST_CHARTS &&
          `The first ${MOST_CHARTS} of ${measures.length} measures are drawn.`,
        found.notes.map((note) => note.replace("† ", "")),
      ),
    ],
  };
}

function figureOf(rows, higherIsBetter) {
  const [{ measure }] = rows;
  const decimals = decimalsFor(rows.map((row) => row.mean));
  const describe = (row) =>
    tooltip(
      nameOf(row),
      `${fixed(row.mean, decimals)} over ${counted(row.n, "item")}`,
      row.mean_ci && span(row.mean_ci, (end) => fixed(end, decimals)),
    );
  const points = {
    mode: "markers",
    x: rows.map((row) => row.mean),
    y: [...rows.keys()],
    error_x: {
      array: rows.map((row) => row.mean_ci && row.mean_ci[1] - row.mean),
      color: colour("muted"),
      thickness: 1.2,
    },
    marker: { size: 9, color: rows.map((row) => colour(row.best ? "good" : "accent")) },
    hovertext: rows.map(describe),
    hoverinfo: "text",
  };
  const direction = higherIsBetter !== null && `${higherIsBetter ? "higher" : "lower"} is better`;
  const title = [measure, measureNamed(measure)?.unit, direction].filter(Boolean).join(" · ");
  const yaxis = {
    tickvals: points.y,
    ticktext: rows.map((row) => plain(nameOf(row))),
    // Above their lines, so that long names take no width from the plot.
    ticklabelposition: "inside top",
    ticklabelstandoff: 0,
    range: [rows.length - 0.6, -0.9],
  };
  return { data: [points], layout: { xaxis: { title: { text: plain(title) } }, yaxis } };
}

function tests({ rows, against }) {
  const p = (value) => (value !== null && value < 0.001 ? "< 0.001" : fixed(value, 3));
  const written = (row) => (value) =>
    signed(value, decimalsApart(0, row.change, decimalsFor([row.mean])));
  return table({
    label: `Changes from ${against}`,
    rows: rows.filter((row) => row.paired),
    columns: [
      { heading: "Measure", cell: (row) => row.measure },
      { heading: "Condition", cell: nameOf },
      numbers("Pairs", (row) => String(row.paired)),
      numbers("Change", (row) => written(row)(row.change)),
      numbers("95% interval", (row) => span(row.change_ci, written(row))),
      numbers("p", (row) => p(row.p)),
      numbers("p, Holm", (row) => p(row.p_holm)),
    ],
  });
}

function nameOf(row) {
  return row.condition ?? "(unnamed)";
}
