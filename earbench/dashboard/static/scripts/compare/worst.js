// The items to listen to first.

import { addressWith } from "../address.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { counted, decimalsFor, fixed, signed, whole } from "../format.js";
import { itemLink } from "../parts/links.js";
import { badge, empty, footnote } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { numbers, table } from "../parts/table.js";

const broken = (row) => row.broken && badge("Broken", "bad", "It fails the gate by itself.");

export function canPlayBoth(item) {
  return item.has_audio && !report;
}

export function worstItemsPanel({ study, worst, more_worst }, playing) {
  const title = "Worst items";
  if (!worst.length) return null;
  const hear = ({ item }) =>
    h(
      "a",
      { href: addressWith({ item }), "data-key": `hear ${item}`, "aria-label": `Hear ${item}` },
      "Hear",
    );
  const columns = [
    { heading: "Item", cell: (row) => [itemLink(study.name, row.item), " ", broken(row)] },
    { heading: "What happened", kind: "prose", cell: (row) => h("p", {}, row.reason) },
    worst.some(canPlayBoth) && numbers("Old and new", (row) => canPlayBoth(row) && hear(row)),
  ];
  return panel({
    title,
    body: [
      table({ label: title, columns, rows: worst, isCurrent: (row) => row === playing }),
      footnote(more_worst > 0 && `${whole(more_worst)} more got worse.`),
    ],
  });
}

/** `change` is a measure's row for all conditions together. */
export function worstByMeasurePanel({ study, baseline }, { measure, worst: rows, worse }) {
  const title = `Worst items by ${measure}`;
  if (!rows.length) return panel({ title, body: empty("No item that was compared got worse.") });

  const decimals = decimalsFor(rows.flatMap((row) => [row.baseline, row.candidate]));
  const columns = [
    { heading: "Item", cell: (row) => [itemLink(study.name, row.item), " ", broken(row)] },
    numbers("Baseline", (row) =>
      itemLink(baseline.name, row.baseline_item, fixed(row.baseline, decimals)),
    ),
    numbers("Now", (row) => fixed(row.candidate, decimals)),
    numbers("Change", (row) => h("strong", {}, signed(row.change, decimals))),
  ];
  const about = `${counted(worse, "item")} got worse.`;
  return panel({ title, about, body: table({ label: title, columns, rows }) });
}
