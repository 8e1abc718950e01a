// The rows of `mix`, counted from the selection. Which of them are openings was decided beforehand.

import { cached, collator, groupBy, quantile } from "#collections";
import { data, ourShop } from "#data";

const openingsByType = groupBy(data.openings, (opening) => opening.type);

/** A list of products for each shop, by the shop's number. */
const byShop = () => data.shops.map(() => []);

/** Each `type` with its `products` by shop and its `openings`; the largest opening first. */
export const typeRows = cached((selection) => {
  const rows = new Map();
  for (const product of selection.products) {
    const { type, shop } = product;
    if (!rows.has(type)) rows.set(type, { type, products: byShop(), size: 0 });
    const row = rows.get(type);
    row.products[shop.number].push(product);
    row.size++;
  }
  for (const row of rows.values()) {
    const all = openingsByType.get(row.type) ?? [];
    row.openings = all.filter((opening) => row.products[opening.shop.number].length);
    row.opening = openingIn(row, "");
    row.bandOpening = openingIn(row, "band");
  }
  const score = (row, name) => row[name]?.score ?? 0;
  return [...rows.values()].sort(
    (a, b) =>
      score(b, "opening") - score(a, "opening") ||
      score(b, "bandOpening") - score(a, "bandOpening") ||
      b.size - a.size ||
      collator.compare(a.type, b.type),
  );
});

/** The type's largest opening by `band`, `colour` or `size`, or as a whole if `by` is empty. */
export function openingIn(row, by, segment) {
  return row.openings.find((o) => o.by === by && (segment === undefined || o.segment === segment));
}

/** For each band, colour or size: its products by shop. */
export function segmentsOf(products, by) {
  const segments = new Map();
  for (const product of products) {
    for (const segment of product[by]) {
      if (!segments.has(segment)) segments.set(segment, byShop());
      segments.get(segment)[product.shop.number].push(product);
    }
  }
  return segments;
}

/** The number of each shop's products in the selection. */
export const shopSizes = cached((selection) =>
  data.shops.map(({ number }) =>
    typeRows(selection).reduce((sum, row) => sum + row.products[number].length, 0),
  ),
);

/** In ascending order, and only those in their shop's own currency. */
export const pricesOf = (products) =>
  products.filter((p) => p.price !== null && p.currency === p.shop.currency).map((p) => p.price);

export function medianPrice(products) {
  const prices = pricesOf(products);
  return prices.length ? quantile(prices, 0.5) : null;
}

/** One opening for each type that has any, with the two counts that make it. */
export function openingsOf(selection) {
  return typeRows(selection).flatMap((row) => {
    const opening = row.opening ?? row.bandOpening;
    if (!opening) return [];
    const band = opening.by ? opening.segment : "";
    const size = (shop) =>
      row.products[shop.number].filter((p) => !band || p.band[0] === band).length;
    const counts = { ours: size(ourShop), theirs: size(opening.shop) };
    return counts.theirs ? [{ ...opening, band, ...counts }] : [];
  });
}
