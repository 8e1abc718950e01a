// For each type, every shop's prices from entry to top, on one logarithmic scale.

import { typeHeading } from "#charts/grid";
import { quantile } from "#collections";
import { h, svg } from "#dom";
import { shortMoney } from "#format";
import { marker, productsAddress, shopName, shopStyle } from "#parts";
import { pricesOf } from "#types";

const MAX_RUNGS = 60;
const STEPS = Object.entries({ Entry: 0, Median: 0.5, Top: 1 });

export function priceLadders(rows, selection) {
  const header = h(
    "span.steps.quiet",
    STEPS.map(([label]) => h("span", label)),
  );
  const drawn = rows.map((row) => h("li", typeHeading(row), h("div", laddersOf(row, selection))));
  return [h("div.ladder.head", { "aria-hidden": true }, header), h("ul.by-type", drawn)];
}

function laddersOf(row, selection) {
  const prices = selection.shops.map((shop) => pricesOf(row.products[shop.number]));
  const ends = prices.flatMap((own) => (own.length ? [own[0], own.at(-1)] : [])).map(Math.log);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const x = (price) => (high > low ? (100 * (Math.log(price) - low)) / (high - low) : 50);
  return selection.shops.map((shop, n) => {
    if (!prices[n].length) {
      const missing = row.products[shop.number].length ? "No prices" : "None";
      return h("div.ladder", shopName(shop), h("span.quiet", missing));
    }
    const href = productsAddress({ type: row.type, shop: shop.number, sort: "price" });
    const steps = STEPS.map(([label, share]) =>
      h(
        "span",
        h("span.unseen", ` ${label} `),
        shortMoney(quantile(prices[n], share), shop.currency),
      ),
    );
    return h(
      "a.ladder",
      { href },
      shopName(shop),
      rungs(shop, prices[n], x),
      h("span.steps", steps),
    );
  });
}

/** A tick for each product, or for a sample of many, and the shop's marker at the median. */
function rungs(shop, prices, x) {
  const step = Math.ceil(prices.length / MAX_RUNGS);
  const ticks = [...prices.filter((_, n) => n % step === 0), prices.at(-1)];
  const d = `M${x(prices[0])} 5H${x(prices.at(-1))}${ticks.map((p) => `M${x(p)} 2v6`).join("")}`;
  const frame = { viewBox: "0 0 100 10", preserveAspectRatio: "none", "aria-hidden": true };
  const median = h("span.median", { style: `left:${x(quantile(prices, 0.5))}%` }, marker(shop));
  return h(`span.rungs.${shopStyle(shop)}`, svg("svg", frame, svg("path", { d })), median);
}
