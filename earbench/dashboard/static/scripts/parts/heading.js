// The top of a page: where it is, what it shows, and its sibling pages.

import { addresses } from "../address.js";
import { canGet } from "../api.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { counted, moment, shortCommit } from "../format.js";

/** `trail` and `tabs` are [label, address] pairs. */
export function pageHeading({ trail = [], title, details = [], tabs = [], current }) {
  const steps = report ? trail : [["Studies", addresses.home()], ...trail];
  const link = ([label, href]) => h("a", { href }, label);
  const tab = ([label, href]) =>
    h("a", { href, "aria-current": label === current && "page" }, label);
  return h(
    "header.page-heading",
    {},
    h(
      "div",
      {},
      steps.length > 0 && h("nav.trail", { "aria-label": "Breadcrumb" }, steps.map(link)),
      h("h1", {}, title),
      h(
        "p.details",
        {},
        details.filter(Boolean).map((detail) => h("span", {}, detail)),
      ),
    ),
    tabs.length > 1 && h("nav.tabs", { "aria-label": "Pages of this study" }, tabs.map(tab)),
  );
}

export function studyHeading(study, current, moreDetails = []) {
  const { name, series, commit, branch } = study;
  const canCompare = canGet(["studies", name, "comparison"]);
  const hasTrend = Boolean(series) && (!report || report.has_trend);
  return pageHeading({
    trail: hasTrend ? [[series, addresses.series(series)]] : [],
    title: name,
    details: [
      counted(study.items, "item"),
      ...moreDetails,
      commit && h("code", { title: commit }, shortCommit(commit)),
      branch,
      moment(study.created_at),
    ],
    tabs: [
      ["Study", addresses.study(name)],
      canCompare && ["Compare", addresses.compare(name)],
      !report && ["Listen", addresses.listen(name)],
      hasTrend && ["Trend", addresses.series(series)],
    ].filter(Boolean),
    current,
  });
}
