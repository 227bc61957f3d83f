// Quality against bit rate, before and after.

import { decimalsFor, fixed, signed, span } from "../format.js";
import { chart, colour, figureDownloads } from "../parts/chart.js";
import { downloadMenu } from "../parts/downloads.js";
import { panel } from "../parts/panel.js";
import { plain, tooltip } from "../parts/plotly.js";

export function curvePanels({ study, baseline, rate_quality }, chosen) {
  // Only opinion scores have curves, and the chosen measure may be a bandwidth.
  const drawn = rate_quality.map((curves) => curves.measure);
  const measure = drawn.includes(chosen) ? chosen : drawn[0];
  return rate_quality
    .filter((curves) => curves.measure === measure)
    .map((curves) => {
      const title = `${measure} against bit rate${curves.codec ? `, ${curves.codec}` : ""}`;
      const figure = chart({ label: title, height: 280, figure: () => figureOf(curves) });
      const tools = downloadMenu(figureDownloads(figure, study.name, { baseline: baseline.name }));
      return panel({ title, about: deltaRate(curves), tools, body: figure });
    });
}

function deltaRate({ bd_rate_percent: change, interval, reason }) {
  if (change === null) return `No delta rate. ${reason}`;
  const bits = `${fixed(Math.abs(change), 1)}% ${change > 0 ? "more" : "fewer"} bits`;
  const range = interval ? `, 95% interval ${span(interval, (end) => `${signed(end, 1)}%`)}` : "";
  return `Equal quality takes ${bits} (Bjøntegaard delta rate${range}).`;
}

function figureOf({ measure, baseline, candidate }) {
  const decimals = decimalsFor([...baseline, ...candidate].map((point) => point.quality));
  const trace = (name, points, color, dash) => ({
    name,
    mode: "lines+markers",
    x: points.map((point) => point.bitrate),
    y: points.map((point) => point.quality),
    text: points.map(({ bitrate, quality }) =>
      tooltip(name, `${measure} ${fixed(quality, decimals)} at ${fixed(bitrate, 2)} kbit/s`),
    ),
    hoverinfo: "text",
    line: { color, dash, width: 2 },
    marker: { size: 7 },
  });
  return {
    data: [
      trace("Baseline", baseline, colour("neutral"), "dot"),
      trace("Now", candidate, colour("accent"), "solid"),
    ],
    layout: {
      xaxis: { title: { text: "Bit rate (kbit/s)" } },
      yaxis: { title: { text: plain(measure) } },
    },
  };
}
