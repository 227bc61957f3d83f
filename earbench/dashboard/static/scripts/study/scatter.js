// One measure against the listeners, with the fitted mapping.

import { addresses, choose } from "../address.js";
import { get } from "../api.js";
import { SCALES, measureNamed, unitAndDirection } from "../catalogue.js";
import { report } from "../embedded.js";
import { counted, decimalsFor, fixed, whole } from "../format.js";
import { CATEGORY_COLOURS, chart, colour, figureDownloads } from "../parts/chart.js";
import { picker } from "../parts/controls.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { hasItemPage } from "../parts/links.js";
import { empty, footnote } from "../parts/notices.js";
import { plain, tooltip } from "../parts/plotly.js";
import { filterTo } from "./filters.js";
import { aboutMeans } from "./trust.js";

const MOST_DOWNLOADED = 20_000;
const MOST_POINTS_WITH_BARS = 200;
// A key that cannot clash with a tag's name.
const UNCOLOURED = "=";

export async function scatter({ facets, query, answer, measure, colour: asked }) {
  const path = [...facets.path, "scatter"];
  const found = await get(path, { ...query, measure });
  const names = Object.keys(answer.measures);
  const measures = picker("Measure", names, measure, (measure) => choose({ measure }));
  if (!found.points.length) {
    return { tools: measures, body: empty(`No item has both a rating and a score of ${measure}.`) };
  }

  const tags = Object.entries({ condition: facets.conditions, ...facets.tags });
  const suitable = tags.find(([, { distinct }]) => distinct > 1 && distinct <= CATEGORY_COLOURS);
  const colourBy = asked ?? suitable?.[0] ?? UNCOLOURED;
  const colourings = [[UNCOLOURED, "None"], ...tags.map(([tag]) => tag)];

  function onPick(name) {
    if (found.level === "item") {
      if (hasItemPage(found.study, name)) location.hash = addresses.item(found.study, name);
    } else if (!report) filterTo([...query.where, `condition=${name}`], { level: null });
  }

  const label = `${measure} against ${SCALES[found.scale].mean}`;
  // On a phone the legend takes a line for each colour.
  const height = innerWidth < 700 ? 500 : 400;
  const figure = chart({
    label,
    height,
    figure: () => figureOf(found, colourBy, answer.measures[measure]),
    onPick,
  });
  return {
    tools: [
      measures,
      picker("Colour", colourings, colourBy, (colour) => choose({ colour })),
      downloadMenu(
        figureDownloads(figure, facets.study, query),
        tableDownloads(path, { ...query, measure, limit: MOST_DOWNLOADED }),
      ),
    ],
    body: [figure, footnote(about(measure, facets), remarks(found))],
  };
}

function about(name, facets) {
  const isImported = facets.measures.some((each) => each.name === name && each.version === null);
  if (isImported) return "Imported scores.";
  const measure = measureNamed(name);
  return measure && `${measure.title}. ${measure.weakness}`;
}

function remarks(found) {
  const { points, n, left_out, level, measure } = found;
  const hasBars = points.length <= MOST_POINTS_WITH_BARS && points.some((point) => point.ci95);
  return [
    hasBars && "Bars are P.1401's 95% intervals, which take votes as independent.",
    level === "condition" && aboutMeans(measure),
    !report && (level === "item" ? "A point opens its item." : "A point shows its items."),
    points.length < n && aboutSample(found),
    left_out > 0 && `${counted(left_out, "item")} left out.`,
  ];
}

function aboutSample({ points, n, outliers, outliers_given }) {
  const all = outliers > 1 ? "all " : "";
  const which = outliers_given < outliers ? `the furthest ${whole(outliers_given)} of ` : all;
  const content = outliers
    ? `${which}${counted(outliers, "outlier")}, and a random sample of the rest`
    : "a random sample, since none lies far from the fit";
  return `${whole(points.length)} of ${whole(n)} are drawn: ${content}. The fit takes all.`;
}

function figureOf(found, colourBy, { higher_is_better }) {
  const scale = SCALES[found.scale];
  const groups = groupsOf(found.points, colourBy);
  const mapping = {
    x: found.curve.map(([score]) => score),
    y: found.curve.map(([, mos]) => mos),
    mode: "lines",
    line: { color: colour("text"), width: 1.5, dash: "dash" },
    hoverinfo: "skip",
    showlegend: false,
  };
  const qualifier = unitAndDirection({ ...measureNamed(found.measure), higher_is_better });
  return {
    data: [...groups.map((group) => traceOf(group, found, scale)), mapping],
    layout: {
      showlegend: groups.length > 1,
      xaxis: {
        title: { text: plain(qualifier ? `${found.measure} (${qualifier})` : found.measure) },
      },
      yaxis: { title: { text: `Listeners (${scale.mean})` } },
    },
  };
}

/** Values beyond the palette share one grey. */
function groupsOf(points, tag) {
  const valueOf = (point) => (tag === "condition" ? point.condition : point.tags[tag]) ?? "";
  const byValue = Map.groupBy(points, valueOf);
  const values = [...byValue.keys()].filter(Boolean);
  values.sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  const groups = values.slice(0, CATEGORY_COLOURS).map((name, place) => ({
    name,
    points: byValue.get(name),
    color: colour(`category-${place + 1}`),
  }));
  const rest = points.filter((point) => !groups.some((group) => group.name === valueOf(point)));
  const other = {
    name: "other",
    points: rest,
    color: colour(groups.length ? "neutral" : "accent"),
  };
  return rest.length ? [other, ...groups] : groups;
}

function traceOf({ name, points, color }, found, scale) {
  const isCrowded = found.points.length > MOST_POINTS_WITH_BARS;
  const decimals = decimalsFor(found.points.map((point) => point.score));
  const describe = (point) =>
    tooltip(
      point.name,
      point.condition !== point.name && point.condition,
      `${found.measure} ${fixed(point.score, decimals)}`,
      `${scale.mean} ${fixed(point.mos, scale.decimals)}` +
        (point.ci95 === null ? "" : ` ± ${fixed(point.ci95, scale.decimals)} (P.1401)`),
    );
  return {
    name: plain(name),
    mode: "markers",
    x: points.map((point) => point.score),
    y: points.map((point) => point.mos),
    customdata: points.map((point) => point.name),
    text: points.map(describe),
    hoverinfo: "text",
    marker: { color, size: isCrowded ? 5 : 8, line: { color: colour("surface"), width: 0.8 } },
    error_y: {
      visible: !isCrowded,
      array: points.map((point) => point.ci95),
      color: color.replace("rgb(", "rgba(").replace(")", ", 0.3)"),
      thickness: 1,
      width: 0,
    },
  };
}
