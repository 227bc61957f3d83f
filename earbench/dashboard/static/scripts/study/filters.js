// The choices on a study's page, which live in its address.

import { choose } from "../address.js";
import { SCALES } from "../catalogue.js";
import { h, replace } from "../dom.js";
import { report } from "../embedded.js";
import { whole } from "../format.js";
import { checkbox, picker, segmented, select } from "../parts/controls.js";
import { LABELS } from "../wording.js";

const LEVELS = [
  ["item", "Items"],
  ["condition", "Conditions"],
];
const MAPPINGS = [
  ["linear", "Linear"],
  ["cubic", "Cubic"],
  ["none", "None"],
];

export function choicesIn(query) {
  return {
    selection: {
      scale: query.get("scale"),
      panel: query.get("panel"),
      where: query.getAll("where"),
    },
    level: query.get("level") ?? "item",
    mapping: query.get("mapping") ?? "linear",
    keep_controls: query.get("keep_controls"),
    measure: query.get("measure"),
    against: query.get("against"),
    colour: query.get("colour"),
    by: query.get("by") ?? "condition",
    search: query.get("search"),
    sort: query.get("sort"),
    groups_sort: query.get("groups_sort"),
    groups: Number(query.get("groups")),
    items: Number(query.get("items")),
  };
}

export function filterTo(where, more = {}) {
  choose({ where, groups: null, items: null, ...more });
}

export function filterBar(facets, { selection, level, mapping, keep_controls }, canCorrelate) {
  const levels = canCorrelate && segmented("Level", LEVELS, level, (level) => choose({ level }));
  if (report) return [levels, report.filters.map((text) => h("span.chip", {}, text))];

  const scales = facets.scales.map((scale) => [scale, SCALES[scale].label]);
  const keepControls = (isKept) => choose({ keep_controls: isKept || null });
  const panels = [["", "All, pooled"], ...facets.panels];
  return [
    levels,
    canCorrelate && picker("Mapping", MAPPINGS, mapping, (mapping) => choose({ mapping })),
    scales.length > 1 &&
      picker("Scale", scales, selection.scale ?? facets.scale, (scale) => choose({ scale })),
    facets.panels.length > 0 &&
      picker("Panel", panels, selection.panel ?? "", (panel) => choose({ panel })),
    (canCorrelate || facets.measures.length > 1) &&
      facets.controls.length > 0 &&
      checkbox(LABELS.keep_controls, keepControls, keep_controls === "true"),
    tagFilter(facets, selection.where),
    selection.where.map((clause) => chip(clause, selection.where)),
  ];
}

function tagFilter(facets, where) {
  const tags = Object.entries({ ...facets.tags, condition: facets.conditions });
  const groups = tags.filter(([, { distinct }]) => distinct > 1).map(optionsOf);
  if (!groups.length) return null;

  const add = (clause) => filterTo([...new Set([...where, clause])]);
  const typing = h("div.outcome");

  function onchange({ target }) {
    const { typed } = target.selectedOptions[0].dataset;
    replace(typing, typed && valueBox(typed, add));
    if (typed) typing.querySelector("input").focus();
    else if (target.value) add(target.value);
  }

  const list = select({ "data-key": "Filter", onchange }, [["", "Add a tag or condition"]], "");
  list.append(...groups);
  return [h("label.picker", {}, h("span", {}, "Filter"), list), typing];
}

/** The service lists only the first values of a tag that has very many. */
function optionsOf([tag, { values, distinct }]) {
  const option = (value) => h("option", { value: `${tag}=${value}` }, value);
  if (distinct === values.length) return h("optgroup", { label: tag }, values.map(option));
  const label = `${tag}: the first ${whole(values.length)} of ${whole(distinct)}`;
  const other = h("option", { "data-typed": tag }, `Type any ${tag}…`);
  return h("optgroup", { label }, other, values.map(option));
}

function valueBox(tag, add) {
  const box = h("input", { required: true, "aria-label": tag, "data-key": "Filter" });
  function onsubmit(event) {
    event.preventDefault();
    add(`${tag}=${box.value.trim()}`);
  }
  return h("form.filters", { onsubmit }, box, h("button", { type: "submit" }, "Add"));
}

/** Pressing a chip turns "only this" into "all but this", and back. */
function chip(clause, where) {
  const [, tag, not, value] = /^(.*?)(!?)=(.*)$/s.exec(clause) ?? [clause, clause, "", ""];
  const opposite = `${tag}${not ? "" : "!"}=${value}`;
  const invert = () => filterTo(where.map((each) => (each === clause ? opposite : each)));
  const remove = () => filterTo(where.filter((each) => each !== clause));
  const title = not ? "Keep only these" : "Leave these out instead";
  return h(
    "span.chip",
    {},
    h(
      "button.plain",
      { title, "data-key": `chip ${tag} ${value}`, onclick: invert },
      `${tag} ${not ? "≠" : "="} ${value}`,
    ),
    h("button.plain", { "aria-label": `Remove the filter ${clause}`, onclick: remove }, "×"),
  );
}
