import { choose } from "../address.js";
import { canGet, get } from "../api.js";
import { SCALES, inCatalogueOrder, measureLabel } from "../catalogue.js";
import { report } from "../embedded.js";
import { NONE, counted, decimalsFor, fixed } from "../format.js";
import { pager } from "../parts/controls.js";
import { apiDownload, downloadMenu } from "../parts/downloads.js";
import { itemLink } from "../parts/links.js";
import { badge, empty } from "../parts/notices.js";
import { scoreCell } from "../parts/score.js";
import { numbers, table } from "../parts/table.js";

const ITEMS_ON_A_PAGE = 25;

export async function items(facets, { selection, search, offset }, searchBox) {
  const path = [...facets.path, "items"];
  const pageAt = (offset) => ({ where: selection.where, search, offset, limit: ITEMS_ON_A_PAGE });
  const { items: rows, total } = await get(path, pageAt(offset));
  const tools = [!report && searchBox, downloadMenu(exportsOf(facets))];
  if (!rows.length) return { tools, body: empty("No item matches.") };

  const scale = selection.scale ?? facets.scale;
  const measures = new Set(rows.flatMap((item) => Object.keys(item.scores)));
  const columns = [
    { heading: "Item", cell: (item) => itemLink(facets.study, item.name) },
    { heading: "Condition", kind: "minor", cell: (item) => item.condition ?? NONE },
    rows.some(trouble) && { heading: "Notes", cell: trouble },
    scale && numbers(SCALES[scale].mean, (item) => ratingsOf(item, scale, selection.panel)),
    ...inCatalogueOrder([...measures]).map((name) => {
      const decimals = decimalsFor(rows.map((item) => item.scores[name]?.value));
      return numbers(measureLabel(name), (item) => scoreCell(item.scores[name], decimals));
    }),
  ];
  return {
    about: rows.some((item) => item.degraded) && "Open one to hear it and see where it differs.",
    tools,
    body: [
      table({ label: "Scores of each item", columns, rows }),
      pager({
        offset,
        size: ITEMS_ON_A_PAGE,
        total,
        onChange: (to) => choose({ items: to || null }),
        canShow: (to) => canGet(path, pageAt(to)),
      }),
    ],
  };
}

function exportsOf({ path, study, rated, has_votes }) {
  const kinds = ["items", "scores", rated > 0 && "ratings", has_votes && "votes", "events"];
  return kinds
    .filter(Boolean)
    .map((kind) =>
      apiDownload(`All ${kind} as CSV`, `${study}-${kind}.csv`, [...path, "export", kind]),
    );
}

function trouble({ error, warnings }) {
  if (error) return badge("Failed", "bad", error.message);
  if (!warnings.length) return null;
  return badge(counted(warnings.length, "warning"), "warn", warnings.join("\n"));
}

/** One figure for each panel that rated it. */
function ratingsOf(item, scale, panel) {
  const ratings = item.ratings.filter(
    (each) => each.scale === scale && (!panel || each.panel === panel),
  );
  return ratings.map((rating) => fixed(rating.mos, SCALES[scale].decimals)).join(", ") || NONE;
}
