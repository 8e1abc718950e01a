// Small pieces that several views use.

import { h } from "#dom";
import { count } from "#format";
import { here, viewAddress } from "#state";

const SHOP_STYLES = 6;

export const notice = (...message) => h("p.notice", message);
export const hint = (...message) => h("p.hint", message);

/** The class that gives a shop its colour and, so that colour is never needed, its shape. */
export const shopStyle = (shop) =>
  `shop-${shop.number && ((shop.number - 1) % (SHOP_STYLES - 1)) + 1}`;
export const marker = (shop) => h(`span.marker.${shopStyle(shop)}`);
export const shopName = (shop) => h("span.shop", marker(shop), h("bdi", shop.label));
export const legend = (shops) => h("p.legend", shops.map(shopName));

/** A bar that fills `share` of its track. */
export const bar = (shop, share) =>
  h(
    "span.track",
    share > 0 && h(`span.fill.${shopStyle(shop)}`, { style: `width:${100 * share}%` }),
  );

/** The address of the products that a count stands for. */
export const productsAddress = (changes) => viewAddress("range", { tab: "products", ...changes });

/** The tab of the address, or else the first. `tabs` have their names as keys. */
export const tabOf = (state, tabs) =>
  Object.hasOwn(tabs, state.tab) ? state.tab : Object.keys(tabs)[0];

export function tabBar(state, tabs, kept) {
  const links = Object.entries(tabs).map(([tab, { label, rows }]) => {
    const attributes = {
      href: viewAddress(state.view, { tab, ...kept }),
      "aria-current": tab === tabOf(state, tabs) ? "true" : null,
      "data-key": `tab ${tab}`,
    };
    return h("a", attributes, label, rows && [" ", h("span.count", count(rows.length))]);
  });
  return h("nav.tabs", { "aria-label": "Parts of this view" }, links);
}

/** How many rows to show: `size`, until more are asked for. */
export const firstOf = (state, size) => Math.max(Number.parseInt(state.shown, 10) || 0, size);

export function moreLink(shown, total, step) {
  if (shown >= total) return null;
  const link = h("a.button", { href: here({ shown: shown + step }) }, "Show more");
  return h("p.more", link, h("span.quiet", `${count(shown)} of ${count(total)}`));
}
