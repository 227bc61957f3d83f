// The gate's verdicts.

import { h } from "../dom.js";
import { badge } from "./notices.js";

export const VERDICTS = {
  regression: { label: "Regression", tone: "bad" },
  undecided: { label: "Undecided", tone: "warn" },
  improved: { label: "Improved", tone: "good" },
  pass: { label: "Pass", tone: "good" },
  informs: { label: "Informs", tone: "neutral" },
  unpaired: { label: "Unpaired", tone: "neutral" },
};

export function verdictBadge(verdict, title) {
  return badge(VERDICTS[verdict].label, VERDICTS[verdict].tone, title);
}

/** The first run of a series is undecided only because it has no baseline. */
export function runBadge({ verdict, summary, starts_series }) {
  return starts_series ? badge("No baseline") : verdictBadge(verdict, summary);
}

/** A summary opens with its verdict, as a sentence of its own. */
export function reasonIn(summary) {
  return summary.slice(summary.indexOf(". ") + 2);
}

export function verdictBanner({ verdict, summary }, context, action) {
  const { label, tone } = VERDICTS[verdict];
  return h(
    `div.verdict.${tone}`,
    {},
    h("strong", {}, label),
    h("div", {}, h("p", {}, reasonIn(summary)), context && h("p.muted", {}, context)),
    action,
  );
}
