// Studies and series, and the two ways to add something.

import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { searchBox, showSearch } from "../parts/controls.js";
import { Panel, panel } from "../parts/panel.js";
import { Watch } from "../parts/watch.js";
import { importPanel } from "./import.js";
import { STUDIES_ON_A_PAGE, seriesList, studyList } from "./lists.js";
import { scorePanel } from "./score.js";

export async function homePage(_names, signal) {
  const search = searchBox("Search studies and series", ["studies", "series"]);
  const series = new Panel("Series");
  const studies = new Panel("Studies");
  const heading = h("header.page-heading");
  const lists = h("div.stack");
  let isEmpty, query;
  let changes = 0;

  function update(latest) {
    query = latest;
    if (isEmpty || !query) return;
    const text = query.get("search");
    const inputsOf = (list) => ({ search: text, offset: Number(query.get(list)), changes });
    showSearch(search, text);
    series.show(inputsOf("series"), async (inputs) => {
      const list = await seriesList(inputs);
      series.element.hidden = !list;
      return list ?? {};
    });
    studies.show(inputsOf("studies"), studyList);
  }

  function onChange({ total }) {
    if (isEmpty !== (total === 0)) {
      isEmpty = total === 0;
      const title = isEmpty ? "Welcome to earbench" : "Studies and series";
      replace(heading, h("h1", {}, title), !isEmpty && search);
      replace(lists, isEmpty ? firstSteps() : [series.element, studies.element]);
    }
    changes += 1;
    update(query);
  }

  // Those being scored are nearly always among the newest.
  await new Watch(signal).start(() => get(["studies"], { limit: STUDIES_ON_A_PAGE }), onChange);
  const forms = h("div.stack", {}, scorePanel(), importPanel());
  const element = [heading, h("div.columns.with-aside", {}, lists, forms)];
  return { title: "Studies", element, update };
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
        `export EARBENCH_URL=${new URL(".", location)}\n` +
          "earbench submit references/ decoded/ --study first",
      ),
      step("Import your listeners' ratings, to see which measure agrees with them."),
      step("Or load the examples, on the service's machine.", "earbench demo --no-serve"),
    ),
  });
}
