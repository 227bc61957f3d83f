// Puts a word on the service's figures for a measure. docs/dashboard.md states these rules.

import { addressWith } from "../address.js";
import { measureLabel } from "../catalogue.js";
import { h } from "../dom.js";

const STRONG = 0.7;
const MISLEADING_SHARE = 1 / 3;
const ENOUGH_PAIRS = 3;

export const READINGS = {
  agrees: { label: "Agrees", tone: "good", rule: `r is ${STRONG} or more, and surely above 0.` },
  partly: { label: "Partly", tone: "accent", rule: `r is surely above 0, but under ${STRONG}.` },
  unproven: { label: "Unproven", tone: "neutral", rule: "r may be 0, for all that this shows." },
  misleads: {
    label: "Misleads",
    tone: "bad",
    rule: "It points the wrong way, or misranks a third of the pairs that listeners tell apart.",
  },
};

/** Each measure's agreement, with its correlations turned so that positive is right. */
export function judged(correlations) {
  return Object.entries(correlations.measures).map(([name, agreement]) => {
    const sign = agreement.higher_is_better === false ? -1 : 1;
    const turn = (value) => (value === null ? null : sign * value);
    const row = {
      ...agreement,
      name,
      r: turn(agreement.pearson),
      interval: agreement.pearson_ci?.map(turn).sort((a, b) => a - b) ?? null,
      rho: turn(agreement.spearman),
    };
    return { ...row, reading: readingOf(row) };
  });
}

/** A link that shows the measure in the scatter. `place` keeps the focus on this one of several. */
export function measureLink({ name, higher_is_better }, place) {
  const attributes = { href: addressWith({ measure: name }), "data-key": `${place} ${name}` };
  return h("a", attributes, measureLabel(name, higher_is_better));
}

function readingOf({ r, interval, ranking }) {
  if (r === null) return READINGS.unproven;
  const misranks =
    ranking?.told_apart >= ENOUGH_PAIRS && ranking.wrong >= MISLEADING_SHARE * ranking.told_apart;
  if (misranks || (interval && r <= 0)) return READINGS.misleads;
  if (!interval || interval[0] <= 0) return READINGS.unproven;
  return r >= STRONG ? READINGS.agrees : READINGS.partly;
}
