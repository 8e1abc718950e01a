// Launches and markdowns, week by week.

import { data } from "#data";
import { h } from "#dom";
import { KINDS, weeklyChanges } from "#events";
import { addDays, count, day, monday } from "#format";
import { viewAddress } from "#state";

const MAX_LABELS = 9;
const MAX_WEEKS_SIDE_BY_SIDE = 13;

export function weeklyCharts(selection, period) {
  // A shop's first snapshot shows no changes.
  const dates = selection.rivals.flatMap((shop) => shop.dates.slice(1));
  const seen = new Set(dates.filter((date) => date > data.historyStart).map(monday));
  if (!seen.size) return null;
  const ordered = [...seen].sort();
  const weeks = [ordered[0]];
  while (weeks.at(-1) < ordered.at(-1)) weeks.push(addDays(weeks.at(-1), 7));
  const labelled = (n) => (weeks.length - 1 - n) % Math.ceil(weeks.length / MAX_LABELS) === 0;

  const charts = Object.entries(weeklyChanges(selection)).map(([kind, byWeek]) => {
    const tallest = Math.max(1, ...[...byWeek.values()].map((products) => products.size));
    const columns = weeks.map((week, n) => {
      const label = h(labelled(n) ? "span.week" : "span.unseen", day(week));
      if (!seen.has(week)) return h("span.column.quiet", { title: "Not collected" }, "–", label);
      return column(kind, week, byWeek.get(week)?.size ?? 0, tallest, period, label);
    });
    return h(
      "section.panel",
      h("h3", `${KINDS[kind]}, by week`),
      h("div.weeks", h("div", columns)),
    );
  });
  return h(weeks.length > MAX_WEEKS_SIDE_BY_SIDE ? "div.charts" : "div.charts.paired", charts);
}

function column(kind, week, size, tallest, period, label) {
  const [since, until] = [addDays(week, -1), addDays(week, 6)];
  const isChosen = week > period.since && (!period.until || week <= period.until);
  const attributes = {
    href: viewAddress("changes", { tab: kind, since, until }),
    "data-key": `${kind} ${week}`,
  };
  const stack = h("span.stack", { style: `height:${(5 * size) / tallest}rem` });
  const words = h("span.unseen", ` ${KINDS[kind].toLowerCase()} in the week of `);
  return h(
    isChosen ? "a.column.chosen" : "a.column",
    attributes,
    h("span.n", count(size)),
    words,
    stack,
    label,
  );
}
