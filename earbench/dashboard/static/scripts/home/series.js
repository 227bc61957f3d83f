// The list of series, each with the verdict on its newest study.

import { addresses, choose } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { whole } from "../format.js";
import { pager } from "../parts/controls.js";
import { Panel, Slot } from "../parts/panel.js";
import { numbers, table, times } from "../parts/table.js";
import { runBadge } from "../parts/verdict.js";

const SERIES_ON_A_PAGE = 6;

export class SeriesList {
  #signal;
  #panel = new Panel("Series");
  // By series. Each loads by itself, since one that has to be worked out can take a while.
  #verdicts = new Map();

  element = this.#panel.element;

  constructor(signal) {
    this.#signal = signal;
  }

  show(inputs) {
    const load = ({ search, offset }) =>
      get(["series"], { search, offset, limit: SERIES_ON_A_PAGE });
    this.#panel.follow(inputs, load, (page) => this.#list(page, inputs.offset), this.#signal);
  }

  #list({ items, total }, offset) {
    for (const [name, slot] of this.#verdicts) {
      if (!items.some((series) => series.name === name)) slot.showNow(null, () => null);
    }
    if (!total) return null;

    const columns = [
      { heading: "Series", cell: (series) => seriesLink(series.name) },
      { heading: "Latest verdict", cell: (series) => this.#verdictOf(series) },
      numbers("Studies", (series) => whole(series.studies)),
      times("Latest", (series) => series.latest_at),
    ];
    const onChange = (to) => choose({ series: to || null });
    return {
      about: "Each follows a codec over its commits.",
      body: [
        table({ label: "Series", columns, rows: items }),
        pager({ offset, size: SERIES_ON_A_PAGE, total, onChange }),
      ],
    };
  }

  #verdictOf(series) {
    if (!this.#verdicts.has(series.name)) this.#verdicts.set(series.name, new Slot());
    const slot = this.#verdicts.get(series.name);
    slot.follow(series, latestRun, linkedBadge, this.#signal);
    return slot.element;
  }
}

export function seriesLink(name) {
  return h("a", { href: addresses.series(name), "data-key": `series ${name}` }, name);
}

async function latestRun({ name }) {
  return (await get(["series", name, "trend"], { limit: 1 })).items[0];
}

function linkedBadge(run) {
  return run && h("a", { href: addresses.compare(run.study) }, runBadge(run));
}
