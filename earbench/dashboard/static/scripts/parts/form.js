// Forms and buttons that wait for the service, and show why it refused.

import { h, replace } from "../dom.js";
import { failure } from "./notices.js";

export function form({ action, onSubmit }, ...fields) {
  const button = h("button.primary", { type: "submit" }, action);
  const outcome = h("div.outcome");
  function onsubmit(event) {
    event.preventDefault();
    attempt(() => onSubmit(event.target), button, outcome);
  }
  return h("form", { onsubmit, oninput: () => replace(outcome) }, fields, outcome, button);
}

/** The text fields that are filled in, without spaces around them. */
export function formValues(element) {
  const texts = [...new FormData(element)].filter(([, value]) => typeof value === "string");
  const trimmed = texts.map(([name, value]) => [name, value.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}

/** Runs `work` unless the button's last work is still running. A failure goes into `outcome`. */
export async function attempt(work, button, outcome) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  replace(outcome);
  try {
    await work();
  } catch (error) {
    replace(outcome, failure(error));
  } finally {
    button.ariaBusy = null;
  }
}
