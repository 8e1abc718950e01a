// When the data was collected, what narrowed it, and what it lacks.

import { distinct } from "#collections";
import { data, shops } from "#data";
import { dayAndYear, listed } from "#format";

export function collected({ dates }) {
  return dates.length ? `collected ${dayAndYear(dates.at(-1))}` : "from a file, date unknown";
}

export function provenance() {
  const dates = distinct(shops.map(collected));
  const each = shops.map((shop) => `${shop.name}: ${collected(shop)}.`).join(" ");
  const all = shops[0].dates.length
    ? `Data ${dates[0]}.`
    : "From files, which do not say when they were collected.";
  const names = listed(data.narrowedTo.map((name) => `“${name}”`));
  return `${dates.length > 1 ? each : all}${names && ` Narrowed by --category to ${names}.`}`;
}

export function caveatsOf(selection) {
  const names = selection.shops.filter((shop) => !shop.hasPictures).map((shop) => shop.name);
  return [
    ...data.caveats,
    ...(names.length ? [`There are no pictures for ${listed(names)}.`] : []),
  ];
}
