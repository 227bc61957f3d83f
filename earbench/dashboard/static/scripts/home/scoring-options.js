// What the forms for a pair and for folders have in common.

import { catalogue } from "../catalogue.js";
import { h } from "../dom.js";
import { namedField, select } from "../parts/controls.js";

// Whole words, since "cleaned" and "refined" name what was processed.
const NAMED_AS_REFERENCE = /(?<![a-z])(ref|reference|clean|orig|original|source)s?(?![a-z])/i;
const CHANNELS = [
  ["", "Each, and their mean"],
  ["0", "Left"],
  ["1", "Right"],
  ["mix", "Mixed"],
];

/** Orders names: the one that says it is a reference, else the one that the other extends. */
export function referenceFirst(one, other) {
  const byWord = NAMED_AS_REFERENCE.test(other) - NAMED_AS_REFERENCE.test(one);
  return byWord || one.includes(other) - other.includes(one);
}

export function scoringOptions(summary, ...firstFields) {
  const measures = h("input", {
    name: "measures",
    placeholder: "The default panel, or: stoi, lsd",
  });
  return h(
    "details.more",
    {},
    h("summary", {}, summary),
    firstFields,
    namedField(measures),
    namedField(select({ name: "channel" }, CHANNELS)),
    h("div.pair", {}, rawFormat("raw", "From the header"), rawFormat("degraded_raw", "The same")),
  );
}

function rawFormat(prefix, placeholder) {
  const choice = (name, options) =>
    select({ name: `${prefix}_${name}` }, [["", placeholder], ...options]);
  const controls = [
    h("input", { name: `${prefix}_rate`, type: "number", min: 4000, placeholder }),
    choice("encoding", catalogue.raw_encodings),
    choice("byte_order", ["little", "big"]),
  ];
  return h("div.stack", {}, controls.map(namedField));
}
