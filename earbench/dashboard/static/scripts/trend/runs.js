import { addresses } from "../address.js";
import { canGet, put } from "../api.js";
import { measureLabel } from "../catalogue.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { NONE, decimalsFor, fixed, shortCommit } from "../format.js";
import { attempt } from "../parts/form.js";
import { studyLink } from "../parts/links.js";
import { badge } from "../parts/notices.js";
import { numbers, table, times } from "../parts/table.js";
import { verdictBadge } from "../parts/verdict.js";

export function measuresIn(runs) {
  return [...new Set(runs.flatMap((run) => Object.keys(run.means)))];
}

export function hasComparePage(study) {
  return canGet(["studies", study, "comparison"]);
}

export function runTable({ series, items: rows }, onPinned) {
  const outcome = h("div.outcome");

  function pinButton({ study }) {
    const isPinned = study === series.pinned;
    const label = isPinned ? "Unpin" : "Pin";
    async function toggle() {
      if (!isPinned && !confirm(`Accept ${study} as the baseline of ${series.name}?`)) return;
      const request = isPinned ? { study: null, unpin: study } : { study };
      await put(["series", series.name, "baseline"], request);
      onPinned();
    }
    const onclick = ({ target }) => attempt(toggle, target, outcome);
    const attributes = { "aria-label": `${label} ${study}`, "data-key": `pin ${study}`, onclick };
    return h("button.small", attributes, label);
  }

  const columns = [
    { heading: "Study", cell: (run) => studyLink(run.study) },
    { heading: "Verdict", cell: verdict },
    {
      heading: "Commit",
      cell: ({ commit }) => (commit ? h("code", {}, shortCommit(commit)) : NONE),
    },
    { heading: "Branch", cell: (run) => run.branch ?? NONE },
    ...measuresIn(rows).map((name) => {
      const decimals = decimalsFor(rows.map((run) => run.means[name]));
      return numbers(measureLabel(name), (run) => fixed(run.means[name], decimals));
    }),
    times("Created", (run) => run.created_at),
    !report && numbers("Baseline", pinButton),
  ];
  const isCurrent = (run) => run.study === series.pinned;
  return [outcome, table({ label: "Runs of this series", columns, rows, isCurrent })];
}

function verdict(run) {
  const mark = run.baseline ? verdictBadge(run.verdict, run.summary) : badge("No baseline");
  const link = hasComparePage(run.study) && h("a", { href: addresses.compare(run.study) }, mark);
  return [link || mark, run.accepted && [" ", badge("Accepted", "accent")]];
}
