// Loading, empty and failed states, and remarks.

import { h } from "../dom.js";

export function loading() {
  return h("p.loading", { role: "status" }, "Loading…");
}

export function empty(...content) {
  return h("div.empty", {}, content);
}

export function failure(error, retry) {
  return h(
    "div.notice.bad",
    { role: "alert" },
    h("span", {}, error.message),
    retry && h("button", { type: "button", onclick: retry }, "Try again"),
  );
}

export function warning(...content) {
  return h("div.notice.warn", {}, h("span", {}, content));
}

export function footnote(...sentences) {
  const text = sentences.flat().filter(Boolean).join(" ");
  return text ? h("p.footnote", {}, text) : null;
}

/** `tone` is good, warn, bad or neutral. */
export function badge(text, tone = "neutral", title = null) {
  return h(`span.badge.${tone}`, { title }, text);
}
