// A list as a table that sorts by any column, with its count and its downloads.
//
// A list is { title, noun, rows, columns, empty }. A column is { name, label, value, cell, numeric,
// only }: `value` is what is sorted and saved, `cell` what is shown if that differs, and `only`
// keeps the column to the "page" or the "file".

import { collator, smallest } from "#collections";
import { h } from "#dom";
import { csvButton, workbookButton } from "#downloads";
import { counted } from "#format";
import { firstOf, moreLink, notice } from "#parts";
import { here } from "#state";

const PAGE_SIZE = 25;

export function table(list, state, selection) {
  if (!list.rows.length) return notice(list.empty ?? "Nothing passes these filters.");
  const columns = list.columns.filter((column) => column.only !== "file");
  const order = orderOf(columns, state.sort);
  const shown = sorted(list.rows, order, firstOf(state, PAGE_SIZE));
  const whole = () => ({ ...list, rows: sorted(list.rows, order, list.rows.length) });
  return [
    h(
      "div.toolbar",
      h("p.total", counted(list.rows.length, list.noun ?? "product")),
      csvButton(list.fileTitle ?? list.title, selection, whole),
      workbookButton("Excel", list.fileTitle ?? list.title, selection, () => [whole()]),
    ),
    h(
      "div.scrolls",
      h(
        "table.list",
        { "aria-label": list.title },
        h(
          "thead",
          h(
            "tr",
            columns.map((column) => heading(column, order)),
          ),
        ),
        h(
          "tbody",
          shown.map((row) =>
            h(
              "tr",
              columns.map((column) => cell(column, row)),
            ),
          ),
        ),
      ),
    ),
    moreLink(shown.length, list.rows.length, PAGE_SIZE),
  ];
}

function orderOf(columns, sort = "") {
  const column = columns.find(({ name }) => sort === name || sort === `-${name}`);
  return column && { column, sign: sort === column.name ? 1 : -1 };
}

/** The first `size` rows in order. Empty cells come last either way. */
function sorted(rows, order, size) {
  if (!order) return rows.slice(0, size);
  const { column, sign } = order;
  const values = rows.map(column.value);
  const isEmpty = (n) => values[n] === null || values[n] === "";
  const compare = column.numeric ? (a, b) => a - b : collator.compare;
  const byValue = (m, n) =>
    isEmpty(m) - isEmpty(n) || sign * compare(values[m], values[n]) || m - n;
  return smallest(rows.keys(), byValue, size).map((n) => rows[n]);
}

function heading(column, order) {
  const sign = order?.column === column ? order.sign : 0;
  const descends = sign ? sign > 0 : column.numeric && !column.ascending;
  const href = here({ sort: `${descends ? "-" : ""}${column.name}`, shown: "" });
  const direction = { 1: "ascending", "-1": "descending" }[sign];
  return h(
    column.numeric ? "th.number" : "th",
    { scope: "col", "aria-sort": direction },
    h("a", { href, "data-key": `sort ${column.name}` }, column.label),
  );
}

function cell(column, row) {
  const content = column.cell ? column.cell(row) : String(column.value(row) ?? "");
  const kind = column.numeric ? "number" : (column.width ?? "short");
  return h(`td.${kind}`, { "data-label": column.label }, content);
}

/** A column that only a download has. */
export const fileColumn = (name, value) => ({ name, only: "file", value });
