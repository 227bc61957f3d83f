// Studies and series, and the two ways to add something.

import { get } from "../api.js";
import { h } from "../dom.js";
import { searchBox, showSearch } from "../parts/controls.js";
import { Panel, panel } from "../parts/panel.js";
import { lookAgain } from "../parts/progress.js";
import { importPanel } from "./import.js";
import { seriesList, studyList } from "./lists.js";
import { scorePanel } from "./score.js";

export async function homePage(_names, signal) {
  const isEmpty = (await get(["studies"], { limit: 1 })).total === 0;
  const search = searchBox("Search studies and series", ["studies", "series"]);
  const series = new Panel("Series");
  const studies = new Panel("Studies");
  let looks = 0;
  let nextLook;

  function update(query) {
    const text = query.get("search");
    showSearch(search, text);
    series.show({ search: text, offset: Number(query.get("series")) }, async (inputs) => {
      const list = await seriesList(inputs);
      series.element.hidden = !list;
      return list ?? {};
    });

    function whilePending() {
      clearTimeout(nextLook);
      nextLook = lookAgain(() => {
        looks += 1;
        update(query);
      }, signal);
    }
    clearTimeout(nextLook);
    studies.show({ search: text, offset: Number(query.get("studies")), looks }, (inputs) =>
      studyList(inputs, whilePending),
    );
  }

  const element = [
    h(
      "header.page-heading",
      {},
      h("h1", {}, isEmpty ? "Welcome to earbench" : "Studies and series"),
      !isEmpty && search,
    ),
    h(
      "div.columns.with-aside",
      {},
      h("div.stack", {}, isEmpty ? firstSteps() : [series.element, studies.element]),
      h("div.stack", {}, scorePanel(), importPanel()),
    ),
  ];
  return { title: "Studies", element, update: isEmpty ? null : update };
}

function firstSteps() {
  const step = (text, command) => h("li", {}, h("p", {}, text), command && h("pre", {}, command));
  return panel({
    title: "Nothing is stored yet",
    about: "A study is a named set of items: a listening test, or one CI run. To make the first:",
    body: h(
      "ol.steps",
      {},
      step("Drop a reference and its degraded copy on “Score a pair”, to score and hear them."),
      step(
        "Score a test set, with a folder for each condition.",
        `export EARBENCH_URL=${location.origin}\n` +
          "earbench submit references/ decoded/ --study first",
      ),
      step("Import your listeners' ratings, to see which measure agrees with them."),
      step("Or load the examples, on the service's machine.", "earbench demo --no-serve"),
    ),
  });
}
