// Grouping, ordering and caching lists.

export const collator = new Intl.Collator(undefined, { numeric: true });

export const mean = (numbers) => numbers.reduce((sum, n) => sum + n, 0) / numbers.length;
export const distinct = (items) => [...new Set(items)];

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function addTo(groups, key, item) {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** Of numbers in ascending order, interpolated as pandas does. */
export function quantile(sorted, share) {
  const position = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

/** The first `size` items by `compare`. Sorting 60,000 rows to show 25 would be felt. */
export function smallest(items, compare, size) {
  let kept = [];
  let limit;
  for (const item of items) {
    if (limit !== undefined && compare(item, limit) >= 0) continue;
    if (kept.push(item) > 4 * size) {
      kept = kept.sort(compare).slice(0, size);
      limit = kept.at(-1);
    }
  }
  return kept.sort(compare).slice(0, size);
}

/** A function of one object, worked out once for each. */
export function cached(compute) {
  const results = new WeakMap();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}
