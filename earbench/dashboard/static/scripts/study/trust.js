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

export function judged(correlations) {
  return Object.entries(correlations.measures).map(([name, agreement]) => ({
    ...agreement,
    name,
    interval: agreement.r_ci,
    reading: READINGS[agreement.reading],
    rule: catalogue.readings[agreement.reading],
  }));
}

/** A link that shows the measure in the scatter. `place` keeps the focus on this one of several. */
export function measureLink({ name, higher_is_better }, place) {
  const attributes = { href: addressWith({ measure: name }), "data-key": `${place} ${name}` };
  return h("a", attributes, measureLabel(name, higher_is_better));
}
