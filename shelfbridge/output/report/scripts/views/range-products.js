// The products behind a cell of Range: every shop's as pictures, or one shop's as a table.

import { groupBy } from "#collections";
import { h } from "#dom";
import { SEGMENTS } from "#filters";
import { counted } from "#format";
import { hint, shopName } from "#parts";
import { facts, priceColumns, priceOf, productCard, productColumns } from "#products";
import { here, viewAddress } from "#state";
import { fileColumn, table } from "#table";

const CARDS_PER_SHOP = 6;

export function cellProducts(state, selection) {
  const segments = SEGMENTS.filter((by) => state[by]);
  const inCell = (product) => segments.every((by) => product[by].includes(state[by]));
  const byShop = groupBy(selection.products.filter(inCell), (product) => product.shop);
  const chosen = selection.shops.find((shop) => String(shop.number) === state.shop);
  if (!chosen) {
    const ideas = h("a", { href: viewAddress("stock") }, "What to stock");
    return [
      hint(
        "A few of each shop's, from its lowest prices to its highest. ",
        ideas,
        " ranks those that we lack.",
      ),
      selection.shops.map((shop) => gallery(shop, byShop.get(shop) ?? [])),
    ];
  }
  const list = productList(byShop.get(chosen) ?? []);
  list.fileTitle = [chosen.name, ...segments.map((by) => state[by])].join(" ");
  const back = h(
    "a.small",
    { href: here({ shop: "", sort: "", shown: "" }) },
    "All shops side by side",
  );
  return [h("h3.split", shopName(chosen), back), table(list, state, selection)];
}

function gallery(shop, all) {
  const size = Math.min(all.length, CARDS_PER_SHOP);
  const sample = Array.from(
    { length: size },
    (_, n) => all[Math.floor(((n + 0.5) * all.length) / size)],
  );
  const attributes = { href: here({ shop: shop.number }), "data-key": `shop ${shop.number}` };
  const total = size ? h("a", attributes, counted(all.length, "product")) : h("span.quiet", "None");
  const cards = sample.map((product) =>
    productCard(product, facts(product.brand, priceOf(product))),
  );
  return h("section.gallery", h("h3.split", shopName(shop), total), h("ul.cards", cards));
}

function productList(rows) {
  const flag = (name, label, field) => ({
    name,
    label,
    value: (product) => ["no", "yes"][product[field]] ?? "",
  });
  const segments = (name, label) => ({ name, label, value: (product) => product[name].join(", ") });
  const columns = [
    fileColumn("shop", (product) => product.shop.name),
    ...productColumns((product) => product),
    segments("colour", "Colours"),
    segments("size", "Sizes"),
    flag("marked_down", "Marked down", "markedDown"),
    flag("sold_out", "Sold out", "soldOut"),
    ...priceColumns((product) => product),
  ];
  return { title: "Products", rows, columns };
}
