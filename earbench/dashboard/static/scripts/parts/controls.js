// Native form controls with their labels. `options` are values, or [value, label] pairs.

import { chooseInPlace } from "../address.js";
import { h } from "../dom.js";
import { whole } from "../format.js";
import { LABELS } from "../wording.js";

const TYPING_PAUSE_MS = 200;

export function field(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}

/** A control that is named for a field of the API, under that field's label. */
export function namedField(control) {
  return field(LABELS[control.name], control);
}

/** Spaces around a name are a slip, so it takes more than spaces, and `formValues` drops them. */
export function nameInput(name, value) {
  const attributes = { required: true, pattern: ".*\\S.*", maxlength: 500, autocomplete: "off" };
  return h("input", { name, value, ...attributes });
}

export function checkbox(label, onChange, checked = false) {
  const onchange = onChange && ((event) => onChange(event.target.checked));
  const box = h("input", { type: "checkbox", checked, "data-key": label, onchange });
  return h("label.check", {}, box, label);
}

export function select(attributes, options, chosen) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", attributes, options.map(withLabel).map(option));
}

/** A drop-down list with its label beside it. */
export function picker(label, options, chosen, onChange) {
  const attributes = { "data-key": label, onchange: (event) => onChange(event.target.value) };
  return h("label.picker", {}, h("span", {}, label), select(attributes, options, chosen));
}

export function segmented(name, options, chosen, onChange) {
  const segment = ([value, label]) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name,
        value,
        checked: value === chosen,
        "data-key": `${name} ${value}`,
        onchange: () => onChange(value),
      }),
      h("span", {}, label),
    );
  return h("div.segmented", { role: "radiogroup", "aria-label": name }, options.map(segment));
}

/** Keeps what is typed in the address, as `search`, and goes back to the first page. */
export function searchBox(label, pageKeys) {
  const firstPages = Object.fromEntries(pageKeys.map((key) => [key, null]));
  let timer;
  function oninput({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (target.isConnected) chooseInPlace({ search: target.value.trim(), ...firstPages });
    }, TYPING_PAUSE_MS);
  }
  const attributes = { type: "search", placeholder: label, "aria-label": label, maxlength: 200 };
  return h("input.search", { ...attributes, oninput });
}

export function showSearch(box, text) {
  if (box !== document.activeElement) box.value = text ?? "";
}

/** `canShow` says whether the page at an offset can be had. */
export function pager({ offset, size, total, onChange, canShow = () => true }) {
  if (!offset && total <= size) return null;
  const step = (label, to, isPossible) =>
    h("button", { disabled: !isPossible, "data-key": label, onclick: () => onChange(to) }, label);
  const next = offset + size;
  const range = offset < total ? `${whole(offset + 1)}–${whole(Math.min(next, total))}` : "None";
  return h(
    "div.pager",
    {},
    h("span.muted", {}, `${range} of ${whole(total)}`),
    step("Previous", Math.max(offset - size, 0), offset > 0),
    step("Next", next, next < total && canShow(next)),
  );
}

function withLabel(option) {
  return Array.isArray(option) ? option : [option, option];
}
