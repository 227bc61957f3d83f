// A series over its commits.

import { addresses, choose } from "../address.js";
import { canGet, get } from "../api.js";
import { h, replace } from "../dom.js";
import { report } from "../embedded.js";
import { counted } from "../format.js";
import { pager, picker } from "../parts/controls.js";
import { apiDownload, downloadMenu, fileName } from "../parts/downloads.js";
import { pageHeading } from "../parts/heading.js";
import { studyLink } from "../parts/links.js";
import { empty } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { verdictBanner } from "../parts/verdict.js";
import { Watch } from "../parts/watch.js";
import { may } from "../role.js";
import { chartPanels, keyToMarks } from "./charts.js";
import { runTable } from "./runs.js";

// The service's default.
const STUDIES_ON_A_PAGE = 100;

export async function trendPage([name], signal) {
  const path = ["series", name, "trend"];
  const content = new Slot("div.stack");
  content.frame = (state) => [pageHeading({ title: name }), state];
  const sections = h("div.stack");
  const watch = new Watch(signal);
  let pinnings = 0;

  function update(choices) {
    const query = {
      condition: choices.get("condition"),
      branch: choices.get("branch"),
      offset: Number(choices.get("offset")),
    };
    function onPinned() {
      pinnings += 1;
      update(choices);
    }
    function draw(trend) {
      replace(
        sections,
        heading(trend),
        h("div.columns", {}, query.offset === 0 && latest(trend), drift(trend)),
        !report && filters(trend, query),
        h("div.multiples", {}, chartPanels(trend, query)),
        keyToMarks(trend),
        runsPanel(trend, path, query, onPinned),
      );
    }
    content.show([query, pinnings], async () => {
      await watch.start(() => get(path, query), draw);
      return sections;
    });
  }

  return { title: name, element: content.element, update };
}

function heading({ series: { name, studies, pinned, policy }, items }) {
  const exceptions = items.some((run) => run.has_own_policy) ? ", but where a run has its own" : "";
  return pageHeading({
    title: name,
    details: [
      `A series of ${counted(studies, "run")}`,
      pinned ? ["pinned to ", studyLink(pinned)] : "each against the last that passed",
      report?.policy
        ? `the policy in ${report.policy}`
        : `${policy ? "its own" : "default"} policy${exceptions}`,
    ],
  });
}

function latest({ items: [run] }) {
  if (!run || run.starts_series) return null;
  return verdictBanner(run, `The newest run, ${run.study}`, changesLink(run.study));
}

function drift({ drift, items: [newest] }) {
  if (!drift) return null;
  const baseline = drift.baseline.name;
  const isSaidAlready = drift.study.name === newest.study && baseline === newest.baseline;
  if (isSaidAlready) return null;
  const context = `What has added up since ${baseline}`;
  return verdictBanner(drift, context, changesLink(drift.study.name, { baseline }));
}

function changesLink(study, query) {
  if (!canGet(["studies", study, "comparison"], query)) return null;
  return h("a.button", { href: addresses.compare(study, query) }, "See the changes");
}

function filters(trend, { condition, branch }) {
  // What is chosen stays on offer, even if no run has it.
  const offered = (names, chosen) => [...new Set([...names, chosen])].filter(Boolean);
  const [conditions, branches] = [
    offered(trend.conditions, condition),
    offered(trend.branches, branch),
  ];
  const all = ["", "All"];
  return h(
    "div.filters",
    {},
    conditions.length > 0 &&
      picker("Condition", [all, ...conditions], condition ?? "", (condition) =>
        choose({ condition }),
      ),
    branches.length > 0 &&
      picker("Branch", [all, ...branches], branch ?? "", (branch) =>
        choose({ branch, offset: null }),
      ),
  );
}

function runsPanel(trend, path, query, onPinned) {
  const file = fileName(`${trend.series.name}-trend`, query, "json");
  return panel({
    title: "Runs",
    about: [
      "Newest first.",
      may("write") && " Pinning a run accepts its changes and makes it the baseline.",
    ],
    tools: downloadMenu(apiDownload("JSON", file, path, query)),
    body: [
      trend.items.length ? runTable(trend, onPinned) : empty("No run matches."),
      pager({
        offset: query.offset,
        size: STUDIES_ON_A_PAGE,
        total: trend.total,
        onChange: (to) => choose({ offset: to || null }),
        canShow: (offset) => canGet(path, { ...query, offset }),
      }),
    ],
  });
}
