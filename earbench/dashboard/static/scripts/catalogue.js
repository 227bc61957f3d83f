// What the service declares: its measures, rating scales and limits.

import { get } from "./api.js";
import { h } from "./dom.js";
import { decimalsFor } from "./format.js";

/** Both are filled before any page is drawn. */
export const catalogue = {};
export const SCALES = {};

let measures = null;

export async function loadCatalogue() {
  if (measures) return;
  Object.assign(catalogue, await get(["measures"]));
  for (const [name, scale] of Object.entries(catalogue.scales)) {
    SCALES[name] = { ...scale, decimals: decimalsFor(scale.bounds) };
  }
  measures = new Map(catalogue.measures.map((each) => [each.name, each]));
}

/** Undefined for a score from elsewhere. Unlike scores of one measure are named NAME@VERSION. */
export function measureNamed(name) {
  return measures.get(name.split("@")[0]);
}

/** Predictions of MOS come first, since a wide table shows only its first columns. */
export function inCatalogueOrder(names) {
  const isMos = (measure) => measure.family === "mos";
  const order = [...measures.values()].sort((one, other) => isMos(other) - isMos(one));
  const place = (name) => order.indexOf(measureNamed(name)) + 1 || order.length + 1;
  return names.toSorted((one, other) => place(one) - place(other));
}

function direction(higherIsBetter) {
  if (higherIsBetter === null || higherIsBetter === undefined) return "";
  return higherIsBetter ? "higher is better" : "lower is better";
}

/** Such as "dB, lower is better". It takes a measure or a gate's criterion. */
export function unitAndDirection(measure) {
  return [measure?.unit, direction(measure?.higher_is_better)].filter(Boolean).join(", ");
}

export function measureLabel(name, higherIsBetter = measureNamed(name)?.higher_is_better) {
  const arrow = { role: "img", "aria-label": direction(false), title: direction(false) };
  return h(
    "span.measure",
    { title: measureNamed(name)?.title },
    name,
    higherIsBetter === false && h("span.direction", arrow, "↓"),
  );
}
