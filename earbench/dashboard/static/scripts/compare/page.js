// The gate's verdict on a study, and the changes behind it.

import { addresses, choose } from "../address.js";
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { report } from "../embedded.js";
import { counted, whole } from "../format.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { studyHeading } from "../parts/heading.js";
import { itemLink, studyLink } from "../parts/links.js";
import { empty, footnote } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { VERDICTS, verdictBanner } from "../parts/verdict.js";
import { Watch } from "../parts/watch.js";
import { may } from "../role.js";
import { BuildsPanel } from "./builds.js";
import { conditionsPanel, measuresPanel } from "./changes.js";
import { curvePanels } from "./curves.js";
import { canPlayBoth, moreItems, worstByMeasurePanel, worstItemsPanel } from "./worst.js";

const MOST_SUGGESTED = 200;
const MOST_NAMED_AT_ONCE = 10;

export async function comparePage([name], signal) {
  let study = await get(["studies", name]);
  const heading = h("div", {}, studyHeading(study, "Compare"));
  const path = ["studies", name, "comparison"];
  const baselineBox = h("input", {
    name: "baseline",
    list: "baselines",
    autocomplete: "off",
    placeholder: study.series ? `From ${study.series}` : "A study or a series",
  });
  const result = new Slot("div.stack");
  const content = h("div.stack");
  const watch = new Watch(signal);
  const builds = new BuildsPanel(signal);
  let comparison = null;
  let choices;

  function draw() {
    if (!comparison) return;
    const query = { baseline: choices.get("baseline") };
    const downloads = downloadMenu(tableDownloads(path, query, ["markdown", "junit", "json"]));
    replace(content, sections(comparison, choices, downloads, builds));
  }

  function show(latest) {
    [study, comparison] = latest;
    replace(heading, studyHeading(study, "Compare"));
    draw();
  }

  function update(query) {
    const baseline = query.get("baseline");
    if (baseline !== choices?.get("baseline")) {
      comparison = null;
      watch.stop();
      builds.stop();
    }
    choices = query;
    baselineBox.value = baseline ?? "";
    draw();
    result.show({ baseline }, async () => {
      if (!(baseline || study.series || report)) {
        const body = empty("This study is in no series. Name a study or a series to compare with.");
        return panel({ title: "No baseline", body });
      }
      await watch.start(() => Promise.all([get(["studies", name]), get(path, { baseline })]), show);
      return content;
    });
  }

  const form = !report && (await baselineForm(baselineBox, name));
  const element = h("div.stack", {}, heading, form, result.element);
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
    choose({ baseline: box.value.trim(), measure: null, item: null });
  }
  return h(
    "form.filters",
    { onsubmit },
    h("label.picker", {}, h("span", {}, "Baseline"), box),
    h("datalist", { id: "baselines" }, suggestions),
    h("button", { type: "submit" }, "Compare"),
  );
}

function sections(comparison, choices, downloads, builds) {
  const { baseline, paired, changes, worst, notes } = comparison;
  const context = baseline && [
    "Against ",
    studyLink(baseline.name),
    `, on ${counted(paired, "item")}.`,
  ];
  const byMeasure = Map.groupBy(changes, (change) => change.measure);
  const failing = changes.find((change) => change.verdict === "regression");
  const asked = choices.get("measure");
  const measure = byMeasure.has(asked) ? asked : (failing ?? changes[0])?.measure;
  const playable = worst.filter(canPlayBoth);
  const playing = playable.find(({ item }) => item === choices.get("item")) ?? playable[0];
  if (playing) builds.play(comparison, playing);
  else builds.stop();
  return [
    verdictBanner(comparison, context, downloads),
    reasons(comparison),
    playing
      ? h("div.columns", {}, worstItemsPanel(comparison, playing), builds.element)
      : worstItemsPanel(comparison),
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
        worstByMeasurePanel(comparison, byMeasure.get(measure)[0]),
      ),
    ],
    footnote(notes),
  ];
}

/** All that keeps it from passing, but for what the banner has said. */
function reasons(comparison) {
  const { findings, changes, listened, summary, next_step } = comparison;
  const failing = changes
    .filter((each) => each.reason && !summary.includes(each.explanation))
    .map((each) => notice(each.verdict, each.explanation));
  const folded = failing.slice(MOST_NAMED_AT_ONCE);
  const heard = listened.filter(({ verdict }) => verdict !== "regression");
  const button = (label) => {
    const href = addresses.listen(comparison.study.name, { baseline: comparison.baseline.name });
    return may("write") && h("a.button", { href }, label);
  };
  const settle = ["A listening test would settle it: ", h("code", {}, next_step)];
  return [
    findings.map((finding) => findingNotice(finding, comparison)),
    failing.slice(0, MOST_NAMED_AT_ONCE),
    folded.length > 0 &&
      h(
        "details.more-reasons",
        {},
        h("summary", {}, counted(folded.length, "more reason")),
        h("div.stack", {}, folded),
      ),
    heard.map((each) =>
      notice(each.verdict ?? "undecided", each.explanation, !each.condition && button("Open")),
    ),
    next_step &&
      heard.every(({ verdict }) => verdict) &&
      notice("undecided", settle, button("Ask listeners")),
  ];
}

function notice(verdict, message, ...more) {
  return h(`div.notice.${VERDICTS[verdict].tone}`, {}, h("span", {}, message), more);
}

function findingNotice({ code, verdict, message, count, items }, { study, baseline, summary }) {
  // A lone new event is linked among the worst items.
  const addsLinks = items.length > (code === "new_event" ? 1 : 0);
  if (!addsLinks && summary.includes(message)) return null;
  // Missing items are the baseline's.
  const owner = code === "missing" ? baseline : study;
  const [first, rest] = [items.slice(0, MOST_NAMED_AT_ONCE), items.slice(MOST_NAMED_AT_ONCE)];
  const more = count - first.length;
  return notice(
    verdict,
    message,
    first.map((item) => h("span", {}, itemLink(owner.name, item))),
    rest.length > 0 && moreItems(`${whole(more)} more`, owner, rest, more),
  );
}
