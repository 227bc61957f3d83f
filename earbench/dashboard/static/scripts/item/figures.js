// An item's scores, ratings and diagnostics.

import { inCatalogueOrder, measureNamed } from "../catalogue.js";
import { h } from "../dom.js";
import { NONE, clock, counted, decimalsFor, fixed, signed } from "../format.js";
import { empty } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { scoreCell } from "../parts/score.js";
import { facts, numbers, table } from "../parts/table.js";
import { SCALES } from "../scales.js";

const MOST_JUMPS_NAMED = 5;

export function scoresPanel({ scores }) {
  const rows = inCatalogueOrder(Object.keys(scores)).map((name) => ({
    name,
    score: scores[name],
    measure: measureNamed(name),
  }));
  const value = ({ score }) => h("strong", {}, scoreCell(score, decimalsFor([score.value])));
  const columns = [
    { heading: "Measure", cell: ({ name }) => h("span.measure", {}, name) },
    numbers("Score", value),
    { heading: "Unit", cell: ({ measure }) => measure?.unit },
    {
      heading: "Better",
      cell: ({ measure }) => measure && (measure.higher_is_better ? "higher" : "lower"),
    },
    { heading: "About", kind: "prose", cell: about },
  ];
  const body = rows.length
    ? table({ label: "Scores of this item", columns, rows })
    : empty("This item has no scores.");
  return panel({ title: "Scores", body });
}

function about({ score, measure }) {
  return [
    h("span.muted", { title: measure?.weakness }, measure?.title),
    score.error && h("p.bad-text", {}, score.error.message),
    score.warnings.map((text) => h("p.warn-text", {}, text)),
  ];
}

export function ratingsPanel({ ratings }) {
  if (!ratings.length) return null;
  const entries = ratings.map(({ scale, panel, mos, ci95, votes }) => {
    const { label, decimals } = SCALES[scale];
    return [
      panel ? `${label}, ${panel}` : label,
      [
        h("strong", {}, fixed(mos, decimals)),
        ci95 !== null && ` ± ${fixed(ci95, decimals)}`,
        votes !== null && h("span.muted", {}, ` from ${counted(votes, "vote")}`),
      ],
    ];
  });
  return panel({ title: "Listeners", body: facts(entries) });
}

export function diagnosticsPanel({ diagnostics: found, reference, degraded, options }) {
  if (!found) return null;
  const both = (quantity, unit, write) =>
    ["reference", "degraded"].map((side) => write(found[`${side}_${quantity}`])).join(" → ") + unit;
  const kilo = (value) => fixed(value / 1000, 1);
  const method = found.delay_method.replace("_", " ");
  return panel({
    title: "Diagnostics",
    about: "Reference → degraded.",
    body: facts([
      ["Delay", `${signed(found.delay_ms)} ms (${method})`],
      ["Confidence in it", fixed(found.delay_confidence)],
      found.delay_changes.length && ["Jumps in delay", jumps(found.delay_changes)],
      ["Gain", found.gain_db === null ? NONE : `${signed(found.gain_db, 1)} dB`],
      ["Speech level", both("level_db", " dBov", (level) => fixed(level, 1))],
      ["Polarity", found.polarity],
      ["Bandwidth", both("bandwidth_hz", " kHz", kilo)],
      ["Clipping", both("clipping", "%", (share) => fixed(100 * share))],
      ["Missing speech", `${fixed(100 * found.missing_speech, 1)}%`],
      ["Sample rate", both("rate", " kHz", (rate) => rate / 1000)],
      ["Length", both("seconds", " s", (seconds) => fixed(seconds))],
      ["Reference", reference.name],
      ["Degraded", degraded.name],
      options.transcript && ["Transcript", options.transcript],
    ]),
  });
}

function jumps(changes) {
  const named = changes
    .slice(0, MOST_JUMPS_NAMED)
    .map(({ time_s, jump_ms }) => `${signed(jump_ms, 1)} ms at ${clock(time_s, 1)}`);
  const others = changes.length - named.length;
  return named.join(", ") + (others ? ` and ${others} more` : "");
}
