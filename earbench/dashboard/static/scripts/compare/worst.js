// The items to listen to first.

import { h } from "../dom.js";
import { report } from "../embedded.js";
import { NONE, counted, decimalsApart, decimalsFor, fixed, signed, whole } from "../format.js";
import { choiceLink, itemLink } from "../parts/links.js";
import { badge, empty } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { numbers, table } from "../parts/table.js";

const MOST_SILENT = 10;

const broken = (row) => row.broken && badge("Broken", "bad", "It fails the gate by itself.");

export function canPlayBoth(item) {
  return item.has_audio && !report;
}

export function worstItemsPanel({ study, worst, more_worst, more_worst_items }, playing) {
  const title = "Worst items";
  if (!worst.length) return null;
  const hear = ({ item }) =>
    choiceLink({ item }, { "data-key": `hear ${item}`, "aria-label": `Hear ${item}` }, "Hear");
  const tell = (row) => [
    itemLink(study.name, row.item),
    " ",
    broken(row),
    h("p.muted", {}, row.reason),
  ];
  const columns = [
    { heading: "Item, and what happened", kind: "told", cell: tell },
    worst.some(canPlayBoth) && numbers("Builds", (row) => canPlayBoth(row) && hear(row)),
  ];
  return panel({
    title,
    body: [
      table({ label: title, columns, rows: worst, isCurrent: (row) => row === playing }),
      more_worst > 0 &&
        moreItems(`${whole(more_worst)} more got worse`, study, more_worst_items, more_worst),
    ],
  });
}

/** Links to the `names` that the service gave of `count` items, folded under a `label`. */
export function moreItems(label, study, names, count) {
  return h(
    "details.more-items",
    {},
    h("summary", {}, label),
    h(
      "ul",
      {},
      names.map((item) => h("li", {}, itemLink(study.name, item))),
      count > names.length && h("li", {}, `and ${whole(count - names.length)} others`),
    ),
  );
}

/** `change` is a measure's row for all conditions together. */
export function worstByMeasurePanel({ study, baseline, findings }, { measure, worst, worse }) {
  const title = `Worst items by ${measure}`;
  // A file that went silent has no score to compare, and is worse than any that has.
  const silences = findings.filter(
    (each) => each.code === "silent" && each.verdict === "regression",
  );
  const silent = silences.flatMap((each) => each.items).map((item) => ({ item, isSilent: true }));
  const rows = [...silent.slice(0, MOST_SILENT), ...worst];
  if (!rows.length) return panel({ title, body: empty("No item that was compared got worse.") });

  const usual = decimalsFor(worst.flatMap((row) => [row.baseline, row.candidate]));
  const decimals = Math.max(
    usual,
    ...worst.slice(0, 1).map((row) => decimalsApart(row.baseline, row.candidate, usual)),
  );
  const figure = (write) => (row) => (row.isSilent ? NONE : write(row));
  const mark = (row) => (row.isSilent ? badge("Silent", "bad") : broken(row));
  const columns = [
    { heading: "Item", cell: (row) => [itemLink(study.name, row.item), " ", mark(row)] },
    numbers(
      "Baseline",
      figure((row) => itemLink(baseline.name, row.baseline_item, fixed(row.baseline, decimals))),
    ),
    numbers(
      "Now",
      figure((row) => fixed(row.candidate, decimals)),
    ),
    numbers(
      "Change",
      figure((row) => h("strong", {}, signed(row.change, decimals))),
    ),
  ];
  const count = silences.reduce((sum, each) => sum + each.count, worse);
  const shown = count > rows.length ? ` These are the worst ${rows.length}.` : "";
  const about = `${counted(count, "item")} got worse.${shown}`;
  return panel({ title, about, body: table({ label: title, columns, rows }) });
}
