import { SCALES } from "../catalogue.js";
import { h } from "../dom.js";
import { NONE, counted, fixed, span, whole } from "../format.js";
import { downloadMenu, tableDownloads } from "../parts/downloads.js";
import { intervalBar } from "../parts/interval.js";
import { badge, footnote } from "../parts/notices.js";
import { numbers, table } from "../parts/table.js";
import { judged, measureLink } from "./trust.js";

const MINOR = { kind: "number minor" };

export function ranking({ facets, query, answer, measure }) {
  const rows = judged(answer);
  const { decimals } = SCALES[answer.scale];
  const counts = rows.map((row) => row.n);
  const points = Math.max(...counts);
  const hasLeftOut = rows.some((row) => row.left_out);
  const columns = [
    { heading: "Measure", cell: (row) => measureLink(row, "ranking"), sortBy: (row) => row.name },
    { heading: "Reading", cell: reading },
    numbers("r", (row) => h("strong", {}, fixed(row.r)), { sortBy: (row) => row.r }),
    !hasLeftOut && { heading: "−1 to 1", kind: "bar spare", cell: bar },
    numbers("95% interval", (row) => h("span.muted", {}, span(row.interval)), MINOR),
    numbers("ρ", (row) => fixed(row.rho), {
      id: "rho",
      kind: hasLeftOut ? "number optional" : MINOR.kind,
      title: "Spearman",
      sortBy: (row) => row.rho,
    }),
    numbers("RMSE", (row) => fixed(row.rmse, decimals), { ...MINOR, sortBy: (row) => row.rmse }),
    numbers("Wrong", (row) => (row.ranking?.told_apart ? whole(row.ranking.wrong) : NONE), {
      title: "Pairs of conditions that it ranks the wrong way",
      sortBy: (row) => row.ranking?.wrong,
    }),
    hasLeftOut && numbers("Left out", (row) => whole(row.left_out)),
  ];
  const mapped = answer.mapping === "cubic" ? " after the cubic mapping," : "";
  const most = counts.some((n) => n < points) ? "up to " : "";
  const isCurrent = (row) => row.name === measure;
  return {
    about: `Pearson's r${mapped} over ${most}${counted(points, answer.level)}, best first.`,
    tools: downloadMenu(tableDownloads([...facets.path, "correlations"], query)),
    body: [
      table({ label: "Measures by agreement", columns, rows, isCurrent, orderKey: "ranking_sort" }),
      footnote(
        rows.some((row) => row.higher_is_better === false) &&
          "↓ Lower is better, so the sign is turned: positive always means agreement.",
        answer.notes,
        reasons(rows),
      ),
    ],
  };
}

/** Why a figure that the table has a column for is missing. */
function reasons(rows) {
  const lacking = rows.filter((row) => row.reason && (row.r === null || row.rmse === null));
  return [...Map.groupBy(lacking, (row) => row.reason)].map(
    ([reason, those]) => `${those.map((row) => row.name).join(", ")}: ${reason}.`,
  );
}

function reading({ reading, r, reason, rule }) {
  return badge(reading.label, reading.tone, r === null ? reason : rule);
}

function bar({ r, interval, reading }) {
  return intervalBar({ value: r, interval, domain: [-1, 1], tone: reading.tone });
}
