// Building blocks. Shops' text only ever becomes text nodes, never markup.

const $ = (selector) => document.querySelector(selector);
const count = (number) => number.toLocaleString("en");
const percent = (share) => `${Math.round(Math.abs(share) * 100)}%`;
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const text = (content, className = "") => el("p", { className }, content);
const button = (label, onclick, properties = {}) => el("button", { type: "button", onclick, ...properties }, label);

// Fills `into` a page at a time, so that 20,000 rows cost no more to show than 20.
function paged(items, into, draw, size) {
  const more = button("", () => {
    const first = into.children.length;
    addPage();
    into.children[first].querySelector("button")?.focus();
  });
  function addPage() {
    const start = into.children.length;
    into.append(...items.slice(start, start + size).map((item, n) => draw(item, start + n)));
    more.textContent = `Show more (${count(items.length - into.children.length)} left)`;
    more.hidden = into.children.length >= items.length;
  }
  addPage();
  return el("div", { className: "row" }, more);
}

function cards(items, draw, size = 12) {
  const grid = el("ul", { className: "grid" });
  return el("div", {}, grid, paged(items, grid, draw, size));
}

// A column is [heading, cell, isNumber].
function table(items, columns, size = 10) {
  function cell(tag, content, [heading, , isNumber]) {
    const node = el(tag, { className: isNumber ? "number" : "" }, content);
    node.dataset.heading = heading;
    return node;
  }
  const head = el("thead", {}, el("tr", {}, columns.map((column) => cell("th", column[0], column))));
  const body = el("tbody");
  const draw = (item) => el("tr", {}, columns.map((column) => cell("td", column[1](item), column)));
  return el("div", {}, el("div", { className: "table" }, el("table", {}, head, body)), paged(items, body, draw, size));
}

// A view is {label, items, draw, csv, empty}. The chosen one is remembered across filters.
function tabs(section, views) {
  const body = $(`#${section} .body`);
  const panel = el("div");
  const choices = views.map((view, n) => button(`${view.label} (${count(view.items.length)})`, () => show(n)));
  const download = button("Download CSV", () => {
    const view = views[body.dataset.view];
    saveCsv(`${view.label.toLowerCase().replaceAll(" ", "-")}.csv`, view.items.map(view.csv));
  }, { className: "last" });
  function show(chosen) {
    const view = views[chosen];
    body.dataset.view = chosen;
    choices.forEach((choice, n) => (choice.ariaPressed = n === chosen));
    download.hidden = !view.items.length;
    panel.replaceChildren(view.items.length ? view.draw(view.items) : text(view.empty, "panel"));
  }
  body.replaceChildren(el("div", { className: "row" }, choices, download), panel);
  show(Number(body.dataset.view ?? 0));
}

function saveCsv(name, records) {
  // An apostrophe keeps a spreadsheet from running text as a formula.
  const quoted = (value) => `"${value.replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  const line = (values) => values.map((value) => (typeof value === "string" ? quoted(value) : (value ?? ""))).join(",");
  const lines = [Object.keys(records[0]), ...records.map(Object.values)].map(line);
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
  el("a", { href, download: name }).click();
}
