// The phones recognised in each file, with the degraded file's errors marked.

import { catalogue } from "../catalogue.js";
import { h } from "../dom.js";
import { clock, percent } from "../format.js";
import { empty } from "../parts/notices.js";
import { Slot } from "../parts/panel.js";
import { lane } from "./lanes.js";

const ERRORS = { substitution: "substituted", deletion: "deleted", insertion: "inserted" };

export function phoneLane(window, fetchPhones) {
  const phones = (key, content) => lane({ title: "Phones", kind: "phones", key }, content);
  if (window.end_s > window.start_s + catalogue.longest_excerpt_s) {
    return phones(null, empty(`Zoom in to ${catalogue.longest_excerpt_s} s or less to see them.`));
  }
  const slot = new Slot();
  slot.show(null, async () => {
    const { steps, reason } = await fetchPhones();
    if (reason) return phones(null, empty(reason));
    const rows = [row("Ref", "said", steps, window), row("Deg", "heard", steps, window)];
    return phones(counts(steps), rows);
  });
  return slot.element;
}

function counts(steps) {
  return Object.entries(ERRORS).map(([kind, word]) => {
    const count = steps.filter((step) => step.kind === kind).length;
    return h("span", {}, h(`i.swatch.${kind}`), `${count} ${word}`);
  });
}

function row(label, side, steps, { start_s, end_s }) {
  const share = (seconds) => percent(seconds / (end_s - start_s));
  const mark = (step) => {
    const phone = step[side];
    const style = {
      left: share(phone.start_s - start_s),
      width: share(phone.end_s - phone.start_s),
    };
    return h(`li.phone.${step.kind}`, { style, title: describe(step) }, h("span", {}, phone.name));
  };
  const name = `Phones in the ${side === "said" ? "reference" : "degraded file"}`;
  return h(
    "div.phone-row",
    {},
    h("span.axis", { "aria-hidden": "true" }, label),
    h("ol", { "aria-label": name }, steps.filter((step) => step[side]).map(mark)),
  );
}

function describe({ kind, said, heard }) {
  const { name, start_s } = said ?? heard;
  const what = kind === "substitution" ? `heard as ${heard.name}` : (ERRORS[kind] ?? "recognised");
  return `${name} ${what} at ${clock(start_s)}`;
}
