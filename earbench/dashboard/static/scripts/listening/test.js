// One listening test: its link, its progress, what has been said, and by whom.

import { addresses } from "../address.js";
import { get, post } from "../api.js";
import { h, replace } from "../dom.js";
import { counted, decimalsFor, fixed, signed, span } from "../format.js";
import { attempt } from "../parts/form.js";
import { badge, footnote } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { numbers, table, times } from "../parts/table.js";
import { VERDICTS } from "../parts/verdict.js";
import { may } from "../role.js";

const STATE_TONES = { finished: "good", "screened out": "bad" };

/** `test` has links if it has just been made. */
export function testPanel(test, signal) {
  const path = ["listening-tests", test.name];
  const links = h("div.stack", {}, test.link && linksOf(test));
  const outcome = h("div.outcome");
  const results = new Slot("div.stack");
  const people = h("details.more");
  const closing = new AbortController();
  const buttons = [
    action("Show the link", async () => replace(links, linksOf(await post([...path, "links"])))),
    action("Close", close),
  ];

  function action(label, work) {
    const button = h("button", { onclick: () => attempt(work, button, outcome) }, label);
    return button;
  }

  async function close() {
    if (!confirm(`Close ${test.name}? Its link will never work again. The votes stay.`)) return;
    await post([...path, "close"]);
    follow("closed");
  }

  function draw(status) {
    if (status.closed_at) closing.abort();
    for (const each of [links, ...buttons]) each.hidden = status.closed_at !== null;
    const count = counted(status.listeners.length, "listener");
    replace(people, h("summary", {}, count), listeners(status));
    return [progress(status), opinions(status), status.listeners.length > 0 && people];
  }

  function follow(stage) {
    results.follow(stage, () => get(path), draw, AbortSignal.any([signal, closing.signal]));
  }

  follow("first");
  const { baseline, method, plan, study } = test;
  const against = baseline && [
    " against ",
    h("a", { href: addresses.compare(study, { baseline }) }, baseline),
  ];
  return panel({
    title: test.name,
    about: [method === "p835" ? "P.835" : method.toUpperCase(), against],
    tools: may("write") && buttons,
    body: h("div.stack", {}, outcome, links, results.element, footnote(plan.summary, plan.notes)),
  });
}

function linksOf(invitation) {
  const [link, tryOut] = [invitation.link, invitation.try_link].map((to) => new URL(to, location));
  const attributes = { readonly: true, value: link, "aria-label": "The listeners' link" };
  return h(
    "div.invitation",
    {},
    h("input", { ...attributes, onfocus: (event) => event.target.select() }),
    h("a.button", { href: tryOut, target: "_blank" }, "Try it without voting"),
  );
}

function progress({ finished, plan, summary, votes, coverage: [fewest, most], overall }) {
  const each = fewest === most ? most : `${fewest} to ${most}`;
  return h(
    `div.notice.${VERDICTS[overall?.verdict]?.tone ?? "neutral"}`,
    {},
    h("progress", { max: plan.listeners, value: finished, "aria-label": "Listeners so far" }),
    h("span", {}, summary),
    votes > 0 && h("span.muted", {}, `${counted(votes, "vote")}, ${each} for each item.`),
  );
}

function opinions({ opinions: rows, baseline, name, overall }) {
  if (!rows.length) return null;
  const decimals = Math.min(decimalsFor(rows.map(({ mean }) => mean)), 2);
  const write = (value) => (baseline ? signed : fixed)(value, decimals);
  const verdict = (row) => badge(VERDICTS[row.verdict].label, VERDICTS[row.verdict].tone);
  return table({
    label: `Results of ${name}`,
    orderKey: `sort ${name}`,
    rows,
    columns: [
      { heading: "Condition", cell: (row) => row.condition ?? "All items" },
      rows.some(({ scale }) => scale !== rows[0].scale) && {
        heading: "Scale",
        cell: (row) => row.scale.toUpperCase(),
      },
      numbers(baseline ? "Change" : "Mean", (row) => write(row.mean), {
        sortBy: (row) => row.mean,
      }),
      numbers("95% interval", (row) => span(row.mean_ci, write)),
      numbers("Listeners", (row) => row.listeners),
      overall?.verdict && { heading: "Verdict", cell: verdict },
    ],
  });
}

function listeners({ listeners: rows, name }) {
  return table({
    label: `Listeners of ${name}`,
    rows,
    columns: [
      { heading: "Listener", cell: (row) => row.name },
      rows.some((row) => row.participant) && { heading: "Id", cell: (row) => row.participant },
      { heading: "State", cell: (row) => badge(row.state, STATE_TONES[row.state]) },
      numbers("Answered", (row) => `${row.answered} of ${row.trials}`),
      numbers("Checks missed", (row) => `${row.checks_missed} of ${row.checks_met}`),
      times("Last seen", (row) => row.seen_at),
    ],
  });
}
