import { h, replace } from "../dom.js";
import { moment } from "../format.js";

/**
 * A column is { heading, cell(row) }, and may have `kind` (classes in tables.css),
 * `title`, `sortBy(row)` and `shade(row)`, from 0 to 1. The first column names each row.
 * `sortedBy` is a column that starts sorted, from the largest down.
 */
export function table({ label, columns, rows, isCurrent, sortedBy = null }) {
  const shown = columns.filter(Boolean);
  const element = h("div.table", { role: "region", "aria-label": label, tabindex: 0 });
  let order = { column: sortedBy, sign: -1 };

  function sort(column) {
    order = { column, sign: column === order.column ? -order.sign : -1 };
    draw();
  }

  function heading(column, place) {
    const way = order.sign > 0 ? "ascending" : "descending";
    const sorter = { "data-key": `sort ${place}`, onclick: () => sort(column) };
    return h(
      "th",
      {
        scope: "col",
        class: column.kind,
        title: column.title,
        "aria-sort": column === order.column && way,
      },
      column.sortBy ? h("button.plain", sorter, column.heading) : column.heading,
    );
  }

  function line(row) {
    const cells = shown.map((column, place) => cell(column, row, place === 0));
    return h("tr", { "aria-current": isCurrent?.(row) && "true" }, cells);
  }

  function draw() {
    const head = h("thead", {}, h("tr", {}, shown.map(heading)));
    replace(element, h("table", {}, head, h("tbody", {}, sorted(rows, order).map(line))));
  }

  draw();
  return element;
}

export function numbers(heading, cell, more = {}) {
  return { heading, cell, kind: "number", ...more };
}

export function times(heading, timeOf) {
  return { heading, kind: "number minor", cell: (row) => h("span.muted", {}, moment(timeOf(row))) };
}

/** Pairs of a term and its value. */
export function facts(entries) {
  const pair = ([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value));
  return h("dl.facts", {}, entries.filter(Boolean).map(pair));
}

function cell(column, row, isName) {
  const attributes = { scope: isName && "row", class: column.kind };
  const content = column.cell(row);
  const element = isName
    ? h("th", attributes, h("div", {}, content))
    : h("td", attributes, content);
  if (column.shade) {
    element.classList.add("shaded");
    element.style.setProperty("--shade", column.shade(row));
  }
  return element;
}

/** Rows with no value stay at the end. */
function sorted(rows, { column, sign }) {
  if (!column) return rows;
  return rows.toSorted((one, other) => {
    const [a, b] = [column.sortBy(one) ?? null, column.sortBy(other) ?? null];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? b.localeCompare(a, "en", { numeric: true }) : a - b);
  });
}
