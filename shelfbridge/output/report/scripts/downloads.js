// Lists as files, named after what they hold.

import { data, shops } from "#data";
import { announce, h } from "#dom";
import { workbook } from "#xlsx";

const MAX_NAME_PART = 40;

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function csv(rows) {
  return new Blob(["\ufeff", ...rows.map(csvLine)], { type: "text/csv" });
}

function csvLine(cells) {
  // An apostrophe keeps a spreadsheet from running text as a formula.
  const quoted = (text) => `"${text.replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  return `${cells.map((cell) => (typeof cell === "string" ? quoted(cell) : cell)).join(",")}\r\n`;
}

/** A list's header, and then the cells of each row. */
export function* cellsOf({ columns, rows }) {
  const saved = columns.filter((column) => column.only !== "page");
  yield saved.map((column) => column.name);
  for (const row of rows) yield saved.map((column) => column.value(row));
}

/** Such as `what-to-stock_kestrel_coats_2026-08-31.csv`. */
export function fileName(title, selection, extension) {
  const { type, category, brand } = selection.filters;
  const collected = shops.flatMap((shop) => shop.dates.slice(-1)).sort();
  const rivals = selection.rivals.map((shop) => shop.name).join(" ");
  const parts = [title, rivals, data.narrowedTo.join(" "), category, type, brand, collected.at(-1)];
  return `${parts.filter(Boolean).map(slug).filter(Boolean).join("_")}.${extension}`;
}

function slug(text) {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.join("-")].slice(0, MAX_NAME_PART).join("");
}

/** `lists` is called only on a click. Each list becomes a sheet. */
export function workbookButton(label, title, selection, lists) {
  return downloadButton(label, fileName(title, selection, "xlsx"), () =>
    workbook(lists().map((list) => ({ name: list.title, rows: cellsOf(list) }))),
  );
}

export function csvButton(title, selection, list) {
  return downloadButton("CSV", fileName(title, selection, "csv"), async () => {
    const parts = ["\ufeff"];
    for (const cells of cellsOf(list())) {
      if (parts.push(csvLine(cells)) % 2000 === 0) await pause();
    }
    return new Blob(parts, { type: "text/csv" });
  });
}

const pause = () => new Promise((resolve) => setTimeout(resolve));

function downloadButton(label, name, make) {
  async function onclick() {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    await pause();
    save(name, await make());
    button.ariaBusy = "false";
    announce(`Downloaded ${name}`);
  }
  const button = h("button.download", { onclick, "aria-label": `Download ${label}` }, label);
  return button;
}
