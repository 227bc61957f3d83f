// The changes in each measure, in each condition, and in the worst items.

import { measureLabel, unitAndDirection } from "../catalogue.js";
import { h } from "../dom.js";
import { NONE, decimalsFor, fixed, signed, span, whole } from "../format.js";
import { intervalBar } from "../parts/interval.js";
import { choiceLink } from "../parts/links.js";
import { footnote } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { numbers, table } from "../parts/table.js";
import { VERDICTS, verdictBadge } from "../parts/verdict.js";

const BAR_KEY = "The grey band is the margin: how much worse a mean may get.";

/** A measure's first change is that of all its conditions together. */
export function measuresPanel({ measures }, byMeasure, chosen) {
  const all = [...byMeasure.values()].map((changes) => ({ ...changes[0], ...gravest(changes) }));
  const isQuiet = ({ measure, worse, better, reason }) =>
    measures[measure].role === "fact" && !(worse || better || reason) && measure !== chosen;
  const rows = all.filter((row) => !isQuiet(row));
  const unchanged = all.filter((row) => isQuiet(row) && row.n).map((row) => row.measure);
  const link = ({ measure }) =>
    choiceLink(
      { measure },
      { "data-key": `measure ${measure}` },
      measureLabel(measure, measures[measure].higher_is_better),
    );
  const columns = [
    { heading: "Measure", cell: link },
    ...changeColumns(measures, (row) => [row]),
    numbers("Margin", ({ measure }) => marginOf(measures[measure])),
    numbers(
      "Items",
      ({ n, left_out }) => whole(n) + (left_out ? ` (${whole(left_out)} left out)` : ""),
    ),
    numbers("Adjusted p", ({ p_adjusted: p }) =>
      p !== null && p < 0.001 ? "< 0.001" : fixed(p, 3),
    ),
  ];
  const isCurrent = (row) => row.measure === chosen;
  return panel({
    title: "Changes",
    about:
      "All conditions together, with the gravest verdict on any. Choose a measure to see more.",
    body: [
      table({ label: "Changes by measure", columns, rows, isCurrent }),
      footnote(
        rows.some((row) => row.p_adjusted !== null) &&
          "The interval takes every item, and p only those that changed.",
        unchanged.length > 0 && `Unchanged: ${unchanged.join(", ")}.`,
      ),
      h("p.footnote.minor", {}, BAR_KEY),
    ],
  });
}

export function conditionsPanel({ measures }, changes) {
  const [{ measure }, ...parts] = changes;
  const rows = parts.length ? parts : changes;
  const columns = [
    { heading: "Condition", cell: ({ condition }) => condition || "(unnamed)" },
    ...changeColumns(measures, () => rows),
  ];
  return panel({
    title: `${measure} by condition`,
    about: unitAndDirection(measures[measure]),
    body: table({ label: "Changes by condition", columns, rows }),
  });
}

function marginOf({ role, margin, percent, unit }) {
  if (role === "informs") return NONE;
  return percent ? `${margin}%` : `${margin} ${unit}`;
}

/** A failure in one condition must show in its measure's row. */
function gravest(changes) {
  const failed = ["regression", "undecided"].map((verdict) =>
    changes.find((change) => change.verdict === verdict && change.reason),
  );
  const cause = failed.find(Boolean) ?? changes[0];
  const { verdict, reason, condition } = cause;
  return { verdict, reason, failedOn: cause !== changes[0] && condition };
}

/** `peersOf(row)` are the rows that share its decimals and the scale of its bar. */
function changeColumns(measures, peersOf) {
  const decimals = (row) =>
    decimalsFor(peersOf(row).flatMap((each) => [each.baseline, each.candidate]));
  const interval = (row) => span(row.interval, (end) => signed(end, decimals(row)));
  const verdict = (row) => [
    verdictBadge(row.verdict, row.reason),
    row.failedOn ? h("span.muted.minor", {}, ` on ${row.failedOn}`) : null,
  ];
  return [
    { heading: "Verdict", kind: "wrapping", cell: verdict },
    numbers("Baseline", (row) => fixed(row.baseline, decimals(row)), { kind: "number minor" }),
    numbers("Now", (row) => fixed(row.candidate, decimals(row)), { kind: "number minor" }),
    numbers("Change", (row) => h("strong", {}, signed(row.change, decimals(row)))),
    {
      heading: "Worse · better",
      kind: "bar",
      cell: (row) => bar(row, measures[row.measure], peersOf(row)),
    },
    numbers("95% interval", (row) => h("span.muted", {}, interval(row))),
  ];
}

function bar(row, criterion, peers) {
  const { higher_is_better, percent } = criterion;
  if (row.change === null || higher_is_better === null) return NONE;
  const margin = criterion.margin * (percent ? Math.abs(row.baseline) / 100 : 1);
  const turn = (value) => (higher_is_better ? value : -value);
  const ends = peers.flatMap((each) => each.interval ?? each.change ?? 0);
  const reach = 1.1 * Math.max(2 * margin, ...ends.map(Math.abs)) || 1;
  return intervalBar({
    value: turn(row.change),
    interval: row.interval?.map(turn).sort((a, b) => a - b),
    domain: [-reach, reach],
    band: criterion.role !== "informs" && [-margin, margin],
    tone: row.verdict === "pass" ? "neutral" : VERDICTS[row.verdict].tone,
  });
}
