// Scores two files, and opens them as an item.

import { addresses } from "../address.js";
import { post } from "../api.js";
import { h } from "../dom.js";
import { field, select } from "../parts/controls.js";
import { form } from "../parts/form.js";
import { panel } from "../parts/panel.js";
import { DropZone } from "./drop-zone.js";

const NAMED_AS_REFERENCE = /ref|clean|orig|source/i;
const RAW_ENCODINGS = ["pcm16", "pcm24", "pcm32", "float32", "float64", "pcm8", "alaw", "ulaw"];

export function scorePanel() {
  const reference = zone("Reference", "reference");
  const degraded = zone("Degraded", "degraded");

  function zone(label, name) {
    const own = new DropZone({ label, name, onFiles: (files) => take(files, own) });
    return own;
  }

  function take([first, second], target) {
    if (!second) target.file = first;
    else if (NAMED_AS_REFERENCE.test(first.name) || !NAMED_AS_REFERENCE.test(second.name)) {
      [reference.file, degraded.file] = [first, second];
    } else [reference.file, degraded.file] = [second, first];
  }

  function swap() {
    [reference.file, degraded.file] = [degraded.file, reference.file];
  }

  async function score(element) {
    const fields = new FormData(element);
    for (const [name, value] of [...fields]) if (value === "") fields.delete(name);
    // Under the file's name alone, the pair would replace an earlier one of that name.
    fields.set("item", `${degraded.file.name} ${new Date().toISOString()}`);
    const { study, item } = await post(["evaluations"], {}, fields);
    if (element.isConnected) location.hash = addresses.item(study, item);
  }

  return panel({
    title: "Score a pair",
    about: "Drop two files, together or one by one.",
    tools: h("button", { onclick: swap }, "Swap"),
    body: form(
      { action: "Score", onSubmit: score },
      h("div.pair", {}, reference.element, degraded.element),
      field("Keep in study", h("input", { name: "study", value: "scratch", required: true })),
      moreOptions(),
    ),
  });
}

function moreOptions() {
  const unset = ["", "From the header"];
  const rate = { name: "raw_rate", type: "number", min: 4000, placeholder: unset[1] };
  return h(
    "details.more",
    {},
    h("summary", {}, "Transcript and headerless files"),
    field("What the reference says", h("input", { name: "transcript" })),
    field("Sample rate in Hz", h("input", rate)),
    h(
      "div.pair",
      {},
      field("Encoding", select({ name: "raw_encoding" }, [unset, ...RAW_ENCODINGS])),
      field("Byte order", select({ name: "raw_byte_order" }, [unset, "little", "big"])),
    ),
  );
}
