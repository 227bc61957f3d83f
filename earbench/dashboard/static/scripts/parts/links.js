// Names as links, or as plain text where a report lacks their page.

import { addressWith, addresses, followAddress } from "../address.js";
import { canGet } from "../api.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { badge } from "./notices.js";

export function hasItemPage(study, item) {
  return canGet(["studies", study, "items", item]);
}

export function itemLink(study, item, label = item) {
  if (!hasItemPage(study, item)) return label;
  const link = liveLink(() => addresses.item(study, item), { "data-key": `item ${item}` }, label);
  return report?.audio.includes(item) ? [link, " ", badge("Audio", "accent")] : link;
}

export function studyLink(study) {
  const attributes = { href: addresses.study(study), "data-key": `study ${study}` };
  return canGet(["studies", study]) ? h("a", attributes, study) : study;
}

/** A link to the present page, with some choices changed. */
export function choiceLink(changes, attributes, ...children) {
  return liveLink(() => addressWith(changes), attributes, children);
}

function liveLink(addressOf, attributes, children) {
  const link = h("a", attributes, children);
  return followAddress(link, () => link.setAttribute("href", addressOf()));
}
