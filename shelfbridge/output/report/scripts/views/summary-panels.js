// The summary's three answers: the openings, the price position and the rivals' changes.

import { data, ourShop, rivals } from "#data";
import { h } from "#dom";
import { changesIn, hasHistory, historyCaveats, KINDS, mainKinds, periodName } from "#events";
import { count, counted, shortMoney } from "#format";
import { bar, hint, productsAddress, shopName } from "#parts";
import { POSITIONS, positionsOf } from "#positions";
import { viewAddress } from "#state";
import { medianPrice, shopSizes, typeRows } from "#types";
import { indexList, whyNoPrices } from "#views/prices";
import { openingHint } from "#views/range";

const TYPES_SHOWN = 4;

export const openingLink = (selector, { type, band }) =>
  h(selector, { href: productsAddress({ type, band }) }, `${type} ${band}`.trim());

function panel(title, href, label, ...content) {
  return h("section.panel", h("h3", title), content, h("a.onward", { href }, label));
}

const shopBar = (shop, width, text) => [shopName(shop), " ", bar(shop, width), h("span.n", text)];

export function openingsPanel(openings, selection) {
  const shown = openings.slice(0, TYPES_SHOWN);
  const share = (shop, number) => number / (shopSizes(selection)[shop.number] || 1);
  const widest = Math.max(
    ...shown.flatMap((o) => [share(o.shop, o.theirs), share(ourShop, o.ours)]),
  );
  function line({ type, band }, shop, number) {
    const content = shopBar(shop, share(shop, number) / widest, count(number));
    return number
      ? h("a.line", { href: productsAddress({ type, band, shop: shop.number }) }, content)
      : h("span.line", content);
  }
  const items = shown.map((o) =>
    h("li", openingLink("a.name", o), line(o, o.shop, o.theirs), line(o, ourShop, o.ours)),
  );
  const none = hint("In no type do we have far less than a rival, beyond what chance explains.");
  const filtered = openingHint(selection);
  return panel(
    "Largest openings",
    viewAddress("range"),
    "The whole range",
    items.length ? [h("ol.openings", items), filtered && hint(filtered)] : none,
  );
}

export function pricePanel(selection) {
  const positions = positionsOf(selection);
  const title = "Our price position";
  if (positions.unknown.length === positions.all.length) {
    const medians = data.hasBands ? medianPrices(selection) : [];
    const why = hint(whyNoPrices(selection), medians.length > 0 && " Median prices by type:");
    if (!medians.length) return panel(title, viewAddress("prices"), "Shared products", why);
    const ladders = viewAddress("range", { tab: "ladders" });
    return panel(title, ladders, "Price ladders", why, h("ul.openings.medians", medians));
  }
  const parts = Object.entries(POSITIONS).filter(([, { summary }]) => summary);
  const stack = parts.map(([name]) =>
    h(`span.${name}`, { style: `flex:${positions[name].length}` }),
  );
  const figures = parts.map(([tab, { summary }]) =>
    figure("prices", tab, positions[tab].length, summary),
  );
  const unknown = positions.unknown.length;
  const against = selection.rivals.length > 1 ? "the cheapest rival" : selection.rivals[0].label;
  return panel(
    title,
    viewAddress("prices"),
    `All ${counted(positions.all.length, "shared product")}`,
    hint(`Our products, against ${against}:`),
    h("div.stacked", stack),
    h("div.figures", figures),
    unknown > 0 &&
      hint(
        h("a", { href: viewAddress("prices", { tab: "unknown" }) }, counted(unknown, "other")),
        " could not be compared.",
      ),
    hint("Our prices on average:"),
    indexList(selection),
  );
}

/** For the types that both sides sell most of, ours beside the rival that has most of them. */
function medianPrices(selection) {
  const rows = typeRows(selection).map(({ type, products }) => {
    const size = (shop) => products[shop.number].length;
    const shops = [selection.rivals.reduce((a, b) => (size(b) > size(a) ? b : a)), ourShop];
    const medians = shops.map((shop) => medianPrice(products[shop.number]));
    return { type, shops, medians, size: Math.min(...shops.map(size)) };
  });
  const priced = rows
    .filter(({ medians }) => medians.every(Boolean))
    .sort((a, b) => b.size - a.size);
  return priced.slice(0, TYPES_SHOWN - 1).map(({ type, shops, medians }) => {
    const lines = shops.map((shop, n) =>
      h(
        "span.line",
        shopBar(shop, medians[n] / Math.max(...medians), shortMoney(medians[n], shop.currency)),
      ),
    );
    return h(
      "li",
      h("a.name", { href: viewAddress("range", { tab: "ladders", type }) }, type),
      lines,
    );
  });
}

const figure = (view, tab, number, label) =>
  h(
    `a.figure.${tab}`,
    { href: viewAddress(view, { tab }) },
    h("b", count(number)),
    " ",
    h("span", label),
  );

export function changesPanel(selection, period) {
  const caveats = historyCaveats(selection, period).map((caveat) => hint(caveat));
  const title = `What the ${rivals.length > 1 ? "rivals" : "rival"} did`;
  const watched = selection.rivals.filter(hasHistory);
  const changes = changesIn(selection, period);
  const figures = mainKinds(watched).map((tab) =>
    figure("changes", tab, changes[tab].length, KINDS[tab].toLowerCase()),
  );
  const byRival = watched.map((shop) => {
    const link = (tab) => {
      const number = changes[tab].filter((row) => row.product.shop === shop).length;
      return h(
        "a",
        { href: viewAddress("changes", { tab, rival: shop.name }) },
        `${count(number)} ${KINDS[tab].toLowerCase()}`,
      );
    };
    return h("li", shopName(shop), " ", h("span", link("new"), ", ", link("price_cuts")));
  });
  return panel(
    `${title} ${periodName(period)}`,
    viewAddress("changes"),
    "Week by week",
    h("div.figures", figures),
    watched.length > 1 && h("ul.indexes", byRival),
    caveats,
  );
}
