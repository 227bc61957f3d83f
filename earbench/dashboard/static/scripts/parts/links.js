// Names that are links wherever their page can be had, which in a report is not everywhere.

import { addresses } from "../address.js";
import { canGet } from "../api.js";
import { h } from "../dom.js";

export function hasItemPage(study, item) {
  return canGet(["studies", study, "items", item]);
}

export function itemLink(study, item, label = item) {
  return hasItemPage(study, item) ? h("a", { href: addresses.item(study, item) }, label) : label;
}

export function studyLink(study) {
  const attributes = { href: addresses.study(study), "data-key": `study ${study}` };
  return canGet(["studies", study]) ? h("a", attributes, study) : study;
}
