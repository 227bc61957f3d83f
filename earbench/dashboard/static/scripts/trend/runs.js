import { addresses } from "../address.js";
import { canGet } from "../api.js";
import { measureLabel } from "../catalogue.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { NONE, decimalsFor, fixed, shortCommit } from "../format.js";
import { studyLink } from "../parts/links.js";
import { badge } from "../parts/notices.js";
import { numbers, table, times } from "../parts/table.js";
import { runBadge } from "../parts/verdict.js";
import { may } from "../role.js";
import { pinButton } from "./pin.js";

export function hasComparePage(study) {
  return canGet(["studies", study, "comparison"]);
}

export function runTable(trend, onPinned) {
  const { series, measures, shown, items: rows } = trend;
  const columns = [
    { heading: "Study", cell: (run) => studyLink(run.study) },
    { heading: "Verdict", kind: "wrapping", cell: verdict },
    rows.some((run) => run.commit) && {
      heading: "Commit",
      kind: "minor",
      cell: ({ commit }) => (commit ? h("code", {}, shortCommit(commit)) : NONE),
    },
    rows.some((run) => run.branch) && {
      heading: "Branch",
      kind: "name minor",
      cell: (run) => h("span", {}, run.branch ?? NONE),
    },
    ...shown
      .filter((name) => measures[name].role !== "informs")
      .map((name) => {
        const decimals = decimalsFor(rows.map((run) => run.means[name]));
        const { higher_is_better, role } = measures[name];
        // Each fact also has a chart, so it gives way on a small screen.
        const kind = role === "fact" ? "number optional" : "number";
        const mean = (run) => fixed(run.means[name], decimals);
        return numbers(measureLabel(name, higher_is_better), mean, { kind });
      }),
    times("Created", (run) => run.created_at),
    may("write") &&
      numbers("Baseline", (run) => pinButton(run.study, trend, onPinned), {
        kind: "number pinned",
      }),
  ];
  const isCurrent = (run) => run.study === series.pinned;
  return table({ label: "Runs of this series", columns, rows, isCurrent });
}

function verdict(run) {
  const mark = runBadge(run);
  const link = hasComparePage(run.study) && h("a", { href: addresses.compare(run.study) }, mark);
  return [
    link || mark,
    run.accepted && [" ", badge("Accepted", "accent")],
    run.has_own_policy &&
      !report?.policy && [" ", badge("Own policy", "neutral", "It was judged under --policy.")],
  ];
}
