// The address after "#" holds the page and every choice on it, so any view can be linked to.

import { queryString } from "./api.js";

const refreshers = new WeakMap();

export const addresses = {
  home: () => "#/",
  study: (study, query) => addressOf(["studies", study], query),
  item: (study, item, query) =>
    addressOf(["studies", study, "items", item], { back: choicesOn(study), ...query }),
  backToStudy: (study) => {
    const choices = currentAddress().query.get("back");
    return addresses.study(study) + (choices ? `?${choices}` : "");
  },
  compare: (study, query) => addressOf(["studies", study, "compare"], query),
  listen: (study, query) => addressOf(["studies", study, "listen"], query),
  series: (series) => addressOf(["series", series]),
};

export function currentAddress() {
  const { pathname, searchParams } = new URL(`page:${location.hash.slice(1)}`);
  return { path: pathname, query: searchParams };
}

/** The present page with some choices changed. Null removes one. */
export function addressWith(changes) {
  const { path, query } = currentAddress();
  const kept = Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)]));
  return `#${path}${queryString({ ...kept, ...changes })}`;
}

export function choose(changes) {
  location.hash = addressWith(changes);
}

/** As `choose`, for what is typed, which should not fill the browser's history. */
export function chooseInPlace(changes) {
  location.replace(addressWith(changes));
}

/** Calls `refresh` now, and whenever the address changes while the element is on the page. */
export function followAddress(element, refresh) {
  element.dataset.followsAddress = "";
  refreshers.set(element, refresh);
  refresh();
  return element;
}

addEventListener("hashchange", () => {
  for (const each of document.querySelectorAll("[data-follows-address]")) refreshers.get(each)();
});

/** The query of a study's page, if that is the page in view. */
function choicesOn(study) {
  const { path, query } = currentAddress();
  const [, kind, name, further] = path.split("/");
  const isInView = kind === "studies" && !further && decodeURIComponent(name) === study;
  return isInView ? query.toString() : null;
}

function addressOf(segments, query) {
  return `#/${segments.map(encodeURIComponent).join("/")}${queryString(query)}`;
}
