// Changes: what the rivals launched, repriced, sold out of and dropped.

import { weeklyCharts } from "#charts/weeks";
import { distinct } from "#collections";
import { data } from "#data";
import { h } from "#dom";
import {
  changesIn,
  hasHistory,
  historyCaveats,
  KINDS,
  mainKinds,
  periodName,
  periodOf,
  snapshotDates,
} from "#events";
import { counted, day, dayAndYear, money, percent, rounded, signed } from "#format";
import { hint, notice, shopName, tabBar, tabOf } from "#parts";
import { facts, moneyColumn, productColumns } from "#products";
import { go, here } from "#state";
import { fileColumn, table } from "#table";

export function changesView(state, selection) {
  const period = periodOf(state);
  const caveats = historyCaveats(selection, period);
  if (!selection.rivals.some(hasHistory)) return [h("h2", "Changes"), notice(caveats.join(" "))];
  const changes = changesIn(selection, period);
  const kinds = Object.entries(KINDS).filter(
    ([kind]) =>
      mainKinds(selection.rivals).includes(kind) || changes[kind].length || kind === state.tab,
  );
  const tabs = Object.fromEntries(
    kinds.map(([kind, label]) => [kind, { label, rows: changes[kind] }]),
  );
  const kind = tabOf(state, tabs);
  const list = changeList(changes[kind], period, KINDS[kind]);
  if (!kind.startsWith("price_")) list.columns = withOnePrice(list.columns);
  return [
    h("div.split", h("h2", `Changes ${periodName(period)}`), sincePicker(selection, period)),
    caveats.map((caveat) => hint(caveat)),
    weeklyCharts(selection, period),
    tabBar(state, tabs, { until: period.until }),
    table(list, state, selection),
  ];
}

function sincePicker(selection, { since, until }) {
  const earlier = snapshotDates(selection.rivals)
    .slice(0, -1)
    .filter((date) => date >= data.historyStart);
  const options = distinct([...earlier, data.since, ...(until ? [] : [since])])
    .sort()
    .reverse()
    .map((date) =>
      h(
        "option",
        { value: date, selected: !until && date === since ? "" : null },
        dayAndYear(date),
      ),
    );
  const onchange = (event) => go(here({ since: event.target.value, until: "", shown: "" }));
  const week = until && h("option", { selected: "", disabled: "" }, "…");
  return h("label", "Since ", h("select", { onchange, "data-key": "since" }, week, options));
}

const currency = (row) => row.currency;
const difference = (row) => (row.move === null ? null : rounded(row.newPrice - row.oldPrice, 2));

export function changeList(rows, period, title = "Changes") {
  const variants = (row) =>
    row.options && facts(row.variants > 1 ? counted(row.variants, "variant") : row.options);
  const columns = [
    fileColumn("change", (row) => KINDS[row.kind]),
    ...productColumns((row) => row.product, variants),
    fileColumn("options", (row) => row.options),
    {
      name: "rival",
      label: "Rival",
      value: (row) => row.product.shop.name,
      cell: (row) => shopName(row.product.shop),
    },
    { name: "date", label: "Seen on", value: (row) => row.date, cell: (row) => day(row.date) },
    fileColumn("currency", currency),
    moneyColumn("old_price", "Was", (row) => row.oldPrice, currency),
    moneyColumn("new_price", "Now", (row) => row.newPrice, currency),
    {
      name: "difference",
      label: "Difference",
      numeric: true,
      value: difference,
      cell: (row) => signed(difference(row), (amount) => money(amount, row.currency)),
    },
    {
      name: "relative_change",
      label: "Per cent",
      numeric: true,
      value: (row) => row.move,
      cell: (row) => signed(row.move, percent),
    },
  ];
  const fileTitle = `${title} after ${period.since}`;
  return { title, fileTitle, rows, columns, empty: `None ${periodName(period)}.` };
}

/** Only a repricing has a price before and after. */
function withOnePrice(columns) {
  const price = moneyColumn("price", "Price", (row) => row.newPrice ?? row.oldPrice, currency);
  return [...columns.filter((column) => !column.numeric), price];
}
