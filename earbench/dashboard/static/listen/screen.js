// The frame around every step of the test, and the test's own words.

import { h, replace } from "../scripts/dom.js";

const REDRAW_MS = 50;

/** The service's `Welcome`, and then what `openDevice` gives. */
export const test = { text: {} };

export const banner = h("p.banner", { role: "status", dir: "auto" });
export const main = h("main", { dir: "auto" });
export const footer = h("footer", { dir: "auto" });

let leaving = new AbortController();

/** The words under `key`, with each {name} filled in. */
export function words(key, values = {}) {
  return test.text[key].replace(/{(\w+)}/g, (field, name) => values[name] ?? field);
}

/** Replaces the screen, and gives a signal that aborts when it is replaced in turn. */
export function show(title, ...content) {
  leaving.abort();
  leaving = new AbortController();
  const heading = h("h1", { tabindex: -1 }, title);
  replace(main, heading, content);
  // So that a screen reader announces the new step.
  heading.focus();
  return leaving.signal;
}

export function progressBar({ stage, place, of }) {
  return stage === "rating" && h("progress", { max: of, value: place - 1, "aria-hidden": "true" });
}

/** `handle(key, target)` returns true for a key that it has used. Buttons keep their own keys. */
export function onKeys(signal, handle) {
  function onKey(event) {
    const { key, target } = event;
    const isButtons = target instanceof HTMLButtonElement && [" ", "Enter"].includes(key);
    if (event.altKey || event.ctrlKey || event.metaKey || event.repeat || isButtons) return;
    if (handle(key, target)) event.preventDefault();
  }
  addEventListener("keydown", onKey, { signal });
}

/** Calls `draw` often while the screen lasts, and silences the player when it ends. */
export function follow(player, signal, draw) {
  const timer = setInterval(draw, REDRAW_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    player.stop();
  });
  draw();
}

/** Setting the same text again would have a screen reader repeat it. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
