// Studies that are still being scored.

import { h } from "../dom.js";
import { whole } from "../format.js";

const PAUSE_MS = 2000;

export function progressOf({ items, pending }) {
  const done = items - pending;
  return h(
    "span.progress",
    {},
    h("progress", { max: items, value: done, "aria-label": "Scored so far" }),
    `${whole(done)} of ${whole(items)} scored`,
  );
}

/** Calls `look` in a moment, unless the page has been left by then. */
export function lookAgain(look, signal) {
  return setTimeout(() => signal.aborted || look(), PAUSE_MS);
}
