// The service's figures and reading for each measure, as the page shows them.

import { catalogue, measureLabel } from "../catalogue.js";
import { choiceLink } from "../parts/links.js";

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
  const attributes = { "data-key": `${place} ${name}` };
  return choiceLink({ measure: name }, attributes, measureLabel(name, higher_is_better));
}

/** Why a condition's MOS beside a measure need not be the one under "Conditions". */
export function aboutMeans(measure) {
  return (
    `A condition's means here are over the items that have both a rating and ${measure}, ` +
    "each counted once. “Conditions” takes every vote, so its mean can differ."
  );
}
