// Range: our types beside theirs, as pictures, as a table, and product by product.

import { priceBandGrid } from "#charts/grid";
import { priceLadders } from "#charts/ladders";
import { segmentMix } from "#charts/mix";
import { mean } from "#collections";
import { data, ourShop } from "#data";
import { h } from "#dom";
import { count, percent, rounded } from "#format";
import { firstOf, hint, legend, moreLink, notice, productsAddress, tabBar, tabOf } from "#parts";
import { moneyColumn } from "#products";
import { fileColumn, table } from "#table";
import { medianPrice, typeRows } from "#types";
import { cellProducts } from "#views/range-products";

const TYPES_SHOWN = 15;
const NO_PRICES = "There are no prices here.";
const MIXED = "The shops' prices are in different currencies; --rate converts them.";

const TABS = {
  bands: { label: "Price bands", draw: bands },
  ladders: { label: "Price ladders", draw: ladders },
  colour: { label: "Colours", draw: (state, selection) => mix("colour", state, selection) },
  size: { label: "Sizes", draw: (state, selection) => mix("size", state, selection) },
  types: { label: "Types", draw: types },
  products: { label: "Products", draw: cellProducts },
};

export function rangeView(state, selection) {
  const { draw } = TABS[tabOf(state, TABS)];
  return [
    h("h2", "Range"),
    tabBar(state, TABS),
    selection.products.length ? draw(state, selection) : notice("Nothing passes these filters."),
  ];
}

const hasPrices = (selection) => selection.products[0].price !== null;

function byType(chart, state, selection) {
  const rows = typeRows(selection);
  const shown = rows.slice(0, firstOf(state, TYPES_SHOWN));
  return [chart(shown, selection), moreLink(shown.length, rows.length, TYPES_SHOWN)];
}

export function openingHint({ filters }) {
  return (
    (filters.category || filters.brand) &&
    " Openings are judged on whole types, not on what the filters leave."
  );
}

function bands(state, selection) {
  const missing = hasPrices(selection) ? !data.hasBands && MIXED : NO_PRICES;
  return [
    missing && notice(`There are no price bands. ${missing}`),
    hint(
      "Numbers are products, and bars their share of each shop's range. An opening is where we have far less than a rival. Choose a cell to see its products.",
      openingHint(selection),
    ),
    legend(selection.shops),
    byType(priceBandGrid, state, selection),
  ];
}

function ladders(state, selection) {
  if (!hasPrices(selection)) return notice(NO_PRICES);
  if (!data.hasBands) return notice(MIXED);
  return [
    hint(
      "Ticks are products at their lowest price, and the marker is the median. Each type has its own scale.",
    ),
    byType(priceLadders, state, selection),
  ];
}

function mix(by, state, selection) {
  const advice = !selection.filters.type && " Filter by type to see its openings.";
  return [
    hint(`The products that come in each ${by}, and their share of those that state one.`, advice),
    legend(selection.shops),
    segmentMix(by, state, selection),
  ];
}

function types(state, selection) {
  return [
    hint(
      "Each shop's number of products and median price. An opening's size is the share of a rival's range that we miss.",
      openingHint(selection),
    ),
    table(typeList(selection), state, selection),
  ];
}

export function typeList(selection) {
  const forEachShop = (column) =>
    selection.shops.map((shop) => column(shop, shop === ourShop ? "ours" : shop.name));
  const countColumn = (shop, name) => ({
    name: `products: ${name}`,
    label: shop.label,
    numeric: true,
    value: (row) => row.products[shop.number].length,
    cell: ({ type, products }) => {
      const { length } = products[shop.number];
      return length
        ? h("a", { href: productsAddress({ type, shop: shop.number }) }, count(length))
        : "0";
    },
  });
  const medianColumn = (shop, name) =>
    moneyColumn(
      `median price: ${name}`,
      `Median: ${shop.label}`,
      (row) => medianPrice(row.products[shop.number]),
      () => shop.currency,
    );
  const shareColumn = (label, field) => (shop, name) =>
    fileColumn(`${label}: ${name}`, (row) => {
      const known = row.products[shop.number].map((p) => p[field]).filter((flag) => flag !== null);
      return known.length ? rounded(mean(known), 4) : null;
    });
  const columns = [
    {
      name: "type",
      label: "Type",
      width: "lead",
      value: (row) => row.type,
      cell: ({ type }) => h("a.name", { href: productsAddress({ type }) }, type),
    },
    ...forEachShop(countColumn),
    {
      name: "opening",
      label: "Opening",
      numeric: true,
      value: ({ opening }) => (opening ? rounded(opening.score, 4) : null),
      cell: ({ opening }) => opening && percent(opening.score),
    },
    fileColumn("opening_at", (row) => row.opening?.shop.name ?? ""),
    ...forEachShop(medianColumn),
    ...forEachShop(shareColumn("marked down", "markedDown")),
    ...forEachShop(shareColumn("sold out", "soldOut")),
  ];
  return { title: "Types", noun: "type", rows: typeRows(selection), columns };
}
