// Summary: the largest openings, our price position and the rivals' news, each a link to its list.

import { data, ourShop, rivals } from "#data";
import { h } from "#dom";
import { changesIn, hasHistory, historyCaveats, KINDS, periodName, periodOf } from "#events";
import { count, counted, countOrNone } from "#format";
import { bar, hint, productsAddress, shopName } from "#parts";
import { POSITIONS, positionsOf } from "#positions";
import { facts, productCard } from "#products";
import { caveatsOf, collected } from "#provenance";
import { viewAddress } from "#state";
import { openingsOf, shopSizes } from "#types";
import { indexList, whyNoPrices } from "#views/prices";
import { openingHint } from "#views/range";
import { gapsOf, sellers } from "#views/stock";
import { wholeWorkbookButton } from "#workbook";

const OPENINGS_SHOWN = 4;
const IDEAS_SHOWN = 6;

export function summaryView(state, selection) {
  const [openings, period] = [openingsOf(selection), periodOf(state)];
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
      changesPanel(selection, period),
    ),
    ideas(gapsOf(selection)),
    about(selection),
  ];
}

const openingLink = (selector, { type, band }) =>
  h(selector, { href: productsAddress({ type, band }) }, `${type} ${band}`.trim());

function headline(opening, selection) {
  if (!selection.products.length) return "Nothing passes these filters.";
  if (!opening) return "No type stands out as an opening.";
  const { shop, ours, theirs } = opening;
  return [
    "The largest opening is ",
    openingLink("a", opening),
    `: ${shop.name} sells ${count(theirs)}, we sell ${countOrNone(ours)}.`,
  ];
}

function panel(title, view, label, ...content) {
  return h(
    "section.panel",
    h("h3", title),
    content,
    h("a.onward", { href: viewAddress(view) }, label),
  );
}

function openingsPanel(openings, selection) {
  const shown = openings.slice(0, OPENINGS_SHOWN);
  const share = (shop, number) => number / (shopSizes(selection)[shop.number] || 1);
  const widest = Math.max(
    ...shown.flatMap((o) => [share(o.shop, o.theirs), share(ourShop, o.ours)]),
  );
  function line({ type, band }, shop, number) {
    const content = [
      shopName(shop),
      " ",
      bar(shop, share(shop, number) / widest),
      h("span.n", count(number)),
    ];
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
    "range",
    "The whole range",
    items.length ? [h("ol.openings", items), filtered && hint(filtered)] : none,
  );
}

function pricePanel(selection) {
  const positions = positionsOf(selection);
  const title = "Our price position";
  if (positions.unknown.length === positions.all.length) {
    const ladders = h("a", { href: viewAddress("range", { tab: "ladders" }) }, "Price ladders");
    const hasLadders = data.hasBands && selection.shops.every((shop) => shop.hasPrices);
    return panel(
      title,
      "prices",
      "Shared products",
      hint(whyNoPrices(selection)),
      hasLadders && hint(ladders, " compare whole types."),
    );
  }
  const parts = Object.entries(POSITIONS).filter(([, { summary }]) => summary);
  const stack = parts.map(([name]) =>
    h(`span.${name}`, { style: `flex:${positions[name].length}` }),
  );
  const figures = parts.map(([tab, { summary }]) =>
    figure("prices", tab, positions[tab].length, summary),
  );
  const against = selection.rivals.length > 1 ? "the cheapest rival" : selection.rivals[0].name;
  return panel(
    title,
    "prices",
    `All ${counted(positions.all.length, "shared product")}`,
    hint(`Our products, against ${against}:`),
    h("div.stacked", stack),
    h("div.figures", figures),
    hint("Our prices on average:"),
    indexList(selection),
  );
}

const figure = (view, tab, number, label) =>
  h(
    `a.figure.${tab}`,
    { href: viewAddress(view, { tab }) },
    h("b", count(number)),
    " ",
    h("span", label),
  );

function changesPanel(selection, period) {
  const caveats = historyCaveats(selection, period).map((caveat) => hint(caveat));
  const title = `What the ${rivals.length > 1 ? "rivals" : "rival"} did`;
  const watched = selection.rivals.filter(hasHistory);
  if (!watched.length) return h("section.panel", h("h3", title), caveats);
  const changes = changesIn(selection, period);
  const kinds = Object.entries(KINDS).filter(([kind]) => !kind.endsWith("_variants"));
  const figures = kinds.map(([tab, label]) =>
    figure("changes", tab, changes[tab].length, label.toLowerCase()),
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
    "changes",
    "Week by week",
    h("div.figures", figures),
    watched.length > 1 && h("ul.indexes", byRival),
    caveats,
  );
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
  const caveats = caveatsOf(selection).map((caveat) => h("li", caveat));
  return h(
    "div.about",
    h("section", h("h3", "The data"), h("ul", sources)),
    caveats.length > 0 &&
      h("section", h("h3", "What this report could not tell"), h("ul.caveats", caveats)),
  );
}
