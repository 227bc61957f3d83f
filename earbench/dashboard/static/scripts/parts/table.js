import { chooseInPlace, currentAddress, followAddress } from "../address.js";
import { h, replace } from "../dom.js";
import { moment } from "../format.js";

/**
 * A column is { heading, cell(row) }, and may have `kind` (classes in tables.css),
 * `title`, `sortBy(row)` and `shade(row)`, from 0 to 1. The first column names each row.
 *
 * The address keeps the order under `orderKey`, as a column's `id` or else its heading, after a
 * "-" for falling order. `usualOrder` applies until then. A column with an `id` and no `sortBy` is
 * one that the service sorts by, and `pageKey` is the offset that a new order resets.
 */
export function table({ label, columns, rows, isCurrent, orderKey = "sort", usualOrder, pageKey }) {
  const shown = columns.filter(Boolean);
  const element = h("div.table", { role: "region", "aria-label": label, tabindex: 0 });
  let order = null;

  /** Numbers first fall, and names first rise. */
  function sort(column) {
    const falls = column === order.column ? order.sign > 0 : column.kind?.includes("number");
    const firstPage = pageKey && { [pageKey]: null };
    chooseInPlace({ [orderKey]: (falls ? "-" : "") + idOf(column), ...firstPage });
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
      isSortable(column) ? h("button.plain", sorter, column.heading) : column.heading,
    );
  }

  function line(row) {
    const cells = shown.map((column, place) => cell(column, row, place === 0));
    return h("tr", { "aria-current": isCurrent?.(row) && "true" }, cells);
  }

  function draw() {
    const asked = orderIn(shown, currentAddress().query.get(orderKey) ?? usualOrder);
    if (order && asked.column === order.column && asked.sign === order.sign) return;
    order = asked;
    const head = h("thead", {}, h("tr", {}, shown.map(heading)));
    replace(element, h("table", {}, head, h("tbody", {}, sorted(rows, order).map(line))));
  }

  return followAddress(element, draw);
}

/** The rows in an order as the address gives it. */
export function inOrder(rows, columns, order) {
  return sorted(rows, orderIn(columns.filter(Boolean), order));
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

function isSortable(column) {
  return Boolean(column.sortBy || column.id);
}

function idOf(column) {
  return column.id ?? column.heading.textContent ?? column.heading;
}

function orderIn(columns, text) {
  const id = text?.replace(/^-/, "");
  const column = columns.filter(isSortable).find((each) => idOf(each) === id);
  return { column, sign: id === text ? 1 : -1 };
}

/** Rows with no value stay at the end. */
function sorted(rows, { column, sign }) {
  if (!column?.sortBy) return rows;
  return rows.toSorted((one, other) => {
    const [a, b] = [column.sortBy(one) ?? null, column.sortBy(other) ?? null];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  });
}
