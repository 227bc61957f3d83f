// The list of studies, or what to do while there are none.

import { choose } from "../address.js";
import { get, remove } from "../api.js";
import { h } from "../dom.js";
import { NONE, counted, whole } from "../format.js";
import { pager } from "../parts/controls.js";
import { attempt } from "../parts/form.js";
import { studyLink } from "../parts/links.js";
import { empty } from "../parts/notices.js";
import { progressOf } from "../parts/progress.js";
import { numbers, table, times } from "../parts/table.js";
import { may } from "../role.js";
import { seriesLink } from "./series.js";

const STUDIES_ON_A_PAGE = 20;

export function loadStudies({ search, offset }) {
  return get(["studies"], { search, offset, limit: STUDIES_ON_A_PAGE });
}

export function studyList({ items, total }, { search, offset }, onDeleted) {
  if (!total) return search ? { body: empty("No study matches.") } : firstSteps();

  // A refusal is shown in the row of the study that it is about.
  const rows = items.map((study) => ({ ...study, outcome: h("div.outcome") }));
  const columns = [
    { heading: "Study", cell: (study) => [studyLink(study.name), study.outcome] },
    items.some(({ series }) => series) && {
      heading: "Series",
      kind: "minor name",
      cell: ({ series }) => (series ? seriesLink(series) : NONE),
    },
    numbers("Items", (study) => (study.pending ? progressOf(study) : whole(study.items))),
    times("Created", (study) => study.created_at),
    may("admin") && {
      heading: h("span.unseen", {}, "Delete"),
      kind: "number pinned",
      cell: (study) => deleteButton(study, onDeleted),
    },
  ];
  const onChange = (to) => choose({ studies: to || null });
  return {
    about: "Listening tests and CI runs, newest first.",
    body: [
      table({ label: "Studies", columns, rows }),
      pager({ offset, size: STUDIES_ON_A_PAGE, total, onChange }),
    ],
  };
}

function deleteButton({ name, items, outcome }, onDeleted) {
  async function askAndDelete() {
    const lost = `${counted(items, "item")} and all scores, ratings and votes`;
    if (!confirm(`Delete ${name}, with its ${lost}? This cannot be undone.`)) return;
    await remove(["studies", name]);
    onDeleted();
  }
  const onclick = ({ target }) => attempt(askAndDelete, target, outcome);
  const attributes = { "aria-label": `Delete ${name}`, "data-key": `delete ${name}`, onclick };
  return h("button.small.quiet", attributes, "Delete");
}

function firstSteps() {
  if (!may("write")) return { body: empty("Nothing is stored yet.") };
  const step = (text, command) => h("li", {}, h("p", {}, text), command && h("pre", {}, command));
  return {
    about:
      "Nothing is stored yet. A study is a named set of items: a listening test, or one CI run.",
    body: h(
      "ol.steps",
      {},
      step("Drop a reference and its degraded copy on “Score a pair”, to score and hear them."),
      step(
        "Drop a test set on “Score folders”, or send it from a terminal.",
        `export EARBENCH_URL=${new URL(".", location)}\n` +
          "earbench submit references/ decoded/ --study first",
      ),
      step("Import your listeners' ratings, to see which measure agrees with them."),
      step("Or load the examples, on the service's machine.", "earbench demo --no-serve"),
    ),
  };
}
