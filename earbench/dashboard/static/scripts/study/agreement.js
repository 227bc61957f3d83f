// The four parts of a study's page that judge measures by listeners. They share one answer.

import { get } from "../api.js";
import { h } from "../dom.js";
import { Panel, Slot } from "../parts/panel.js";
import { findings } from "./findings.js";
import { ranking } from "./ranking.js";
import { scatter } from "./scatter.js";
import { wrongPairs } from "./wrong-pairs.js";

const SHORT_RANKING = 12;

export class Agreement {
  #findings = new Slot();
  #ranking = new Panel("Agreement with listeners");
  #scatter = new Panel("Scores against listeners");
  #wrongPairs = new Panel("Wrongly ranked conditions");
  #sides = [this.#ranking, this.#scatter].map(({ element }) => h("div.stack.filling", {}, element));
  #correlations = { key: null, answer: null };

  elements = [this.#findings.element, h("div.columns", {}, this.#sides)];

  /** `facets` is false if the study has nothing to correlate. */
  draw(facets, edition, { selection, level, mapping, keep_controls, measure: asked, colour }) {
    for (const element of this.elements) element.hidden = !facets;
    if (!facets) return;

    const shorterSide = this.#sides[facets.measures.length <= SHORT_RANKING ? 0 : 1];
    if (!shorterSide.contains(this.#wrongPairs.element)) {
      shorterSide.append(this.#wrongPairs.element);
    }

    const query = { ...selection, level, mapping, keep_controls };
    const show = (part, render, ...more) =>
      part.show([edition, query, more], async () => {
        const answer = await this.#correlate(facets.path, query, edition);
        const measure = asked ?? Object.keys(answer.measures)[0];
        return render({ facets, query, answer, measure, colour });
      });
    show(this.#findings, findings);
    show(this.#ranking, ranking, asked);
    show(this.#scatter, scatter, asked, colour);
    show(this.#wrongPairs, wrongPairs, asked);
  }

  /** A failed answer is not kept. */
  #correlate(path, query, edition) {
    const key = JSON.stringify([query, edition]);
    if (key !== this.#correlations.key) {
      const own = { key, answer: get([...path, "correlations"], query) };
      own.answer.catch(() => (own.key = null));
      this.#correlations = own;
    }
    return this.#correlations.answer;
  }
}
