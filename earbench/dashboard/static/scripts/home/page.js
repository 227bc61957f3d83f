// Studies and series, and the ways to add something.

import { h } from "../dom.js";
import { searchBox, showSearch } from "../parts/controls.js";
import { Panel } from "../parts/panel.js";
import { may } from "../role.js";
import { foldersPanel } from "./folders.js";
import { importPanel } from "./import.js";
import { scorePanel } from "./score.js";
import { SeriesList } from "./series.js";
import { loadStudies, studyList } from "./studies.js";

export async function homePage(_names, signal) {
  const search = searchBox("Search studies and series", ["studies", "series"]);
  const series = new SeriesList(signal);
  const studies = new Panel("Studies");
  let deletions = 0;
  let query;

  function update(latest) {
    query = latest;
    const text = query.get("search");
    const inputsOf = (list) => ({ search: text, offset: Number(query.get(list)), deletions });
    showSearch(search, text);
    series.show(inputsOf("series"));
    const draw = (page, inputs) => studyList(page, inputs, onDeleted);
    studies.follow(inputsOf("studies"), loadStudies, draw, signal);
  }

  function onDeleted() {
    deletions += 1;
    update(query);
  }

  const heading = h("header.page-heading", {}, h("h1", {}, "Studies and series"), search);
  const lists = h("div.stack", {}, series.element, studies.element);
  const forms = may("write") && h("div.stack", {}, scorePanel(), foldersPanel(), importPanel());
  const content = forms ? h("div.columns.with-aside", {}, lists, forms) : lists;
  return { title: "Studies", element: [heading, content], update };
}
