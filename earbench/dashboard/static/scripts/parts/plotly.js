// Loads plotly.js when a chart first needs it, and keeps it from reading users' names as HTML.

import { Outage } from "../api.js";
import { h } from "../dom.js";
import { report, unpack } from "../embedded.js";

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

let loaded = null;

export function loadPlotly() {
  loaded ??= load().catch((cause) => {
    loaded = null;
    throw new Outage("The charting library did not load.", { cause });
  });
  return loaded;
}

export function plain(text) {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character]);
}

/** The text of a point's tooltip. */
export function tooltip(heading, ...lines) {
  return [`<b>${plain(heading)}</b>`, ...lines.filter(Boolean).map(plain)].join("<br>");
}

async function load() {
  const src = report ? await embeddedSource() : "static/dashboard/plotly.min.js";
  await new Promise((onload, onerror) => {
    document.head.append(h("script", { src, onload, onerror }));
  });
  return window.Plotly;
}

async function embeddedSource() {
  const source = await unpack("plotly").blob();
  return URL.createObjectURL(new Blob([source], { type: "text/javascript;charset=utf-8" }));
}
