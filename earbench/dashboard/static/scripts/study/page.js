// A study: which measure agrees with its listeners, and its conditions and items.

import { addresses } from "../address.js";
import { canGet, get } from "../api.js";
import { SCALES } from "../catalogue.js";
import { h, replace } from "../dom.js";
import { report } from "../embedded.js";
import { counted } from "../format.js";
import { searchBox, showSearch } from "../parts/controls.js";
import { studyHeading } from "../parts/heading.js";
import { Panel, Slot } from "../parts/panel.js";
import { progressOf, shortfall } from "../parts/progress.js";
import { verdictBanner } from "../parts/verdict.js";
import { Watch } from "../parts/watch.js";
import { Agreement } from "./agreement.js";
import { conditions } from "./conditions.js";
import { choicesIn, filterBar } from "./filters.js";
import { intercorrelations } from "./intercorrelations.js";
import { items } from "./items.js";
import { stateLoader } from "./state.js";
import { summary } from "./summary.js";

const MOST_SYSTEMS = 60;

export async function studyPage([name], signal) {
  const view = new StudyView(signal);
  let state, choices;

  function onChange(latest) {
    state = latest;
    if (choices) view.draw(state, choices);
  }

  function update(query) {
    choices = choicesIn(query);
    view.draw(state, choices);
  }

  await new Watch(signal).start(stateLoader(name), onChange);
  return { title: name, element: view.element, update };
}

class StudyView {
  #signal;
  #heading = new Slot();
  #batch = h("div.stack");
  #verdict = new Slot();
  #filters = new Slot("div.filters");
  #agreement = new Agreement();
  #summary = new Panel("Summary");
  #conditions = new Panel("Conditions");
  #search = report ? null : searchBox("Search items", ["items"]);
  #items = new Panel("Items", this.#search);
  #intercorrelations = new Panel("Measures against each other");

  constructor(signal) {
    this.#signal = signal;
    this.element = h(
      "div.stack",
      {},
      this.#heading.element,
      this.#batch,
      this.#verdict.element,
      this.#filters.element,
      this.#agreement.elements,
      this.#summary.element,
      this.#conditions.element,
      this.#items.element,
      this.#intercorrelations.element,
    );
  }

  draw({ study, batch, facets, edition }, choices) {
    const { selection, level, mapping, keep_controls } = choices;
    const measures = facets.measures.length;
    const canCorrelate = facets.can_judge_measures && measures > 0;
    const show = (part, applies, render, inputs) =>
      part.show([edition, applies && inputs], () => (applies ? render(facets, inputs) : null));

    const scale = selection.scale ?? facets.scale;
    this.#heading.showNow([study, edition, scale], () => heading(study, facets, scale));
    this.#filters.showNow([edition, selection, level, mapping, keep_controls], () =>
      filterBar(facets, choices, canCorrelate),
    );
    replace(this.#batch, study.pending > 0 && progress(study), batch && shortfall(batch));
    this.#followGate(study, [...facets.path, "comparison"]);
    if (this.#search) showSearch(this.#search, choices.search);

    this.#agreement.draw(canCorrelate && facets, edition, choices);
    show(this.#summary, measures > 0 && facets.conditions.distinct <= MOST_SYSTEMS, summary, {
      where: selection.where,
      against: choices.against,
    });
    show(this.#conditions, true, conditions, {
      selection,
      by: choices.by,
      sort: choices.groups_sort,
      offset: choices.groups,
    });
    const { search, sort, items: offset } = choices;
    show(this.#items, true, items, { selection, search, sort, offset });
    const compared = { ...selection, level, keep_controls };
    show(this.#intercorrelations, measures > 1, intercorrelations, compared);
  }

  /** It has a watch of its own, since a verdict also changes with the baseline. */
  #followGate(study, path) {
    // A report may have been given a baseline for a study that is in no series.
    const hasGate = report ? canGet(path) : study.series !== null && !study.pending;
    if (hasGate) this.#verdict.follow(study.series, () => get(path), gateVerdict, this.#signal);
    else this.#verdict.showNow(false, () => null);
  }
}

function heading(study, facets, scale) {
  return studyHeading(study, "Study", [
    counted(facets.conditions.distinct, "condition"),
    facets.scale ? `${SCALES[scale]?.label ?? scale} ratings` : "no ratings",
  ]);
}

function progress(study) {
  const renewal = h("span", {}, "The figures will be renewed at the end.");
  return h("div.notice", {}, progressOf(study), renewal);
}

function gateVerdict(comparison) {
  const { study, baseline, verdict } = comparison;
  if (!baseline && verdict !== "regression") return null;
  const link = h("a.button", { href: addresses.compare(study.name) }, "See the changes");
  return verdictBanner(comparison, baseline && `Against ${baseline.name}`, link);
}
