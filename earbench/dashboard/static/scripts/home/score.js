// Scores a pair of files or one alone, and opens it as an item.

import { addresses } from "../address.js";
import { post } from "../api.js";
import { h } from "../dom.js";
import { field, nameInput, namedField } from "../parts/controls.js";
import { form, formValues } from "../parts/form.js";
import { panel } from "../parts/panel.js";
import { DropZone, stemOf } from "./drop-zone.js";
import { referenceFirst, scoringOptions } from "./scoring-options.js";

export function scorePanel() {
  const reference = zone("Reference", "reference");
  const degraded = zone("Degraded", "degraded");

  function zone(label, name) {
    const own = new DropZone({
      label,
      name,
      required: name === "degraded",
      most: 2,
      onFiles: (files) => take(files, own),
    });
    return own;
  }

  function take([first, second], target) {
    const byName = (one, other) => referenceFirst(stemOf(one), stemOf(other));
    if (!second) target.file = first;
    else [reference.file, degraded.file] = [first, second].sort(byName);
  }

  function swap() {
    [reference.file, degraded.file] = [degraded.file, reference.file];
  }

  async function score(element) {
    const fields = new FormData();
    const files = { reference: reference.file, degraded: degraded.file };
    for (const [name, value] of Object.entries({ ...formValues(element), ...files })) {
      if (value) fields.set(name, value);
    }
    // Named only after its file, the pair would replace an earlier one of that name.
    fields.set("item", `${degraded.file.name} ${new Date().toISOString()}`);
    const { study, item } = await post(["evaluations"], {}, fields);
    if (element.isConnected) location.hash = addresses.item(study, item);
  }

  return panel({
    title: "Score a pair",
    about:
      "Drop two files, together or one by one. With no reference, drop the degraded file alone.",
    tools: h("button", { onclick: swap }, "Swap"),
    body: form(
      { action: "Score", onSubmit: score },
      h("div.pair", {}, reference.element, degraded.element),
      field("Keep in study", nameInput("study", "scratch")),
      scoringOptions(
        "Transcript, measures, channels and headerless files",
        namedField(h("input", { name: "transcript" })),
      ),
    ),
  });
}
