// Imports a table. The preview is the same request as a dry run, which stores nothing.

import { addresses } from "../address.js";
import { post } from "../api.js";
import { SCALES } from "../catalogue.js";
import { h } from "../dom.js";
import { counted, whole } from "../format.js";
import { field, nameInput, namedField, select } from "../parts/controls.js";
import { form, formValues } from "../parts/form.js";
import { footnote } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { facts, table } from "../parts/table.js";
import { DropZone, stemOf } from "./drop-zone.js";

const STORED_VOTES = [
  ["check", "Skip any imported before"],
  ["add", "Add to them"],
  ["replace", "Replace them"],
];
const LISTS = ["column", "higher_is_better", "lower_is_better"];

export function importPanel() {
  const zone = new DropZone({
    label: "CSV, xlsx or JSON Lines table",
    name: "table",
    onFiles: take,
  });
  const study = nameInput("study");
  const preview = new Slot();
  const scales = Object.entries(SCALES).map(([name, scale]) => [name, scale.label]);
  const element = form(
    { action: "Import", onSubmit: store },
    zone.element,
    h(
      "div.pair",
      {},
      field("Into study", study),
      namedField(select({ name: "scale" }, [["", "Infer it"], ...scales])),
    ),
    moreOptions(),
    preview.element,
  );
  let changes = 0;
  let suggestedName = "";

  function take([file]) {
    zone.file = file;
    if (file && (!study.value || study.value === suggestedName)) {
      study.value = suggestedName = stemOf(file);
    }
    showPreview();
  }

  function showPreview() {
    const isReady = zone.file && study.value.trim();
    preview.show(++changes, async () => (isReady ? describe(await send({ dry_run: true })) : null));
  }

  function send(how) {
    const { study, ...options } = formValues(element);
    for (const name of LISTS) options[name] = options[name]?.split(",").map((each) => each.trim());
    const body = new FormData();
    body.set("table", zone.file);
    return post(["studies", study, "imports"], { ...options, ...how }, body);
  }

  async function store() {
    // The preview cannot decide this: it may be old, or Enter may come before it.
    const imported = await send({ dry_run_if_replacing: true });
    if (imported.dry_run) {
      if (!mayReplace(imported)) return;
      await send({});
    }
    if (element.isConnected) location.hash = addresses.study(imported.study);
  }

  element.addEventListener("change", ({ target }) => target.type !== "file" && showPreview());
  return panel({
    title: "Import a table",
    about: "Ratings, single votes, or scores made elsewhere.",
    body: element,
  });
}

function mayReplace(imported) {
  const lost = ["vote", "rating", "score"]
    .filter((kind) => imported[`${kind}s_replaced`])
    .map((kind) => counted(imported[`${kind}s_replaced`], kind));
  return confirm(`Replace ${lost.join(" and ")} in ${imported.study}?`);
}

function moreOptions() {
  const text = (name, placeholder) => namedField(h("input", { name, placeholder }));
  return h(
    "details.more",
    {},
    h("summary", {}, "Columns, sheet and stored votes"),
    text("column", "userid=listener, comment=ignore"),
    h("div.pair", {}, text("wide", "L*"), text("sheet")),
    h("div.pair", {}, text("higher_is_better", "my_mos"), text("lower_is_better", "my_distance")),
    namedField(select({ name: "existing" }, STORED_VOTES)),
  );
}

function describe(imported) {
  const scales = imported.scales.map((name) => SCALES[name].label).join(", ");
  const columns = [
    { heading: "Column", cell: ([header]) => header },
    { heading: "Taken as", cell: ([, role]) => h("code", {}, role) },
  ];
  return h(
    "div.preview",
    {},
    h("h3", {}, `Preview of ${counted(imported.rows, "row")}`),
    facts([
      ["Items", `${whole(imported.items)} (${whole(imported.new_items)} new)`],
      imported.ratings && ["Ratings", whole(imported.ratings)],
      imported.votes && ["Votes", whole(imported.votes)],
      imported.votes_replaced && ["Votes replaced", whole(imported.votes_replaced)],
      imported.ratings_replaced && ["Ratings replaced", whole(imported.ratings_replaced)],
      imported.scores_replaced && ["Scores replaced", whole(imported.scores_replaced)],
      imported.unrated_items && ["With no rating", whole(imported.unrated_items)],
      scales && ["Scale", imported.scale_was_inferred ? `${scales} (inferred)` : scales],
      ...Object.entries(imported.scores).map(([name, count]) => [name, counted(count, "score")]),
    ]),
    table({ label: "Columns of the table", columns, rows: Object.entries(imported.columns) }),
    footnote(imported.notes, "Nothing is stored until you import."),
  );
}
