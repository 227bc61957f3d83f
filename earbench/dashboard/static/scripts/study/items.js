// A page of a study's items, with every score.

import { choose } from "../address.js";
import { get } from "../api.js";
import { SCALES, inCatalogueOrder, measureLabel } from "../catalogue.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { NONE, counted, decimalsFor, fixed, whole } from "../format.js";
import { pager } from "../parts/controls.js";
import { apiDownload, downloadMenu, fileName } from "../parts/downloads.js";
import { itemLink } from "../parts/links.js";
import { badge, empty, footnote } from "../parts/notices.js";
import { scoreCell } from "../parts/score.js";
import { inOrder, numbers, table } from "../parts/table.js";

const ITEMS_ON_A_PAGE = 25;

export async function items(facets, { selection, search, sort, offset }) {
  const path = [...facets.path, "items"];
  const size = ITEMS_ON_A_PAGE;
  // A report has all of its items in one answer, and sorts and pages them here.
  const query = report ? {} : { ...selection, search, sort, offset, limit: size };
  const { items: found, total } = await get(path, query);
  if (!total) return { body: empty("No item matches.") };

  const columns = columnsOf(found, facets, selection);
  const rows = report ? inOrder(found, columns, sort).slice(offset, offset + size) : found;
  const listed = report ? found.length : total;
  const isAll = total === facets.items;
  return {
    about: [
      !isAll && `${whole(total)} of ${whole(facets.items)} are chosen. `,
      !report && found.some((item) => item.degraded) && "Open one to hear it.",
    ],
    tools: downloadMenu(exportsOf(facets, { ...selection, search }, isAll)),
    body: [
      report?.audio.length > 0 && withAudio(facets.study),
      table({ label: "Scores of each item", columns, rows, pageKey: "items" }),
      footnote(listed < total && `This report lists the first ${whole(listed)} items.`),
      pager({ offset, size, total: listed, onChange: (to) => choose({ items: to || null }) }),
    ],
  };
}

function columnsOf(items, facets, selection) {
  const scale = selection.scale ?? facets.scale;
  const panel = selection.panel ?? report?.panel;
  const ratingsOf = (item) =>
    item.ratings.filter((each) => each.scale === scale && (!panel || each.panel === panel));
  const sortable = (id, valueOf) => ({ id, sortBy: report && valueOf });
  // So that a column stays, though this page of items has none of its scores.
  const inStudy = facets.measures.map((each) => (each.version ? each.measure : each.name));
  const directions = new Map(facets.measures.map((each) => [each.name, each.higher_is_better]));
  return [
    {
      heading: "Item",
      cell: (item) => itemLink(facets.study, item.name),
      ...sortable("item", (item) => item.name),
    },
    {
      heading: "Condition",
      kind: "minor name",
      cell: (item) => h("span", {}, item.condition ?? NONE),
      ...sortable("condition", (item) => item.condition),
    },
    items.some(trouble) && { heading: "Notes", cell: trouble },
    scale &&
      numbers(
        SCALES[scale].mean,
        (item) => byPanel(ratingsOf(item), SCALES[scale].decimals),
        sortable("mos", (item) => ratingsOf(item)[0]?.mos),
      ),
    ...inCatalogueOrder([...new Set(inStudy)]).map((name) => {
      const valueOf = (item) => item.scores[name]?.value;
      const decimals = decimalsFor(items.map(valueOf));
      const cell = (item) => scoreCell(item.scores[name], decimals);
      const heading = measureLabel(name, directions.get(name));
      return numbers(heading, cell, sortable(`score:${name}`, valueOf));
    }),
  ];
}

function withAudio(study) {
  const links = report.audio.map((item) => h("span", {}, itemLink(study, item)));
  return h("p.heard", {}, h("span.muted", {}, "To hear in this report:"), links);
}

function exportsOf({ path, study, rated, has_votes }, { where, search, ...ratings }, isAll) {
  const ofItems = (kind) => [kind, { where, search }];
  const ofListeners = (kind) => [kind, { where, search, ...ratings }];
  return [
    ofItems("items"),
    ofItems("scores"),
    rated > 0 && ofListeners("ratings"),
    has_votes && ofListeners("votes"),
    ofItems("events"),
  ]
    .filter(Boolean)
    .map(([kind, query]) => {
      const isWhole = isAll && !query.scale && !query.panel;
      const label = `${isWhole ? "All" : "Chosen"} ${kind} as CSV`;
      const file = fileName(`${study}-${kind}`, query, "csv");
      return apiDownload(label, file, [...path, "export", kind], query);
    });
}

function trouble({ error, warnings }) {
  if (error) return badge("Failed", "bad", error.message);
  if (!warnings.length) return null;
  return badge(counted(warnings.length, "warning"), "warn", warnings.join("\n"));
}

/** One figure for each panel that rated it. */
function byPanel(ratings, decimals) {
  const title = ratings.length > 1 && ratings.map(({ panel }) => panel ?? "unnamed").join(", ");
  const figures = ratings.map(({ mos }) => fixed(mos, decimals)).join(", ");
  return h("span", { title }, figures || NONE);
}
