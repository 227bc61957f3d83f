// Each condition's MOS beside every measure's mean.

import { choose } from "../address.js";
import { get } from "../api.js";
import { SCALES, inCatalogueOrder, measureLabel } from "../catalogue.js";
import { h } from "../dom.js";
import { report } from "../embedded.js";
import { NONE, counted, decimalsFor, fixed, span, whole } from "../format.js";
import { pager, picker } from "../parts/controls.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { intervalBar } from "../parts/interval.js";
import { empty, footnote } from "../parts/notices.js";
import { inOrder, numbers, table } from "../parts/table.js";
import { may } from "../role.js";

const GROUPS_ON_A_PAGE = 100;

export async function conditions(facets, { selection, by, sort, offset }) {
  const path = [...facets.path, "mos"];
  const size = GROUPS_ON_A_PAGE;
  // A report has all of its groups in one answer, and sorts and pages them here.
  const query = report ? { by } : { ...selection, by, sort, offset, limit: size };
  const { groups, total, scale, notes, basis } = await get(path, query);
  if (!groups.length) return { body: empty("No item passes the filters.") };

  const ratings = scale ? ratingColumns(SCALES[scale], groups) : [];
  const directions = new Map(facets.measures.map((each) => [each.name, each.higher_is_better]));
  const columns = [
    { heading: by === "condition" ? "Condition" : by, id: "name", cell: nameOf, sortBy: nameOf },
    numbers("Items", (group) => whole(group.items)),
    ...ratings,
    scale === "mushra" && groups.some(hasQuartiles) && medianColumn(SCALES[scale]),
    ...inCatalogueOrder([...directions.keys()]).map((name) =>
      measureColumn(name, directions.get(name), groups),
    ),
  ];
  const rows = report ? inOrder(groups, columns, sort).slice(offset, offset + size) : groups;
  const listed = report ? groups.length : total;
  const isOnePage = total <= size;
  const groupings = [
    "condition",
    ...(facets.panels.length ? ["panel"] : []),
    ...Object.keys(facets.tags),
  ];
  const lacksSome = (group) => [group, ...Object.values(group.scores)].some(leftOut);
  return {
    about: "Means. In each column, a bluer cell ranks better.",
    tools: [
      !report &&
        groupings.length > 1 &&
        picker("Group by", groupings, by, (by) => choose({ by, groups: null })),
      downloadMenu(tableDownloads(path, { ...selection, by, sort: report ? null : sort })),
    ],
    body: [
      table({
        label: "Means of each group",
        columns,
        rows,
        orderKey: "groups_sort",
        pageKey: "groups",
        usualOrder: isOnePage ? "-mos" : null,
      }),
      footnote(
        groups.some(lacksSome) && "* Some items have no value, and are left out of this mean.",
        scale && aboutIntervals(groups, basis),
        scale && notes,
        !scale &&
          may("write") &&
          "Import listeners' ratings into this study to see which measure agrees with them.",
        !isOnePage && !report && "Shading takes this page alone.",
        listed < total && `This report lists the first ${whole(listed)} conditions.`,
      ),
      pager({ offset, size, total: listed, onChange: (to) => choose({ groups: to || null }) }),
    ],
  };
}

function nameOf(group) {
  return group.name || "(unnamed)";
}

function ratingColumns({ mean, bounds, decimals }, groups) {
  const mos = (group) => group.mos;
  const interval = ({ mos, ci95 }) => (ci95 === null ? null : [mos - ci95, mos + ci95]);
  const margin = (half) => h("span.muted", {}, half === null ? NONE : `± ${fixed(half, decimals)}`);
  const written = (group) => h("strong", {}, fixed(group.mos, decimals), leftOut(group));
  return [
    numbers(mean, written, { id: "mos", sortBy: mos, shade: shadeByRank(groups, mos, true) }),
    numbers("95%", ({ ci95 }) => margin(ci95)),
    hasTwoIntervals(groups) &&
      numbers("P.1401", ({ ci95_p1401 }) => margin(ci95_p1401), { kind: "number minor" }),
    {
      heading: `${fixed(bounds[0], 0)} to ${bounds[1]}`,
      kind: "bar",
      cell: (group) => intervalBar({ value: group.mos, interval: interval(group), domain: bounds }),
    },
  ];
}

function hasTwoIntervals(groups) {
  return groups.some(({ ci95, ci95_p1401 }) => ci95_p1401 !== null && ci95_p1401 !== ci95);
}

function hasQuartiles({ median }) {
  return median !== null;
}

function medianColumn({ decimals }) {
  const write = (value) => fixed(value, decimals);
  const cell = (group) => [
    write(group.median),
    hasQuartiles(group) && h("span.muted", {}, ` (${span([group.q1, group.q3], write)})`),
  ];
  return numbers("Median (quartiles)", cell, { id: "median", sortBy: (group) => group.median });
}

function aboutIntervals(groups, { listeners }) {
  const hasVotes = groups.some((group) => group.source === "votes");
  const allows = hasVotes ? "other listeners and sentences" : "the scatter of the items";
  const who = listeners ? `${counted(listeners, "listener")}. ` : "";
  const other = " P.1401's, which the scatter draws, takes the votes as independent.";
  return `${who}The 95% interval allows for ${allows}.${hasTwoIntervals(groups) ? other : ""}`;
}

function measureColumn(name, higherIsBetter, groups) {
  const mean = (group) => group.scores[name]?.mean ?? null;
  const decimals = decimalsFor(groups.map(mean));
  const cell = (group) => [fixed(mean(group), decimals), leftOut(group.scores[name])];
  return numbers(measureLabel(name, higherIsBetter), cell, {
    id: `score:${name}`,
    sortBy: mean,
    shade: higherIsBetter !== null && shadeByRank(groups, mean, higherIsBetter),
  });
}

/** It takes a group, for its MOS, or a group's mean of a measure. */
function leftOut({ mos, mean = mos, left_out } = {}) {
  const count = mean === null ? 0 : left_out;
  return count > 0 && h("abbr", { title: `${counted(count, "item")} left out` }, "*");
}

function shadeByRank(groups, valueOf, higherIsBetter) {
  const values = groups.map(valueOf).filter((value) => value !== null);
  values.sort((a, b) => (higherIsBetter ? a - b : b - a));
  return (group) => Math.max(values.indexOf(valueOf(group)), 0) / Math.max(values.length - 1, 1);
}
