// The form that makes a listening test. It shows the plan before anything is stored.

import { postJson, put } from "../api.js";
import { h } from "../dom.js";
import { field, select } from "../parts/controls.js";
import { form } from "../parts/form.js";
import { Slot, panel } from "../parts/panel.js";

const METHODS = [
  ["acr", "ACR: rate each sample"],
  ["dcr", "DCR: rate the loss from the reference"],
  ["ccr", "CCR: say which of two is better"],
  ["p835", "P.835: speech, background and overall"],
  ["mushra", "MUSHRA: rate all versions side by side"],
];
const PICKS = [
  ["random", "All"],
  ["disagreement", "Those that the measures dispute"],
];
const NUMBERS = ["minutes", "difference", "listeners"];

export function newTestPanel(study, baseline, onCreated) {
  const plan = new Slot();
  const suggested = baseline && `${study}-vs-${baseline}`;
  const name = h("input", { name: "name", value: suggested, required: true, autocomplete: "off" });
  const number = (key, step) => h("input", { name: key, type: "number", min: 0, step });
  const element = form(
    { action: "Make the test", onSubmit },
    field("Name", name),
    field("Method", select({ name: "method" }, METHODS, baseline ? "ccr" : "acr")),
    field("Against an older build", h("input", { name: "baseline", value: baseline })),
    h(
      "details.more",
      {},
      h("summary", {}, "Length, size and sentences"),
      field("Most minutes for a listener", number("minutes", "any")),
      field("Smallest difference that matters", number("difference", "any")),
      field("Listeners", number("listeners", 1)),
      field("Sentences", select({ name: "pick" }, PICKS)),
    ),
    plan.element,
  );

  function settings() {
    const given = [...new FormData(element)].filter(([key, value]) => key !== "name" && value);
    const typed = given.map(([key, value]) => [key, NUMBERS.includes(key) ? Number(value) : value]);
    return { study, ...Object.fromEntries(typed) };
  }

  function showPlan() {
    plan.show(settings(), async (asked) => {
      const { summary, notes } = await postJson(["listening-tests", "new", "plan"], asked);
      return h("p.muted", {}, [summary, ...notes].join(" "));
    });
  }

  async function onSubmit() {
    onCreated(await put(["listening-tests", name.value], settings()));
    name.value = "";
  }

  element.addEventListener("change", showPlan);
  showPlan();
  return panel({ title: "New test", body: element });
}
