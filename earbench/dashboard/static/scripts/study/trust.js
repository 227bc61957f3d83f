// The service's figures and reading for each measure, as the page shows them.

import { addressWith } from "../address.js";
import { catalogue, measureLabel } from "../catalogue.js";
import { h } from "../dom.js";

export const READINGS = {
  agrees: { label: "Agrees", tone: "good" },
  partly: { label: "Partly", tone: "accent" },
  unproven: { label: "Unproven", tone: "neutral" },
  misleads: { label: "Misleads", tone: "bad" },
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
    return {
      ...row,
      reading: READINGS[agreement.reading],
      rule: catalogue.readings[agreement.reading],
    };
  });
}

/** A link that shows the measure in the scatter. `place` keeps the focus on this one of several. */
export function measureLink({ name, higher_is_better }, place) {
  const attributes = { href: addressWith({ measure: name }), "data-key": `${place} ${name}` };
  return h("a", attributes, measureLabel(name, higher_is_better));
}
