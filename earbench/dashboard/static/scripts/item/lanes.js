// One strip of the timeline, and round numbers for its axes.

import { h } from "../dom.js";
import { percent } from "../format.js";

const STEPS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10];
const LONG_STEPS = [20, 50, 100];
const LONG_TIME_STEPS = [15, 30, 60, 120, 300, 600, 1200];

/** `axis` runs from 0 to its `top`. */
export function lane({ title, kind, key, axis }, content) {
  const heading = [h("h3", {}, title), axis && h("span.muted", {}, axis.unit)];
  return h(
    `div.lane.${kind}`,
    {},
    h("header", {}, heading, key && h("span.key", {}, key)),
    h("div.plot", {}, axis && verticalAxis(axis.top), content),
  );
}

/** At most `most` round values from `low` to `high`. */
export function ticks(low, high, most, { isTime = false } = {}) {
  const steps = [...STEPS, ...(isTime ? LONG_TIME_STEPS : LONG_STEPS)];
  const step = steps.find((each) => (high - low) / each <= most) ?? steps.at(-1);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return {
    values: Array.from({ length }, (_, place) => (first + place) * step),
    decimals: Math.max(Math.ceil(-Math.log10(step)), 0),
  };
}

function verticalAxis(top) {
  const { values, decimals } = ticks(0, top, 4);
  const label = (value) =>
    h("span", { style: { bottom: percent(value / top) } }, value.toFixed(decimals));
  return h("div.axis", { "aria-hidden": "true" }, values.map(label));
}
