// The form that makes a listening test. It shows the plan before anything is stored.

import { postJson, put } from "../api.js";
import { h } from "../dom.js";
import { nameInput, namedField, select } from "../parts/controls.js";
import { form, formValues } from "../parts/form.js";
import { Slot, panel } from "../parts/panel.js";
import { inPageWords } from "../wording.js";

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
  const name = nameInput("name", suggested);
  const number = (key, step) => h("input", { name: key, type: "number", min: 0, step });
  const element = form(
    { action: "Make the test", onSubmit },
    namedField(name),
    namedField(select({ name: "method" }, METHODS, baseline ? "ccr" : "acr")),
    namedField(h("input", { name: "baseline", value: baseline })),
    h(
      "details.more",
      {},
      h("summary", {}, "Length, size and sentences"),
      namedField(number("minutes", "any")),
      namedField(number("difference", "any")),
      namedField(number("listeners", 1)),
      namedField(select({ name: "pick" }, PICKS)),
    ),
    plan.element,
  );

  function settings() {
    const given = Object.entries(formValues(element)).filter(([key]) => key !== "name");
    const typed = given.map(([key, value]) => [key, NUMBERS.includes(key) ? Number(value) : value]);
    return { study, ...Object.fromEntries(typed) };
  }

  function showPlan() {
    plan.show(settings(), async (asked) => {
      const { summary, notes } = await postJson(["listening-tests", "new", "plan"], asked);
      return h("p.muted", {}, inPageWords([summary, ...notes].join(" ")));
    });
  }

  async function onSubmit() {
    onCreated(await put(["listening-tests", name.value.trim()], settings()));
    name.value = "";
  }

  element.addEventListener("change", showPlan);
  showPlan();
  return panel({ title: "New test", body: element });
}
