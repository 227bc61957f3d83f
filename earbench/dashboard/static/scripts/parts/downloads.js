// Downloads go through fetch, since a plain link could not carry the token.

import { canGet, request } from "../api.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { attempt } from "./form.js";

const SAVING_MS = 10_000;
const LONGEST_STEM = 180;
const FORMATS = {
  csv: ["CSV", "csv"],
  markdown: ["Markdown", "md"],
  latex: ["LaTeX", "tex"],
  junit: ["JUnit XML", "xml"],
  json: ["JSON", "json"],
};

/** A download is { label, file, content }, where `content` gives a promise of a blob. */
export function downloadMenu(...downloads) {
  const offered = downloads.flat().filter(Boolean);
  if (!offered.length) return null;
  const outcome = h("div.outcome");
  const summary = h("summary", {}, "Download");
  const menu = h("details.menu", {}, summary, h("div", {}, offered.map(entry), outcome));

  function entry({ label, file, content }) {
    async function save() {
      const href = URL.createObjectURL(await content());
      h("a", { href, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
      close();
    }
    return h("button.plain", { onclick: ({ target }) => attempt(save, target, outcome) }, label);
  }

  function close() {
    menu.open = false;
    summary.focus();
  }

  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  return menu;
}

export function apiDownload(label, file, path, query) {
  const content = async () => (await request(path, query)).blob();
  return canGet(path, query) && { label, file, content };
}

/** A route's answer in each of the formats that it writes. */
export function tableDownloads(path, query, formats = ["csv", "markdown", "latex", "json"]) {
  return formats.map((format) => {
    const [label, suffix] = FORMATS[format];
    const file = fileName(path.slice(1).join("-"), query, suffix);
    return apiDownload(label, file, path, { ...query, format });
  });
}

/** The choices behind a table or figure, such as "panel=old" and "talker=f1". */
export function choicesBehind({ where = [], limit, headline, turn_signs, ...query } = {}) {
  const named = Object.entries(query).filter(([, value]) => value);
  const clauses = [...named.map((entry) => entry.join("=")), ...where];
  return [...new Set([...clauses, ...(report?.filters ?? [])])];
}

/** It names the choices, so that two downloads of one table can be told apart. */
export function fileName(stem, query, suffix) {
  const whole = [stem, ...choicesBehind(query)].join(" ");
  return `${[...whole].slice(0, LONGEST_STEM).join("")}.${suffix}`;
}

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});
