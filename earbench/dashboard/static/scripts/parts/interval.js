import { h } from "../dom.js";
import { percent } from "../format.js";

/** A point and its interval on a line from `domain[0]` to `domain[1]`, small enough for a cell. */
export function intervalBar({ value, interval, domain, tone = "accent", band = null }) {
  const [low, high] = domain;
  const place = (x) => Math.min(Math.max((x - low) / (high - low), 0), 1);
  const at = (x) => ({ style: { left: percent(place(x)) } });
  const over = ([from, to]) => ({
    style: { left: percent(place(from)), width: percent(place(to) - place(from)) },
  });
  // The figures stand beside it, so a screen reader needs none of this.
  return h(
    `div.interval.${tone}`,
    { "aria-hidden": "true" },
    band && h("span.band", over(band)),
    low < 0 && h("span.zero", at(0)),
    interval && h("span.whisker", over(interval)),
    value !== null && h("span.point", at(value)),
  );
}
