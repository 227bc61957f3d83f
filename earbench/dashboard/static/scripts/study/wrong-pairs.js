import { SCALES } from "../catalogue.js";
import { h } from "../dom.js";
import { counted, decimalsFor, fixedApart, whole } from "../format.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { empty, footnote } from "../parts/notices.js";
import { numbers, table } from "../parts/table.js";
import { aboutMeans } from "./trust.js";

const TWO_FIGURES = { kind: "number wrapping" };

export function wrongPairs({ facets, query: { level, mapping, ...selection }, answer, measure }) {
  const { ranking, higher_is_better } = answer.measures[measure] ?? {};
  if (higher_is_better === null) {
    return { body: empty(`The direction of ${measure} is unknown, so no order counts as wrong.`) };
  }
  if (!ranking) {
    const needs = "two scored conditions, each with votes, an interval or several items";
    return { body: empty(`The order was not checked. That needs ${needs}.`) };
  }
  if (!ranking.told_apart) {
    return { body: empty("There are no two conditions here that listeners tell apart.") };
  }
  const { wrong, told_apart, pairs, sampled } = ranking;
  const noun = sampled ? "sampled pair" : "pair";
  const which = `${counted(told_apart, noun)} that listeners tell apart`;
  if (!wrong) return { body: empty(`${measure} reverses none of the ${which}.`) };

  const scale = SCALES[answer.scale];
  const decimals = decimalsFor(pairs.flatMap((pair) => [pair.better_score, pair.worse_score]));
  const versus = (one, other, places) => fixedApart(one, other, places).join(" vs ");
  const columns = [
    { heading: "Rated better", kind: "name", cell: (pair) => pair.better },
    { heading: "Scored better", kind: "name", cell: (pair) => h("span", {}, pair.worse) },
    numbers(
      scale.mean,
      (pair) => versus(pair.better_mos, pair.worse_mos, scale.decimals),
      TWO_FIGURES,
    ),
    numbers(measure, (pair) => versus(pair.better_score, pair.worse_score, decimals), TWO_FIGURES),
  ];
  const query = { ...selection, measures: measure };
  return {
    about: `${measure} reverses ${whole(wrong)} of the ${which}.`,
    tools: downloadMenu(tableDownloads([...facets.path, "wrong-pairs"], query)),
    body: [
      table({ label: "Pairs ranked the wrong way", columns, rows: pairs }),
      footnote(
        pairs.length < wrong && `These ${pairs.length} have the largest gaps in rating.`,
        aboutMeans(measure),
      ),
    ],
  };
}
