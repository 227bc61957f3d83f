// Loading, empty and failed states, and remarks.

import { Outage, PAUSE_MS } from "../api.js";
import { h } from "../dom.js";
import { inPageWords } from "../wording.js";

export function loading() {
  return h("p.loading", { role: "status" }, "Loading…");
}

export function empty(...content) {
  return h("div.empty", {}, content);
}

/** After an outage it tries again by itself, for as long as it is shown. */
export function failure(error, retry) {
  const notice = h(
    "div.notice.bad",
    { role: "alert" },
    h("span", {}, inPageWords(error.message)),
    retry && h("button", { type: "button", onclick: retry }, "Try again"),
  );
  if (retry && error instanceof Outage) setTimeout(() => notice.isConnected && retry(), PAUSE_MS);
  return notice;
}

export function warning(message) {
  return h("div.notice.warn", {}, h("span", {}, inPageWords(message)));
}

export function footnote(...sentences) {
  const text = sentences.flat().filter(Boolean).join(" ");
  return text ? h("p.footnote", {}, inPageWords(text)) : null;
}

/** `tone` is good, warn, bad or neutral. */
export function badge(text, tone = "neutral", title = null) {
  return h(`span.badge.${tone}`, { title }, text);
}
