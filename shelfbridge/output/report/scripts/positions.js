// Our price position: each shared product against all the rivals that sell it.

import { cached, groupBy, mean } from "#collections";
import { sharedByOurs } from "#data";
import { rounded } from "#format";

export const POSITIONS = {
  dearer: { label: "We cost more", summary: "cost more", sign: 1 },
  level: { label: "Same price", summary: "cost the same", sign: 0 },
  cheaper: { label: "We cost less", summary: "cost less", sign: -1 },
  unknown: { label: "Not compared", sign: null },
};

/** A row for each shared product of ours, with our dearest first, and the rows of each position. */
export const positionsOf = cached((selection) => {
  const all = [];
  for (const [product, rows] of sharedByOurs) {
    const passing = rows.filter(selection.passesPair);
    if (passing.length) all.push(position(product, passing));
  }
  all.sort((a, b) => (b.relative ?? -2) - (a.relative ?? -2));
  const bySign = groupBy(all, (row) =>
    row.difference === null ? null : Math.sign(row.difference),
  );
  const parts = Object.entries(POSITIONS).map(([name, { sign }]) => [name, bySign.get(sign) ?? []]);
  return { all, ...Object.fromEntries(parts) };
});

/** The variant in which we are furthest above the cheapest rival stands for the product. */
function position(product, rows) {
  let worst;
  for (const row of rows) {
    if (row.difference !== null && !(row.relative <= worst?.relative)) worst = row;
  }
  const offers = rows.filter((row) => row.difference !== null && row.variant === worst.variant);
  return {
    product,
    rows,
    offers,
    ourPrice: worst?.ourPrice ?? product.price,
    cheapest: worst?.price ?? null,
    average: worst ? rounded(mean(offers.map((offer) => offer.price)), 2) : null,
    place: worst ? 1 + offers.filter((offer) => offer.difference > 0).length : null,
    difference: worst?.difference ?? null,
    relative: worst?.relative ?? null,
  };
}

/** The variant that a row shows; empty if all of them have those prices. */
export function variantOf({ rows, offers }) {
  const isShown = (row) =>
    offers.some(
      (o) => o.theirs === row.theirs && o.price === row.price && o.ourPrice === row.ourPrice,
    );
  return rows.every((row) => row.difference === null || isShown(row)) ? "" : offers[0].variant;
}

/** For each rival, the products that it shares, and the `price_index` of `mix` over them. */
export const priceIndexes = cached((selection) =>
  selection.rivals.map((shop) => {
    let [shared, compared, total] = [0, 0, 0];
    for (const { rows } of positionsOf(selection).all) {
      let [isShared, variants, sum] = [false, 0, 0];
      for (const { theirs, relative } of rows) {
        if (theirs.shop !== shop) continue;
        isShared = true;
        variants += relative !== null;
        sum += Math.log1p(relative ?? 0);
      }
      shared += isShared;
      compared += variants > 0;
      total += variants ? sum / variants : 0;
    }
    return { shop, shared, index: compared ? Math.exp(total / compared) : null };
  }),
);
