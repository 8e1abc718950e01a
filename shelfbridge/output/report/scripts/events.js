// The rivals' changes in a period. As in `changes --by`, every count is of products.

import { cached, distinct } from "#collections";
import { data, rivals } from "#data";
import { day, monday } from "#format";

export const KINDS = {
  new: "Launched",
  price_cuts: "Marked down",
  price_rises: "Price raised",
  sold_out: "Sold out",
  restocked: "Restocked",
  dropped: "Dropped",
  new_variants: "Variants added",
  dropped_variants: "Variants dropped",
};

/** The days on which any of these shops was crawled or imported. */
export const snapshotDates = (shops) => distinct(shops.flatMap((shop) => shop.dates)).sort();

const weekOf = new Map(snapshotDates(rivals).map((date) => [date, monday(date)]));

/** After `since`, and up to `until` if there is one. The page knows nothing before its start. */
export function periodOf(state) {
  const valid = (date) => (/^\d{4}-\d\d-\d\d$/.test(date) && Date.parse(date) ? date : "");
  const since = valid(state.since) || data.since;
  return { since: [since, data.historyStart].sort().at(-1), until: valid(state.until) };
}

export const periodName = ({ since, until }) =>
  until ? `after ${day(since)}, up to ${day(until)}` : `since ${day(since)}`;

const isIn = ({ since, until }, date) => date > since && (!until || date <= until);

/** For each kind, each product's latest change of that kind, the latest first. */
export function changesIn(selection, period) {
  const byKind = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, []]));
  const seen = Object.fromEntries(
    Object.keys(KINDS).map((k) => [k, new Uint8Array(data.products.length)]),
  );
  const rows = data.changes;
  for (let n = rows.length - 1; n >= 0 && rows[n].date > period.since; n--) {
    const { kind, date, product } = rows[n];
    if (!isIn(period, date) || !selection.passes(product) || seen[kind][product.number]) continue;
    seen[kind][product.number] = 1;
    byKind[kind].push(rows[n]);
  }
  return byKind;
}

/** For launches and markdowns: the products of each week, by its Monday. */
export const weeklyChanges = cached((selection) => {
  const weeks = { new: new Map(), price_cuts: new Map() };
  for (const { kind, date, product } of data.changes) {
    if (!(kind in weeks && selection.passes(product))) continue;
    const [byWeek, week] = [weeks[kind], weekOf.get(date)];
    byWeek.set(week, (byWeek.get(week) ?? new Set()).add(product));
  }
  return weeks;
});

/** The kinds that these rivals can show at all. Those of variants are rare, and left to the lists. */
export function mainKinds(shops) {
  const ofStock = shops.some((shop) => hasHistory(shop) && shop.hasStock)
    ? ["sold_out", "restocked"]
    : [];
  return ["new", "price_cuts", "price_rises", ...ofStock, "dropped"];
}

export const hasHistory = (shop) => shop.dates.length > 1;

/** A rival that nobody looked at is not one that stood still. */
export function historyCaveats(selection, period) {
  return selection.rivals.flatMap((shop) => {
    if (!shop.dates.length)
      return `${shop.name} is a file, which has no history. Import or crawl it each week to see its changes.`;
    if (!hasHistory(shop))
      return `${shop.name} has no history yet: changes show from its second crawl or import on.`;
    const wasSeen = shop.dates.some((date) => isIn(period, date));
    if (!wasSeen) return `${shop.name} was not crawled or imported ${periodName(period)}.`;
    return shop.hasStock ? [] : `${shop.name} does not state its stock, so no sell-outs are known.`;
  });
}
