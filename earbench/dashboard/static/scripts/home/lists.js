import { addresses, choose } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { NONE, whole } from "../format.js";
import { pager } from "../parts/controls.js";
import { studyLink } from "../parts/links.js";
import { empty } from "../parts/notices.js";
import { Slot } from "../parts/panel.js";
import { progressOf } from "../parts/progress.js";
import { numbers, table, times } from "../parts/table.js";
import { runBadge } from "../parts/verdict.js";

export const STUDIES_ON_A_PAGE = 20;
const SERIES_ON_A_PAGE = 6;

export async function studyList({ search, offset }) {
  const size = STUDIES_ON_A_PAGE;
  const { items, total } = await get(["studies"], { search, offset, limit: size });
  if (!items.length) return { body: empty("No study matches.") };

  const columns = [
    { heading: "Study", cell: (study) => studyLink(study.name) },
    {
      heading: "Series",
      kind: "minor",
      cell: ({ series }) => (series ? seriesLink(series) : NONE),
    },
    numbers("Items", (study) => (study.pending ? progressOf(study) : whole(study.items))),
    times("Created", (study) => study.created_at),
  ];
  return {
    about: "Listening tests and CI runs, newest first.",
    body: [
      table({ label: "Studies", columns, rows: items }),
      pager({ offset, size, total, onChange: (to) => choose({ studies: to || null }) }),
    ],
  };
}

/** Null if there are none. */
export async function seriesList({ search, offset }) {
  const size = SERIES_ON_A_PAGE;
  const { items, total } = await get(["series"], { search, offset, limit: size });
  if (!total) return null;

  const columns = [
    { heading: "Series", cell: (series) => seriesLink(series.name) },
    { heading: "Latest verdict", cell: latestVerdict },
    numbers("Studies", (series) => whole(series.studies)),
    times("Latest", (series) => series.latest_at),
  ];
  return {
    about: "Each follows a codec over its commits.",
    body: [
      table({ label: "Series", columns, rows: items }),
      pager({ offset, size, total, onChange: (to) => choose({ series: to || null }) }),
    ],
  };
}

function seriesLink(name) {
  return h("a", { href: addresses.series(name), "data-key": `series ${name}` }, name);
}

function latestVerdict(series) {
  const slot = new Slot();
  slot.show(series.name, async () => {
    const [latest] = (await get(["series", series.name, "trend"], { limit: 1 })).items;
    return h("a", { href: addresses.compare(latest.study) }, runBadge(latest));
  });
  return slot.element;
}
