// The open product: who sells it and at what price, its history, its variants and its links.

import { answerTag } from "#answers";
import { priceHistory } from "#charts/history";
import { distinct, groupBy } from "#collections";
import { detailsOf, everywhere, gapOf, ourShop, sharedByOurs } from "#data";
import { h } from "#dom";
import { count, money } from "#format";
import { shopName } from "#parts";
import {
  facts,
  picture,
  priceOf,
  productLine,
  productLink,
  shopPageLink,
  titleOf,
} from "#products";
import { here } from "#state";
import { carriedAs, carryChooser, linkList } from "#views/product-links";
import { carryLink } from "#views/stock";

const NEAR_DUPLICATES_SHOWN = 20;

export async function productPanel(product, state) {
  const offers = await Promise.all(
    everywhere(product).map(async (each) => ({ product: each, ...(await detailsOf(each)) })),
  );
  const own = offers.find((offer) => offer.product === product);
  const gap = gapOf(product);
  const close = h("a.close", { href: here({ open: "", carry: "" }), "aria-label": "Close" }, "×");
  if (state.carry && gap) {
    return h(
      "div.sheet",
      close,
      heading(product),
      section("Which of ours is it?", carryChooser(product, gap, own.links)),
    );
  }
  const history = priceHistory(distinct([own, ...offers]));
  return h(
    "div.sheet",
    close,
    heading(product),
    gap && gapSection(product, gap),
    offers.length > 1 && section("Who sells it", sellerList(offers)),
    history && section("Lowest price over time", history),
    variantPrices(offers[0].product),
    own.variants.length > 0 && section("Variants", variantTable(product, own.variants)),
    !product.dropped && section("What goes with it", linkList(product, own.links)),
  );
}

const section = (title, ...content) => h("section", h("h3", title), content);

function heading(product) {
  const flags = {
    Dropped: product.dropped,
    "Marked down": product.markedDown,
    "Sold out": product.soldOut,
  };
  return h(
    "div.hero",
    picture(product),
    h(
      "div",
      shopName(product.shop),
      h("h2", h("bdi", titleOf(product))),
      facts(product.brand, product.type, product.id),
      facts(product.categories[0]),
      h(
        "p.row",
        h("b.price", priceOf(product)),
        Object.entries(flags).map(([label, isSo]) => isSo && h("span.tag", label)),
        shopPageLink(product),
      ),
    ),
  );
}

function sellerList(offers) {
  const ours = offers[0].product;
  const items = offers.map(({ product }) => {
    const line = productLine(
      product,
      ours.shop === ourShop && answerTag({ ours, theirs: product }),
    );
    return h("li", line, h("div.aside", shopName(product.shop), h("b", priceOf(product))));
  });
  return h("ul.found", items);
}

function gapSection(product, gap) {
  const alike = [gap.product, ...gap.similar].filter((other) => other !== product);
  const links = alike
    .slice(0, NEAR_DUPLICATES_SHOWN)
    .map((other, n) => [n > 0 && "; ", productLink(other)]);
  return section(
    `Idea ${count(gap.rank)} to stock`,
    h("p", gap.reason),
    gap.similar.length > 0 && h("p.small", "Near-duplicates: ", links),
    h("p", carryLink(product, carriedAs(product).length > 0)),
  );
}

function plainTable(headings, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((label) => h("th", { scope: "col" }, label)),
    ),
  );
  return h(
    "table.plain",
    head,
    h(
      "tbody",
      rows.map((cells) =>
        h(
          "tr",
          cells.map((c) => h("td", c)),
        ),
      ),
    ),
  );
}

function variantPrices(ours) {
  const rows = sharedByOurs.get(ours)?.filter((row) => row.price !== null) ?? [];
  const byVariant = groupBy(rows, (row) => row.variant);
  if (byVariant.size < 2) return null;
  const shops = distinct(rows.map((row) => row.theirs.shop));
  const cells = [...byVariant].map(([variant, offers]) => {
    const prices = shops.map((shop) => offers.find((offer) => offer.theirs.shop === shop)?.price);
    return [
      variant,
      ...[offers[0].ourPrice, ...prices].map((price) => money(price, ours.currency)),
    ];
  });
  return section(
    "Size for size",
    plainTable(["Variant", ...[ourShop, ...shops].map(shopName)], cells),
  );
}

function variantTable({ currency }, variants) {
  const rows = variants.map(({ options, price, listPrice, available }) => [
    options,
    { true: "In stock", false: "Sold out" }[available],
    [
      money(price, currency),
      listPrice > price && h("span.quiet", ` was ${money(listPrice, currency)}`),
    ],
  ]);
  return plainTable(["Variant", "Stock", "Price"], rows);
}
