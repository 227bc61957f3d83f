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
import { runBadge } from "../parts/verdict.js";

export function hasComparePage(study) {
  return canGet(["studies", study, "comparison"]);
}

export function runTable({ series, measures, shown, items: rows }, onPinned) {
  const outcome = h("div.outcome");

  function pinButton({ study }) {
    const isPinned = study === series.pinned;
    const label = isPinned ? "Unpin" : "Pin";
    async function toggle() {
      if (!isPinned && !confirm(pinQuestion(study, series, rows))) return;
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
    ...shown
      .filter((name) => measures[name].role !== "informs")
      .map((name) => {
        const decimals = decimalsFor(rows.map((run) => run.means[name]));
        return numbers(measureLabel(name, measures[name].higher_is_better), (run) =>
          fixed(run.means[name], decimals),
        );
      }),
    times("Created", (run) => run.created_at),
    !report && numbers("Baseline", pinButton),
  ];
  const isCurrent = (run) => run.study === series.pinned;
  return [outcome, table({ label: "Runs of this series", columns, rows, isCurrent })];
}

function pinQuestion(study, series, newestFirst) {
  const question = `Accept ${study} as the baseline of ${series.name}?`;
  const isNewest = study === newestFirst[0].study && newestFirst[0].created_at === series.latest_at;
  return isNewest ? question : `${question} Any newer run that was accepted no longer will be.`;
}

function verdict(run) {
  const mark = runBadge(run);
  const link = hasComparePage(run.study) && h("a", { href: addresses.compare(run.study) }, mark);
  return [
    link || mark,
    run.accepted && [" ", badge("Accepted", "accent")],
    run.has_own_policy && [" ", badge("Own policy", "neutral", "It was judged under --policy.")],
  ];
}
