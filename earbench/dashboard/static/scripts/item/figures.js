// An item's scores, ratings and diagnostics.

import { SCALES, inCatalogueOrder, measureNamed } from "../catalogue.js";
import { h } from "../dom.js";
import { NONE, clock, counted, decimalsFor, fixed, signed } from "../format.js";
import { badge, empty } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { scoreCell } from "../parts/score.js";
import { facts, numbers, table } from "../parts/table.js";
import { channelName } from "./parts.js";

const MOST_JUMPS_NAMED = 5;
const MOST_PART_COLUMNS = 4;
// A sub-score that is less far under the others is not called the main fault.
const LEAST_FAULT = 0.1;

export function scoresPanel(item) {
  const { scores } = item;
  const rows = inCatalogueOrder(Object.keys(scores)).flatMap((name) => {
    const row = { name, score: scores[name], measure: measureNamed(name) };
    return [row, ...subScoreRows(row)];
  });
  const nameOf = ({ name, partOf, isLowest }) => [
    h(partOf ? "span.sub-score" : "span.measure", {}, name),
    isLowest && [" ", badge("Main fault", "warn")],
  ];
  const value = ({ score, partOf }) =>
    h(partOf ? "span" : "strong", {}, scoreCell(score, decimalsFor([score.value])));
  const columns = [
    { heading: "Measure", cell: nameOf },
    numbers("Score", value),
    ...partColumns(item),
    { heading: "Unit", cell: ({ measure }) => measure?.unit },
    {
      heading: "Better",
      cell: ({ measure }) => measure && (measure.higher_is_better ? "higher" : "lower"),
    },
    { heading: "About", kind: "prose", cell: about },
  ];
  const body = rows.length
    ? table({ label: "Scores of this item", columns, rows })
    : empty("This item has no scores yet.");
  return panel({ title: "Scores", body });
}

/** Each as a score of its own, with its value in each channel or play. */
function subScoreRows({ name: partOf, score: { details }, measure }) {
  const names = (measure?.sub_scores ?? []).filter((name) => name in details);
  const values = names.map((name) => details[name]);
  const isDamaged = Math.min(...values) < Math.max(...values) - LEAST_FAULT;
  return names.map((name) => {
    const channels = partsOf({ details }).map((part) => ({ value: part[name] }));
    const isLowest = isDamaged && details[name] === Math.min(...values);
    return { name, partOf, isLowest, score: { value: details[name], details: { channels } } };
  });
}

function partsOf({ details }) {
  return details.channels ?? details.plays ?? [];
}

/** A column for each channel or else each play, if they are few. The score is their mean. */
function partColumns(item) {
  const parts =
    Object.values(item.scores)
      .map(partsOf)
      .find((each) => each.length > 1) ?? [];
  if (parts.length > MOST_PART_COLUMNS) return [];
  return parts.map(({ channel, start_s }, index) =>
    numbers(
      channel === undefined ? `At ${clock(start_s, 1)}` : channelName(item, channel),
      ({ score }) => {
        const value = partsOf(score)[index]?.value ?? null;
        return value === null ? NONE : fixed(value, decimalsFor([score.value ?? value]));
      },
    ),
  );
}

function about({ score, measure, partOf }) {
  if (partOf) return h("span.muted", {}, `${partOf}, if this were the only damage`);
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
  if (!reference) return loneDiagnosticsPanel(found, degraded, options);
  const both = (quantity, unit, write) =>
    ["reference", "degraded"].map((side) => write(found[`${side}_${quantity}`])).join(" → ") + unit;
  const kilo = (value) => fixed(value / 1000, 1);
  const method = found.delay_method.replace("_", " ");
  return panel({
    title: "Diagnostics",
    about: `Reference → degraded.${found.parts.length ? " Each fault is at its worst." : ""}`,
    body: facts([
      ["Delay", `${signed(found.delay_ms)} ms (${method})`],
      ["Confidence in it", fixed(found.delay_confidence)],
      found.delay_changes.length && ["Jumps in delay", jumps(found.delay_changes)],
      Boolean(found.drift_ppm) && ["Clock drift", `${signed(found.drift_ppm, 1)} ppm`],
      found.plays > 1 && ["Occurrences", found.plays],
      found.outside_sounds.length && ["Sound outside", outside(found)],
      ["Gain", found.gain_db === null ? NONE : `${signed(found.gain_db, 1)} dB`],
      ["Speech level", both("level_db", " dBov", (level) => fixed(level, 1))],
      ["Polarity", found.polarity],
      ["Bandwidth", both("bandwidth_hz", " kHz", kilo)],
      ["Clipping", both("clipping", "%", (share) => fixed(100 * share))],
      ["Missing speech", `${fixed(100 * found.missing_speech, 1)}%`],
      Math.max(found.reference_channels, found.degraded_channels) > 1 && [
        "Channels",
        both("channels", "", String),
      ],
      ...(found.parts.some(({ channel }) => channel > 0) ? stereoImage(found) : []),
      ["Sample rate", both("rate", " kHz", (rate) => rate / 1000)],
      ["Length", both("seconds", " s", (seconds) => fixed(seconds))],
      ["Reference", reference.name],
      ["Degraded", degraded.name],
      options.transcript && ["Transcript", options.transcript],
    ]),
  });
}

function loneDiagnosticsPanel(found, file, options) {
  const level = (decibels) => (decibels === null ? NONE : `${fixed(decibels, 1)} dBov`);
  return panel({
    title: "Diagnostics",
    about: `There is no reference.${found.parts.length ? " Each fault is at its worst." : ""}`,
    body: facts([
      ["Speech level", level(found.degraded_level_db)],
      ["Noise floor", level(found.noise_floor_db)],
      ["Speech activity", `${fixed(100 * found.speech_activity, 0)}%`],
      ["Bandwidth", `${fixed(found.degraded_bandwidth_hz / 1000, 1)} kHz`],
      ["Clipping", `${fixed(100 * found.degraded_clipping)}%`],
      found.degraded_channels > 1 && ["Channels", found.degraded_channels],
      ["Sample rate", `${found.degraded_rate / 1000} kHz`],
      ["Length", `${fixed(found.degraded_seconds)} s`],
      ["File", file.name],
      options.transcript && ["Transcript", options.transcript],
    ]),
  });
}

function stereoImage(found) {
  const change = (value, decimals, unit) =>
    value === null ? NONE : signed(value, decimals) + unit;
  return [
    ["Change in balance", change(found.channel_level_change_db, 1, " dB")],
    ["Delay between channels", change(found.channel_delay_change_ms, 2, " ms")],
    ["Change in correlation", change(found.channel_correlation_change, 2, "")],
  ];
}

function outside({ outside_sounds: sounds, parts }) {
  const hasChannels = parts.some(({ channel }) => channel > 0);
  return sounds.map(({ start_s, end_s, level_db, channel }) => {
    const where = hasChannels ? `, ch. ${channel}` : "";
    return h("div", {}, `${clock(start_s)}–${clock(end_s)}, ${fixed(level_db, 0)} dBov${where}`);
  });
}

function jumps(changes) {
  const named = changes
    .slice(0, MOST_JUMPS_NAMED)
    .map(({ time_s, jump_ms }) => `${signed(jump_ms, 1)} ms at ${clock(time_s, 1)}`);
  const others = changes.length - named.length;
  return named.join(", ") + (others ? ` and ${others} more` : "");
}
