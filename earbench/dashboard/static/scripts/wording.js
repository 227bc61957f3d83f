// The label of each of the API's fields on the pages. Messages are put in the same words.

import { h } from "./dom.js";
import { report } from "./embedded.js";

export const LABELS = {
  baseline: "Against an older build",
  channel: "Channel to score",
  column: "Roles of columns",
  degraded_raw_byte_order: "Byte order, degraded",
  degraded_raw_encoding: "Encoding, degraded",
  degraded_raw_rate: "Sample rate in Hz, degraded",
  difference: "Smallest difference that matters",
  existing: "Stored votes",
  higher_is_better: "Scores where more is better",
  keep_controls: "Keep reference and anchors",
  listeners: "Listeners",
  lower_is_better: "Scores where less is better",
  measures: "Measures",
  method: "Method",
  minutes: "Most minutes for a listener",
  name: "Name",
  panel: "Panel",
  pick: "Sentences",
  raw_byte_order: "Byte order",
  raw_encoding: "Encoding",
  raw_rate: "Sample rate in Hz",
  scale: "Scale",
  sheet: "Sheet",
  study: "Study",
  transcript: "What the reference says",
  where: "Filter",
  wide: "Columns of votes",
};

// A report has no controls for these. Its command has options.
const REPORT_OPTIONS = { keep_controls: "--keep-controls", panel: "--panel", scale: "--scale" };

// A message names a field in backticks, as a snake_case word, or before its fault.
const FIELD = /(`[^`]+`|(?<![\w./-])[a-z]+(?:_[a-z]+)+(?![\w/-])|(?<=^|; )[a-z]+(?=: ))/;

export function inPageWords(message) {
  // A batch nests its options, which the forms do not.
  return message
    .replace(/^options(\.|: )/, "")
    .split(FIELD)
    .map((part, place) => {
      if (place % 2 === 0) return part;
      const name = part.replaceAll("`", "");
      if (!report && Object.hasOwn(LABELS, name)) return `“${LABELS[name]}”`;
      if (name === part) return part;
      return h("code", {}, Object.hasOwn(REPORT_OPTIONS, name) ? REPORT_OPTIONS[name] : name);
    });
}
