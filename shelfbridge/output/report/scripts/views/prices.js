// Prices: what we share with the rivals, and where we stand.

import { answerTag } from "#answers";
import { distinct } from "#collections";
import { rivals } from "#data";
import { h } from "#dom";
import { counted, listed, money, percent, signed } from "#format";
import { hint, notice, shopName, tabBar, tabOf } from "#parts";
import { POSITIONS, positionsOf, priceIndexes, variantOf } from "#positions";
import { facts, moneyColumn, priceOf, productColumns } from "#products";
import { viewAddress } from "#state";
import { fileColumn, table } from "#table";

export function pricesView(state, selection) {
  const positions = positionsOf(selection);
  if (!positions.all.length) return [h("h2", "Prices"), notice(whyNoPrices(selection))];
  const tabs = { all: { label: "All shared", rows: positions.all } };
  for (const [name, { label }] of Object.entries(POSITIONS)) {
    if (name !== "unknown" || positions.unknown.length)
      tabs[name] = { label, rows: positions[name] };
  }
  const { label, rows } = tabs[tabOf(state, tabs)];
  return [
    h("h2", "Prices"),
    indexList(selection),
    tabBar(state, tabs),
    rows === positions.unknown || positions.unknown.length === positions.all.length
      ? notice(whyNoPrices(selection))
      : hint(
          "Each product of ours against the cheapest rival, size for size. Where its variants differ, the row shows the one in which we stand worst.",
        ),
    table({ ...priceList(selection), rows, fileTitle: `Prices ${label}` }, state, selection),
  ];
}

export function whyNoPrices(selection) {
  const unpriced = selection.shops.filter((shop) => !shop.hasPrices).map((shop) => shop.name);
  if (unpriced.length) return `There are no prices for ${listed(unpriced)}.`;
  if (!positionsOf(selection).all.length)
    return "We share no product here, so there are no prices to compare one by one.";
  return "A price is missing, the shops share no size, or the currencies differ; --currency and --rate settle the last.";
}

/** How our prices stand against each rival's, on the products that it shares. */
export function indexList(selection) {
  const items = priceIndexes(selection)
    .filter(({ index }) => index !== null)
    .map(({ shop, shared, index }) => {
      const href = viewAddress("prices", { rival: rivals.length > 1 ? shop.name : "" });
      const size = Math.abs(index - 1);
      const standing =
        size < 0.0005 ? "Level with" : `${percent(size)} ${index > 1 ? "above" : "below"}`;
      return h(
        "li",
        h("span", h("b", standing), " ", shopName(shop)),
        " ",
        h("a", { href }, counted(shared, "shared product")),
      );
    });
  return (
    items.length > 0 && h("ul.indexes", { "aria-label": "Our prices against each rival's" }, items)
  );
}

const currency = (row) => row.product.currency;
const matchesOf = (row) => distinct(row.rows.map(({ theirs }) => theirs));

export function priceList(selection) {
  const only = selection.rivals.length > 1 ? undefined : "file";
  const details = (row) => [
    selection.rivals.length === 1 && facts(`Theirs: ${matchesOf(row)[0].title}`),
    variantOf(row) && facts(variantOf(row)),
    row.offers.some((offer) => offer.unit) &&
      facts("Packs differ: their price is for our quantity"),
    matchesOf(row).map((theirs) => answerTag({ ours: row.product, theirs })),
  ];
  const columns = [
    ...productColumns((row) => row.product, details),
    fileColumn("variant", variantOf),
    fileColumn("rival", (row) =>
      matchesOf(row)
        .map((theirs) => theirs.shop.name)
        .join("|"),
    ),
    fileColumn("rival_id", (row) =>
      matchesOf(row)
        .map((theirs) => theirs.id)
        .join("|"),
    ),
    fileColumn("currency", currency),
    moneyColumn("our_price", "Our price", (row) => row.ourPrice, currency),
    ...selection.rivals.map(rivalColumn),
    { ...moneyColumn("cheapest", "Cheapest", (row) => row.cheapest, currency), only },
    { ...moneyColumn("average", "Average", (row) => row.average, currency), only },
    {
      name: "our_place",
      label: "Our place",
      numeric: true,
      only,
      value: (row) => row.place,
      cell: (row) => row.place && `${row.place} of ${row.offers.length + 1}`,
    },
    differenceColumn("difference", "Difference", "difference", (n, row) => money(n, currency(row))),
    differenceColumn("relative_difference", "Per cent", "relative", percent),
  ];
  return { title: "Prices", rows: positionsOf(selection).all, columns, empty: "None." };
}

function rivalColumn(shop) {
  const value = (row) => row.offers.find((offer) => offer.theirs.shop === shop)?.price ?? null;
  const uncompared = (row) => {
    const theirs = matchesOf(row).find((product) => product.shop === shop);
    return theirs && h("span.quiet", `(${priceOf(theirs) || "no price"})`);
  };
  const cell = (row) => (value(row) === null ? uncompared(row) : money(value(row), currency(row)));
  return { name: `price: ${shop.name}`, label: shop.label, numeric: true, value, cell };
}

function differenceColumn(name, label, field, write) {
  const cell = (row) =>
    row[field] !== null &&
    h(
      `span.sign${Math.sign(row[field])}`,
      signed(row[field], (n) => write(n, row)),
    );
  return { name, label, numeric: true, value: (row) => row[field], cell };
}
