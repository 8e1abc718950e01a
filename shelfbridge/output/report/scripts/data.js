// The comparison, which never changes. Products and shops take the place of their numbers.

import { groupBy } from "#collections";
import { $ } from "#dom";
import { unpack } from "#unpack";

export const data = await unpack($("#data"));
export const { products, shops } = data;
export const [ourShop, ...rivals] = shops;

const numbered = (number) => products[number];

for (const [number, shop] of shops.entries()) Object.assign(shop, { number, byId: new Map() });
for (const [number, product] of products.entries()) {
  product.number = number;
  product.shop = shops[product.shop];
  product.shop.byId.set(product.id, product);
}
for (const row of [...data.openings, ...data.onlyOurs]) row.shop = shops[row.shop];
for (const row of [...data.changes, ...data.onlyOurs]) row.product = products[row.product];
for (const row of [...data.shared, ...data.questions]) {
  row.ours = products[row.ours];
  row.theirs = products[row.theirs];
}
for (const [n, gap] of data.gaps.entries()) {
  gap.rank = n + 1;
  for (const list of ["offers", "similar", "nearest"]) gap[list] = gap[list].map(numbered);
  gap.product = gap.offers[0];
}

/** Each shop's published products, the cheapest first and those without a price last. */
export const range = products
  .filter((product) => !product.dropped)
  .sort((a, b) => (a.price ?? Number.MAX_VALUE) - (b.price ?? Number.MAX_VALUE));

/** For each product of ours, its variants' prices at the rivals that sell it. */
export const sharedByOurs = groupBy(data.shared, (row) => row.ours);

const ourMatch = new Map(data.shared.map((row) => [row.theirs, row.ours]));
const gaps = new Map();
for (const gap of data.gaps) {
  for (const product of [...gap.similar, ...gap.offers]) gaps.set(product, gap);
}

export const gapOf = (product) => gaps.get(product);

/** The product itself, and the same one in every other shop; ours first. */
export function everywhere(product) {
  const ours = ourMatch.get(product) ?? product;
  const theirs = sharedByOurs.get(ours)?.map((row) => row.theirs);
  const offers = gapOf(product)?.offers.includes(product) ? gapOf(product).offers : [];
  return [...new Set([ours, ...(theirs ?? offers)])];
}

/** A product's links, variants and price moves, which are unpacked only when they are needed. */
export async function detailsOf({ number }) {
  const block = await unpack($(`#details-${Math.floor(number / data.productsPerBlock)}`));
  const own = (rows) => rows.filter((row) => row.product === number);
  const links = own(block.links).map((link) => ({ ...link, other: products[link.other] }));
  return { links, variants: own(block.variants), moves: own(block.moves) };
}
