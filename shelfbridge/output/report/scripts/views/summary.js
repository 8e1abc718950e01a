// Summary: the largest openings, our price position and the rivals' news, each a link to its list.

import { h } from "#dom";
import { hasHistory, historyCaveats, periodOf } from "#events";
import { count, counted, countOrNone } from "#format";
import { hint, productsAddress, shopName } from "#parts";
import { positionsOf } from "#positions";
import { facts, productCard } from "#products";
import { caveatsOf, collected } from "#provenance";
import { viewAddress } from "#state";
import { openingsOf, shopSizes } from "#types";
import { gapsOf, sellers } from "#views/stock";
import { changesPanel, openingLink, openingsPanel, pricePanel } from "#views/summary-panels";
import { wholeWorkbookButton } from "#workbook";

const IDEAS_SHOWN = 6;

export function summaryView(state, selection) {
  const [openings, period] = [openingsOf(selection), periodOf(state)];
  const isWatched = selection.rivals.some(hasHistory);
  const actions = h(
    "div.actions",
    wholeWorkbookButton(selection, period),
    h("button", { onclick: () => print() }, "Print"),
  );
  return [
    h("div.split", h("h2.answer", headline(openings[0], selection)), actions),
    h(
      "div.thirds",
      openingsPanel(openings, selection),
      pricePanel(selection),
      isWatched && changesPanel(selection, period),
    ),
    !isWatched && hint(historyCaveats(selection, period).join(" ")),
    ideas(gapsOf(selection)),
    about(selection),
  ];
}

function headline(opening, selection) {
  if (!selection.products.length) return "Nothing passes these filters.";
  if (!opening) {
    const { all, unknown, dearer } = positionsOf(selection);
    const link = h(
      "a",
      { href: viewAddress("prices", { tab: "dearer" }) },
      counted(dearer.length, "product"),
    );
    const prices = all.length > unknown.length && [" We cost more on ", link, "."];
    return ["No type stands out as an opening.", prices];
  }
  const { shop, ours, theirs } = opening;
  return [
    "The largest opening is ",
    openingLink("a", opening),
    `: ${shop.label} sells ${count(theirs)}, we sell ${countOrNone(ours)}.`,
  ];
}

function ideas(gaps) {
  if (!gaps.length) return null;
  const cards = gaps
    .slice(0, IDEAS_SHOWN)
    .map((gap) =>
      productCard(gap.product, facts(gap.product.brand, gap.product.type), sellers(gap)),
    );
  const all = h("a", { href: viewAddress("stock") }, `All ${counted(gaps.length, "idea")}`);
  return h("section.gallery", h("h3.split", "First to consider", all), h("ul.cards", cards));
}

function about(selection) {
  const sources = selection.shops.map((shop) => {
    const total = counted(shopSizes(selection)[shop.number], "product");
    return h(
      "li",
      shopName(shop),
      ": ",
      h("a", { href: productsAddress({ shop: shop.number }) }, total),
      `, ${collected(shop)}`,
    );
  });
  const caveats = caveatsOf(selection).map((caveat) =>
    h(
      "li",
      caveat.split("`").map((part, n) => (n % 2 ? h("code", part) : part)),
    ),
  );
  return h(
    "div.about",
    h("section", h("h3", "The data"), h("ul", sources)),
    caveats.length > 0 &&
      h("section", h("h3", "What this report could not tell"), h("ul.caveats", caveats)),
  );
}
