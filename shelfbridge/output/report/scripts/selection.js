// What the filters leave. Every count, list and download is made from one selection.

import { data, ourShop, products, range, rivals } from "#data";
import { FILTERS } from "#state";

let last = {};
let unfiltered;

/** The same object for as long as the filters stay, so that what follows from it can be cached. */
export function selectionOf(state) {
  const values = FILTERS.map((name) => state[name]);
  if (!values.some(Boolean)) {
    unfiltered ??= select({});
    return unfiltered;
  }
  const key = JSON.stringify(values);
  if (key !== last.key) last = { key, selection: select(state) };
  return last.selection;
}

export function select({ rival, type, category, brand }) {
  const named = rivals.filter((shop) => shop.name === rival);
  const shown = named.length ? named : rivals;
  const inCategory = category ? categoryTest(category) : () => true;
  const test = (product) =>
    product.selected &&
    (product.shop === ourShop || shown.includes(product.shop)) &&
    (!type || product.type === type) &&
    (!brand || product.brand === brand) &&
    inCategory(product);
  // Once for each product: its changes, prices and gaps then only look the answer up.
  const passing = new Uint8Array(products.map(test));
  const passes = (product) => passing[product.number] === 1;
  return {
    filters: { rival: named[0]?.name, type, category, brand },
    rivals: shown,
    shops: [ourShop, ...shown],
    products: range.filter(passes),
    passes,
    passesPair: ({ ours, theirs }) =>
      shown.includes(theirs.shop) && (passes(ours) || passes(theirs)),
  };
}

/** As `--category`: a shop that lacks it gives its products of the types found in the others. */
function categoryTest(name) {
  const labels = new Set(data.categories.find((category) => category.name === name)?.labels);
  const isLabelled = products.map(
    (product) => labels.has(product.type) || product.categories.some((path) => labels.has(path)),
  );
  const [shops, types] = [new Set(), new Set()];
  for (const { number, dropped, shop, type } of products) {
    if (dropped || !isLabelled[number]) continue;
    shops.add(shop);
    types.add(type);
  }
  return ({ number, shop, type }) => isLabelled[number] || (!shops.has(shop) && types.has(type));
}
