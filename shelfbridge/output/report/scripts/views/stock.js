// What to stock: the gaps, each once however many rivals sell it; their brands; and the reverse.

import { cached, distinct, groupBy } from "#collections";
import { correctedPairs } from "#corrections";
import { data, ourShop } from "#data";
import { h } from "#dom";
import { count, counted } from "#format";
import { hint, productsAddress, shopName, tabBar, tabOf } from "#parts";
import { facts, priceColumns, priceOf, productColumns, productKey, productLink } from "#products";
import { here, viewAddress } from "#state";
import { fileColumn, table } from "#table";

/** A gap passes if it does at any rival. The offer that passes is the one shown. */
export const gapsOf = cached((selection) => {
  const gaps = [];
  for (const gap of data.gaps) {
    const product = gap.offers.find(selection.passes);
    if (product) gaps.push(product === gap.product ? gap : { ...gap, product });
  }
  return gaps;
});

export function stockView(state, selection) {
  const lists = {
    gaps: gapList(selection),
    brands: brandList(selection),
    "only-ours": onlyOursList(selection),
  };
  const list = lists[tabOf(state, lists)];
  return [
    h("h2", "What to stock"),
    tabBar(state, lists),
    hint(list.hint),
    table(list, state, selection),
  ];
}

export const sellers = (gap) =>
  h(
    "ul.sellers",
    gap.offers.map((offer) => h("li", shopName(offer.shop), " ", h("b", priceOf(offer)))),
  );

export function gapList(selection) {
  const carried = new Set(
    correctedPairs()
      .filter((p) => p.answer === "same")
      .map((p) => p.theirs),
  );
  const others = (gap) => gap.offers.filter((offer) => offer !== gap.product);
  const alike = ({ similar }) =>
    similar.length > 0 && facts(`and ${counted(similar.length, "near-duplicate")}`);
  const columns = [
    { name: "rank", label: "Rank", numeric: true, ascending: true, value: (gap) => gap.rank },
    fileColumn("rival", (gap) => gap.product.shop.name),
    ...productColumns((gap) => gap.product, alike),
    {
      name: "price",
      label: "Seller and price",
      numeric: true,
      value: (gap) => gap.product.price,
      cell: sellers,
    },
    fileColumn("currency", (gap) => gap.product.currency),
    fileColumn("also_at", (gap) =>
      others(gap)
        .map((offer) => offer.shop.name)
        .join("|"),
    ),
    fileColumn("also_at_prices", (gap) => others(gap).map(priceOf).join("|")),
    { name: "reason", label: "Why", width: "prose", value: (gap) => gap.reason },
    {
      name: "nearest",
      label: "Our nearest",
      width: "prose",
      value: (gap) => gap.nearest[0]?.title ?? "",
      cell: (gap) => [
        gap.nearest[0] && productLink(gap.nearest[0]),
        carryLink(gap.product, carried.has(gap.product)),
      ],
    },
    fileColumn("score", (gap) => gap.score),
  ];
  return {
    title: "What to stock",
    label: "Ideas",
    noun: "idea",
    hint: "Their products that fit our range, where we have neither the same thing nor a close substitute; the best first.",
    rows: gapsOf(selection),
    columns,
  };
}

export function carryLink(product, isCarried) {
  const attributes = {
    href: here({ open: productKey(product), carry: 1 }),
    "data-key": `carry ${product.number}`,
  };
  return isCarried
    ? h("a.tag.said-same", attributes, "You said: we carry this")
    : h("a.button.carry", attributes, "We carry this");
}

const brandsOf = cached((selection) => {
  const byBrand = groupBy(gapsOf(selection), (gap) => gap.product.brand);
  const ours = groupBy(
    selection.products.filter((p) => p.shop === ourShop),
    (product) => product.brand,
  );
  byBrand.delete("");
  return [...byBrand].map(([brand, gaps]) => ({ brand, gaps, ours: ours.get(brand)?.length ?? 0 }));
});

export function brandList(selection) {
  const link = (href, number) => (number ? h("a", { href }, count(number)) : "0");
  const every = (name, value) =>
    fileColumn(name, (row) => distinct(row.gaps.flatMap(value)).join("|"));
  const columns = [
    { name: "brand", label: "Brand", width: "lead", value: (row) => row.brand },
    {
      name: "ideas",
      label: "Ideas",
      numeric: true,
      value: (row) => row.gaps.length,
      cell: ({ brand, gaps }) => link(viewAddress("stock", { brand }), gaps.length),
    },
    {
      name: "ours",
      label: "We sell",
      numeric: true,
      value: (row) => row.ours,
      cell: ({ brand, ours }) => link(productsAddress({ brand, shop: ourShop.number }), ours),
    },
    every("rival", (gap) => gap.offers.map((offer) => offer.shop.name)),
    every("type", (gap) => gap.product.type),
    every("category", (gap) => gap.product.categories),
    {
      name: "best_title",
      label: "Best idea",
      width: "prose",
      value: (row) => row.gaps[0].product.title,
      cell: (row) => productLink(row.gaps[0].product),
    },
  ];
  return {
    title: "Brands",
    label: "Brands",
    noun: "brand",
    hint: "The brands of those ideas, in the order of their best.",
    empty: "None of these ideas names a brand.",
    rows: brandsOf(selection),
    columns,
  };
}

/** For each product, its row for every rival that lacks it. */
const onlyOursRows = [...groupBy(data.onlyOurs, (row) => row.product).values()];

const onlyOursOf = cached((selection) => {
  const passing = onlyOursRows.filter(([row]) => selection.passes(row.product));
  const shown = passing.map((rows) => rows.filter((row) => selection.rivals.includes(row.shop)));
  return shown.filter((rows) => rows.length).sort((a, b) => b.length - a.length);
});

export function onlyOursList(selection) {
  const productOf = (rows) => rows[0].product;
  const columns = [
    ...productColumns(productOf),
    ...priceColumns(productOf),
    {
      name: "rival",
      label: "Not at",
      value: (rows) =>
        rows
          .map((row) => row.shop.name)
          .sort()
          .join(", "),
    },
    { name: "reason", label: "Why", width: "prose", value: (rows) => rows[0].reason },
  ];
  return {
    title: "Only ours",
    label: "Only ours",
    hint: "Our products for which a rival has neither the same thing nor a close substitute.",
    rows: onlyOursOf(selection),
    columns,
  };
}
