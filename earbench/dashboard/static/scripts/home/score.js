// Scores a pair of files or one alone, and opens it as an item.

import { addresses } from "../address.js";
import { post } from "../api.js";
import { catalogue } from "../catalogue.js";
import { h } from "../dom.js";
import { field, select } from "../parts/controls.js";
import { form } from "../parts/form.js";
import { panel } from "../parts/panel.js";
import { DropZone, stemOf } from "./drop-zone.js";

// Whole words, since "cleaned" and "refined" name what was processed.
const NAMED_AS_REFERENCE = /(?<![a-z])(ref|reference|clean|orig|original|source)(?![a-z])/i;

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
    if (!second) target.file = first;
    else [reference.file, degraded.file] = [first, second].sort(referenceFirst);
  }

  function swap() {
    [reference.file, degraded.file] = [degraded.file, reference.file];
  }

  async function score(element) {
    const fields = new FormData(element);
    for (const [name, value] of [...fields]) if (value === "") fields.delete(name);
    if (!reference.file) fields.delete("reference");
    // Under the file's name alone, the pair would replace an earlier one of that name.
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
      field("Keep in study", h("input", { name: "study", value: "scratch", required: true })),
      moreOptions(),
    ),
  });
}

/** The one that is named as a reference, else the one whose name the other extends. */
function referenceFirst(...files) {
  const [one, other] = files.map(stemOf);
  const byWord = NAMED_AS_REFERENCE.test(other) - NAMED_AS_REFERENCE.test(one);
  return byWord || one.includes(other) - other.includes(one);
}

function moreOptions() {
  const channels = [
    ["", "Each, and their mean"],
    ["0", "Left"],
    ["1", "Right"],
    ["mix", "Mixed"],
  ];
  return h(
    "details.more",
    {},
    h("summary", {}, "Transcript, channels and headerless files"),
    field("What the reference says", h("input", { name: "transcript" })),
    field("Channel to score", select({ name: "channel" }, channels)),
    h(
      "div.pair",
      {},
      rawFormat("raw", "", "From the header"),
      rawFormat("degraded_raw", ", degraded", "The same"),
    ),
  );
}

function rawFormat(prefix, whose, placeholder) {
  const choice = (name, options) =>
    select({ name: `${prefix}_${name}` }, [["", placeholder], ...options]);
  const rate = { name: `${prefix}_rate`, type: "number", min: 4000, placeholder };
  return h(
    "div.stack",
    {},
    field(`Sample rate in Hz${whose}`, h("input", rate)),
    field(`Encoding${whose}`, choice("encoding", catalogue.raw_encodings)),
    field(`Byte order${whose}`, choice("byte_order", ["little", "big"])),
  );
}
