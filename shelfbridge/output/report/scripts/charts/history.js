// One product's price over time, in each shop that sells it.

import { h, svg } from "#dom";
import { snapshotDates } from "#events";
import { day, shortMoney } from "#format";
import { hint, shopName, shopStyle } from "#parts";

const [WIDTH, HEIGHT] = [520, 160];
const [LEFT, RIGHT, TOP, BOTTOM] = [72, WIDTH - 10, 12, HEIGHT - 34];
const LINE_HEIGHT = 16;
/** The axis covers at least this share of the price, so that a small move looks small. */
const MIN_SPAN = 0.3;

/** From each product with its `moves`. The first decides the currency. */
export function priceHistory(offers) {
  const { currency } = offers[0].product;
  const series = offers
    .filter(({ product }) => product.currency === currency)
    .map(({ product, moves }) => ({ shop: product.shop, steps: stepsOf(product, moves) }))
    .sort((a, b) => a.shop.number - b.shop.number);
  const dates = snapshotDates(series.map(({ shop }) => shop));
  const prices = series.flatMap(({ steps }) => steps.map((step) => step.price)).filter(Boolean);
  if (!prices.length) return null;
  if (dates.length < 2)
    return hint("There is no price history: it needs crawls or imports of two days.");

  const [low, high] = [Math.min(...prices), Math.max(...prices)];
  const [start, end] = [dates[0], dates.at(-1)].map(Date.parse);
  const x = (date) =>
    LEFT + (RIGHT - LEFT) * (date ? (Date.parse(date) - start) / (end - start) : 1);
  const span = Math.max(high - low, MIN_SPAN * high);
  const y = (price) => (BOTTOM + TOP) / 2 - ((BOTTOM - TOP) * (price - (low + high) / 2)) / span;
  const levels = (y(low) - y(high) > LINE_HEIGHT ? [low, high] : [high]).map((price) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(price)}H${RIGHT}` }),
    svg(
      "text",
      { x: LEFT - 8, y: y(price) + 4, "text-anchor": "end" },
      shortMoney(price, currency),
    ),
  ]);
  const chart = svg(
    "svg",
    { class: "history", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true },
    levels,
    svg("text", { x: LEFT, y: HEIGHT - 8 }, day(dates[0])),
    svg("text", { x: RIGHT, y: HEIGHT - 8, "text-anchor": "end" }, day(dates.at(-1))),
    series.map(({ shop, steps }) => line(shop, stepPath(steps, x, y))),
  );
  return [
    chart,
    h(
      "ul.in-words",
      series.map((each) => inWords(each, currency)),
    ),
  ];
}

const line = (shop, d) => svg("path", { class: `series ${shopStyle(shop)}`, d });

/** The price from each day on, and on the shop's last day. A file's steps have no date. */
function stepsOf(product, moves) {
  const { dates } = product.shop;
  const last = moves.at(-1);
  // The store has the shop's own currency, which --rate may have converted since.
  const isConverted = last?.after && product.price && last.currency !== product.currency;
  const rate = isConverted ? product.price / last.after : 1;
  const step = (date, price) => ({ date, price: price && price * rate });
  const first = step(dates[0], moves.length ? moves[0].before : product.price);
  const steps = [first, ...moves.map((move) => step(move.date, move.after))];
  return [...steps, { ...steps.at(-1), date: dates.at(-1) }];
}

function stepPath(steps, x, y) {
  const pieces = steps.map(({ date, price }, n) => {
    const isJoined = steps[n - 1]?.price;
    if (!price) return isJoined ? `H${x(date)}` : "";
    return isJoined ? `H${x(date)}V${y(price)}` : `M${x(date)} ${y(price)}h0`;
  });
  return pieces.join("");
}

/** The line as text, which is also its legend. */
function inWords({ shop, steps }, currency) {
  const words = steps.slice(0, -1).map(({ date, price }, n) => {
    const amount = price ? shortMoney(price, currency) : "not listed";
    return n ? `${amount} on ${day(date)}` : amount;
  });
  const sample = svg("svg", { viewBox: "0 0 30 8", "aria-hidden": true }, line(shop, "M3 4h24"));
  const steady = shop.dates.length > 1 ? " throughout" : ", no history";
  return h(
    "li",
    sample,
    shopName(shop),
    h("span.quiet", words.join(" → "), words.length === 1 && steady),
  );
}
