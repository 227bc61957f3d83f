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
import { lookAgain, progressOf, shortfall } from "../parts/progress.js";
import { verdictBanner } from "../parts/verdict.js";
import { conditions } from "./conditions.js";
import { choicesIn, filterBar } from "./filters.js";
import { findings } from "./findings.js";
import { intercorrelations } from "./intercorrelations.js";
import { items } from "./items.js";
import { ranking } from "./ranking.js";
import { scatter } from "./scatter.js";
import { summary } from "./summary.js";
import { wrongPairs } from "./wrong-pairs.js";

const SHORT_RANKING = 12;
const MOST_SYSTEMS = 60;

export async function studyPage([name], signal) {
  const element = h("div.stack");
  const progress = h("div.notice");
  const unscored = h("div", { hidden: true });
  let view, query;

  async function load() {
    const [study, facets] = await Promise.all([
      get(["studies", name]),
      get(["studies", name, "facets"]),
      showShortfall(),
    ]);
    view = new StudyView(study, facets);
    replace(element, view.heading, study.pending > 0 && progress, unscored, view.sections);
    if (study.pending) showProgress(study);
  }

  async function showShortfall() {
    const [newest] = (await get(["studies", name, "batches"], { limit: 1 })).items;
    replace(unscored, newest && shortfall(newest));
    unscored.hidden = !unscored.hasChildNodes();
  }

  function showProgress(study) {
    replace(progress, progressOf(study), h("span", {}, "The figures will be renewed at the end."));
    lookAgain(() => look().catch(() => showProgress(study)), signal);
  }

  async function look() {
    const [study] = await Promise.all([get(["studies", name]), showShortfall()]);
    if (study.pending) return showProgress(study);
    await load();
    view.update(query);
  }

  await load();
  return { title: name, element, update: (latest) => view.update((query = latest)) };
}

class StudyView {
  #study;
  #facets;
  #filters = h("div.filters");
  #verdict = new Slot();
  #findings = new Slot();
  #ranking = new Panel("Agreement with listeners");
  #scatter = new Panel("Scores against listeners");
  #wrongPairs = new Panel("Wrongly ranked conditions");
  #summary = new Panel("Summary");
  #conditions = new Panel("Conditions");
  #intercorrelations = new Panel("Measures against each other");
  #items = new Panel("Items");
  #search = searchBox("Search items", ["items"]);
  #correlations = { key: null, answer: null };

  constructor(study, facets) {
    this.#study = study;
    this.#facets = { ...facets, path: ["studies", study.name] };
    this.#search.dataset.key = "search";
    this.heading = studyHeading(study, "Study", [
      counted(facets.conditions.distinct, "condition"),
      facets.scale ? `${SCALES[facets.scale].label} ratings` : "no ratings",
    ]);
    this.sections = [
      this.#hasGate && this.#verdict.element,
      this.#filters,
      this.#canCorrelate && [this.#findings.element, this.#agreementColumns()],
      this.#hasSummary && this.#summary.element,
      this.#conditions.element,
      this.#items.element,
      facets.measures.length > 1 && this.#intercorrelations.element,
    ];
  }

  update(query) {
    const facets = this.#facets;
    const choices = choicesIn(query);
    const { selection, level } = choices;
    replace(this.#filters, filterBar(facets, choices, this.#canCorrelate));
    showSearch(this.#search, choices.search);

    if (this.#hasGate) this.#verdict.show(null, () => this.#gateVerdict());
    if (this.#canCorrelate) this.#updateAgreement(choices);
    if (this.#hasSummary) {
      const inputs = { where: selection.where, against: choices.against };
      this.#summary.show(inputs, () => summary(facets, inputs));
    }
    this.#conditions.show({ selection, by: choices.by, offset: choices.groups }, (inputs) =>
      conditions(facets, inputs),
    );
    this.#items.show({ selection, search: choices.search, offset: choices.items }, (inputs) =>
      items(facets, inputs, this.#search),
    );
    if (facets.measures.length > 1) {
      this.#intercorrelations.show({ ...selection, level }, (inputs) =>
        intercorrelations(facets, inputs),
      );
    }
  }

  /** A report may have been given a baseline for a study that is in no series. */
  get #hasGate() {
    return report ? canGet([...this.#facets.path, "comparison"]) : this.#study.series !== null;
  }

  get #hasSummary() {
    const { measures, conditions } = this.#facets;
    return measures.length > 0 && conditions.distinct <= MOST_SYSTEMS;
  }

  get #canCorrelate() {
    return this.#facets.can_judge_measures && this.#facets.measures.length > 0;
  }

  /** The wrong pairs go under whichever side is shorter. */
  #agreementColumns() {
    const sides = [[this.#ranking.element], [this.#scatter.element]];
    const isRankingShort = this.#facets.measures.length <= SHORT_RANKING;
    sides[isRankingShort ? 0 : 1].push(this.#wrongPairs.element);
    return h(
      "div.columns",
      {},
      sides.map((panels) => h("div.stack.filling", {}, panels)),
    );
  }

  #updateAgreement({ selection, level, mapping, measure: asked, colour }) {
    const facets = this.#facets;
    const query = { ...selection, level, mapping };
    const withAnswer = (render) => async () => {
      const answer = await this.#correlate(query);
      const measure = asked ?? Object.keys(answer.measures)[0];
      return render({ facets, query, selection, answer, measure, colour });
    };
    this.#findings.show(query, withAnswer(findings));
    this.#ranking.show([query, asked], withAnswer(ranking));
    this.#scatter.show([query, asked, colour], withAnswer(scatter));
    this.#wrongPairs.show([query, asked], withAnswer(wrongPairs));
  }

  /** Four parts of the page share one answer. A failed one is not kept. */
  #correlate(query) {
    const key = JSON.stringify(query);
    if (key !== this.#correlations.key) {
      const own = { key, answer: get([...this.#facets.path, "correlations"], query) };
      own.answer.catch(() => (own.key = null));
      this.#correlations = own;
    }
    return this.#correlations.answer;
  }

  async #gateVerdict() {
    const comparison = await get([...this.#facets.path, "comparison"]);
    if (!comparison.baseline && comparison.verdict !== "regression") return null;
    const link = h("a.button", { href: addresses.compare(this.#study.name) }, "See the changes");
    const context = comparison.baseline && `Against ${comparison.baseline.name}`;
    return verdictBanner(comparison, context, link);
  }
}
