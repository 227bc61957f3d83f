// The address after "#" holds the page and every choice on it, so any view can be linked to.

import { queryString } from "./api.js";

export const addresses = {
  home: () => "#/",
  study: (study, query) => addressOf(["studies", study], query),
  item: (study, item) => addressOf(["studies", study, "items", item]),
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

function addressOf(segments, query) {
  return `#/${segments.map(encodeURIComponent).join("/")}${queryString(query)}`;
}
