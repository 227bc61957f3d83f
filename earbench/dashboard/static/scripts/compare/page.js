// The gate's verdict on a study, and the changes behind it.

import { choose } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { counted } from "../format.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { studyHeading } from "../parts/heading.js";
import { itemLink, studyLink } from "../parts/links.js";
import { empty, footnote } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { VERDICTS, verdictBanner } from "../parts/verdict.js";
import { conditionsPanel, measuresPanel, worstItemsPanel } from "./changes.js";
import { curvePanels } from "./curves.js";

const MOST_SUGGESTED = 200;

export async function comparePage([name]) {
  const study = await get(["studies", name]);
  const path = ["studies", name, "comparison"];
  const baselineBox = h("input", {
    name: "baseline",
    list: "baselines",
    autocomplete: "off",
    placeholder: study.series ? `From ${study.series}` : "A study or a series",
  });
  const result = new Slot("div.stack");
  let last = null;

  function update(query) {
    const baseline = query.get("baseline");
    baselineBox.value = baseline ?? "";
    result.show({ baseline, measure: query.get("measure") }, async ({ measure }) => {
      if (!(baseline || study.series || report)) {
        const body = empty("This study is in no series. Name a study or a series to compare with.");
        return panel({ title: "No baseline", body });
      }
      const comparison =
        last?.baseline === baseline ? last.comparison : await get(path, { baseline });
      last = { baseline, comparison };
      const formats = ["markdown", "junit", "json"];
      return sections(
        comparison,
        measure,
        downloadMenu(tableDownloads(path, { baseline }, formats)),
      );
    });
  }

  const form = !report && (await baselineForm(baselineBox, name));
  const element = h("div.stack", {}, studyHeading(study, "Compare"), form, result.element);
  return { title: `${name} compared`, element, update };
}

async function baselineForm(box, ownName) {
  const lists = ["series", "studies"].map((kind) => get([kind], { limit: MOST_SUGGESTED }));
  const names = (await Promise.all(lists)).flatMap((page) => page.items.map(({ name }) => name));
  const suggestions = names
    .filter((name) => name !== ownName)
    .map((value) => h("option", { value }));
  function onsubmit(event) {
    event.preventDefault();
    choose({ baseline: box.value, measure: null });
  }
  return h(
    "form.filters",
    { onsubmit },
    h("label.picker", {}, h("span", {}, "Baseline"), box),
    h("datalist", { id: "baselines" }, suggestions),
    h("button", { type: "submit" }, "Compare"),
  );
}

function sections(comparison, asked, downloads) {
  const { baseline, paired, changes, notes } = comparison;
  const context = baseline && [
    "Against ",
    studyLink(baseline.name),
    `, on ${counted(paired, "item")}.`,
  ];
  const byMeasure = Map.groupBy(changes, (change) => change.measure);
  const failing = changes.find((change) => change.verdict === "regression");
  const measure = byMeasure.has(asked) ? asked : (failing ?? changes[0])?.measure;
  return [
    verdictBanner(comparison, context, downloads),
    comparison.findings.map((finding) => findingNotice(finding, comparison)),
    changes.length > 0 && [
      measuresPanel(comparison, byMeasure, measure),
      h(
        "div.columns",
        {},
        h(
          "div.stack",
          {},
          conditionsPanel(comparison, byMeasure.get(measure)),
          curvePanels(comparison, measure),
        ),
        worstItemsPanel(comparison, byMeasure.get(measure)),
      ),
    ],
    footnote(notes),
  ];
}

function findingNotice({ code, verdict, message, items }, { study, summary }) {
  if (!items.length && summary.includes(message)) return null;
  // Missing items are the baseline's, and have no page in this study.
  const links = items.map((item) => (code === "missing" ? item : itemLink(study.name, item)));
  return h(
    `div.notice.${VERDICTS[verdict].tone}`,
    {},
    h("span", {}, message),
    links.map((link) => h("span", {}, link)),
  );
}
