import { h } from "../dom.js";
import { NONE, fixed } from "../format.js";

/** A score in a table. One that failed gives its reason on hovering. */
export function scoreCell(score, decimals) {
  if (score?.error) return h("abbr.muted", { title: score.error.message }, "none");
  return score ? fixed(score.value, decimals) : NONE;
}
