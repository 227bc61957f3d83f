// Pinning and unpinning ask first. A refusal is shown in the same dialog, where the user looks.

import { put } from "../api.js";
import { h } from "../dom.js";
import { attempt } from "../parts/form.js";

const MOST_NAMED = 3;

export function pinButton(study, trend, onPinned) {
  const isPinned = study === trend.series.pinned;
  const label = isPinned ? "Unpin" : "Pin";
  const key = `pin ${study}`;
  const request = isPinned ? { study: null, unpin: study } : { study };
  const onclick = () =>
    ask(label, isPinned ? unpinQuestion(study) : pinQuestion(study, trend), async () => {
      await put(["series", trend.series.name, "baseline"], request);
      onPinned();
    });
  return h("button.small", { "aria-label": `${label} ${study}`, "data-key": key, onclick }, label);
}

function pinQuestion(study, { series, items: newestFirst }) {
  const place = newestFirst.findIndex((run) => run.study === study);
  const isNewest = newestFirst[place].created_at === series.latest_at;
  // Further ones may be on another page or branch.
  const accepted = newestFirst.slice(0, place).filter((run) => run.accepted);
  const names = accepted.slice(0, MOST_NAMED).map((run) => run.study);
  const examples = names.length ? `, such as ${names.join(", ")},` : "";
  return [
    `Accept ${study} as the baseline of ${series.name}?`,
    !isNewest && `Any newer run that was accepted${examples} no longer will be.`,
  ];
}

function unpinQuestion(study) {
  return [`Unpin ${study}?`, "Each run will be compared with the last that passed."];
}

/** The dialog lies outside the page's content, which may be redrawn meanwhile. */
function ask(action, [question, consequence], work) {
  const outcome = h("div.outcome");
  const agree = async () => {
    await work();
    dialog.close();
  };
  const dialog = h(
    "dialog.panel",
    { "aria-label": question, onclose: () => dialog.remove() },
    h("h2", {}, question),
    consequence && h("p", {}, consequence),
    outcome,
    h(
      "div.tools",
      {},
      h("button", { onclick: () => dialog.close() }, "Cancel"),
      h("button.primary", { onclick: ({ target }) => attempt(agree, target, outcome) }, action),
    ),
  );
  addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
