// Studies that are still being scored.

import { h } from "../dom.js";
import { counted, whole } from "../format.js";
import { warning } from "./notices.js";

export function progressOf({ items, pending }) {
  const done = items - pending;
  return h(
    "span.progress",
    {},
    h("progress", { max: items, value: done, "aria-label": "Done so far" }),
    `${whole(done)} of ${whole(items)} done`,
  );
}

/** What a batch has left without scores, if anything. */
export function shortfall({ total, failed, cancelled }) {
  const parts = [failed && `${whole(failed)} failed`, cancelled && `${whole(cancelled)} cancelled`];
  const counts = parts.filter(Boolean).join(" and ");
  return counts ? warning(`The newest batch, of ${counted(total, "item")}, has ${counts}.`) : null;
}
