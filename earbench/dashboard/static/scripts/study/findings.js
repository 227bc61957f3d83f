// The answer in brief: the measures to believe in this study, and those not to.

import { SCALES, measureNamed } from "../catalogue.js";
import { h } from "../dom.js";
import { fixed, fixedApart, whole } from "../format.js";
import { READINGS, judged, measureLink } from "./trust.js";

const MOST_NAMED = 3;

export function findings({ answer }) {
  const rows = judged(answer);
  const those = (...readings) => rows.filter((row) => readings.includes(row.reading));
  const good = those(READINGS.agrees, READINGS.partly);
  const bad = those(READINGS.misleads).sort((one, other) => renown(other) - renown(one));
  return h(
    "div.columns",
    {},
    card("good", "Agree best with listeners", good, aboutGood(good)),
    card(bad.length ? "bad" : "neutral", "Mislead here", bad, aboutBad(bad, SCALES[answer.scale])),
  );
}

/** The measures that people believe without checking are those most worth a warning. */
function renown({ name }) {
  const measure = measureNamed(name);
  return measure ? measure.widely_trusted + measure.mos_scale : 0;
}

function card(tone, title, rows, remark) {
  const others = rows.length - MOST_NAMED;
  return h(
    `section.panel.finding.${tone}`,
    {},
    h("h2", {}, title, others > 0 && h("span.muted", {}, ` · and ${others} more below`)),
    rows.length > 0 && h("ul", {}, rows.slice(0, MOST_NAMED).map(figure)),
    h("p.muted", {}, remark),
  );
}

function figure(row) {
  const { wrong, told_apart } = row.ranking ?? {};
  return h(
    "li",
    {},
    measureLink(row, "finding"),
    h("strong", {}, h("small", {}, "r "), fixed(row.r)),
    told_apart > 0 && h("span.muted", {}, `${whole(wrong)} of ${whole(told_apart)} pairs wrong`),
  );
}

function aboutGood([best]) {
  if (!best) return "No measure is shown to agree with the listeners on these items.";
  const change = best.smallest_backed_change;
  if (change === null) return `${best.name} follows the listeners most closely.`;
  const size = [Number(change.toPrecision(2)), measureNamed(best.name)?.unit].filter(Boolean);
  return `Listeners back a change in ${best.name} of ${size.join(" ")} or more.`;
}

function aboutBad([first], scale) {
  if (!first) return "No measure points the wrong way, or misranks a third of the pairs.";
  const pair = first.ranking?.pairs[0];
  if (!pair) return `${first.name} gets better where listeners hear worse.`;
  const [low, high] = fixedApart(pair.worse_mos, pair.better_mos, scale.decimals);
  const preference = `${first.name} prefers “${pair.worse}” to “${pair.better}”.`;
  return `${preference} Listeners gave them ${low} and ${high}.`;
}
