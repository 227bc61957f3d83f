// Shows the page that the address names.
//
// A page is an async function of the names in its path and a signal that aborts when it is left.
// It gives { title, element, update }, and `update` gets the query each time that changes.

import { addresses, currentAddress } from "./address.js";
import { SIGN_IN_NEEDED } from "./api.js";
import { loadCatalogue } from "./catalogue.js";
import { comparePage } from "./compare/page.js";
import { h, replace } from "./dom.js";
import { report } from "./embedded.js";
import { homePage } from "./home/page.js";
import { itemPage } from "./item/page.js";
import { listeningPage } from "./listening/page.js";
import { failure, loading } from "./parts/notices.js";
import { topBar } from "./parts/top-bar.js";
import { staleNotice } from "./parts/watch.js";
import { loadRole } from "./role.js";
import { signInPage } from "./sign-in.js";
import { studyPage } from "./study/page.js";
import { trendPage } from "./trend/page.js";

const ROUTES = [
  [/^\/?$/, homePage],
  [/^\/studies\/([^/]+)$/, studyPage],
  [/^\/studies\/([^/]+)\/items\/([^/]+)$/, itemPage],
  [/^\/studies\/([^/]+)\/compare$/, comparePage],
  [/^\/studies\/([^/]+)\/listen$/, listeningPage],
  [/^\/series\/([^/]+)$/, trendPage],
];

const bar = h("header.top-bar");
const main = h("main", { tabindex: -1 });
const scrolledTo = new Map();
let visit = null;

function follow() {
  const { path, query } = currentAddress();
  if (report && path.length <= 1) location.replace(addresses.study(report.study));
  else if (path === visit?.path) visit.page?.update?.(query);
  else open(pageAtAddress);
}

async function pageAtAddress(signal) {
  const { path } = currentAddress();
  const [pattern, page] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [];
  if (!page) throw new Error("There is no page at this address.");
  await Promise.all([loadCatalogue(), loadRole()]);
  return page(pattern.exec(path).slice(1).map(decodeURIComponent), signal);
}

function reopen() {
  open(pageAtAddress);
}

async function open(build) {
  visit?.leaving.abort();
  const own = { path: currentAddress().path, leaving: new AbortController(), page: null };
  visit = own;
  replace(bar, topBar());
  replace(main, loading());
  main.ariaBusy = "true";

  const page = await build(own.leaving.signal).catch(failurePage);
  if (visit !== own) return;
  own.page = page;
  document.title = `${page.title} · earbench`;
  replace(main, page.element);
  page.update?.(currentAddress().query);
  main.ariaBusy = null;
  scrollOnceThere(scrolledTo.get(location.hash) ?? 0, own.leaving.signal);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

/** Coming back to a page finds the same place, though its panels load one by one. */
function scrollOnceThere(top, signal) {
  if (signal.aborted) return;
  scrollTo(0, top);
  if (Math.ceil(scrollY) < top && main.querySelector("[aria-busy]")) {
    requestAnimationFrame(() => scrollOnceThere(top, signal));
  }
}

function failurePage(error) {
  const title = "This page cannot be shown";
  return { title, element: h("div.narrow", {}, h("h1", {}, title), failure(error, reopen)) };
}

document.body.append(bar, main, staleNotice);
history.scrollRestoration = "manual";
addEventListener("hashchange", ({ oldURL }) => {
  scrolledTo.set(new URL(oldURL).hash, Math.floor(scrollY));
  follow();
});
addEventListener(SIGN_IN_NEEDED, () => open(async () => signInPage(reopen)));
// A file that misses a drop zone would otherwise open in place of the dashboard.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
follow();
