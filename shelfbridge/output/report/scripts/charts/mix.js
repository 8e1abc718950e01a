// The colour or size mix: the share of each shop's products that comes in each.

import { countLine, openingTag } from "#charts/grid";
import { collator } from "#collections";
import { h } from "#dom";
import { listed, percent } from "#format";
import { firstOf, hint, moreLink, notice, productsAddress } from "#parts";
import { openingIn, segmentsOf, typeRows } from "#types";

const SEGMENTS_SHOWN = 24;
const LETTER_SIZES = ["XXS", "XS", "S", "M", "L", "XL", "XXL", "3XL"];
const SWATCHES = {
  Black: "#222",
  White: "#fff",
  Grey: "#999",
  Beige: "#d9c3a0",
  Brown: "#7a5230",
  Red: "#b8292f",
  Pink: "#eea3b5",
  Orange: "#e07b2c",
  Yellow: "#ecc936",
  Green: "#4d8a49",
  Blue: "#35599f",
  Purple: "#8458a8",
  Gold: "#c8a23c",
  Silver: "#c9ccd1",
  Multicolour: "conic-gradient(#b8292f, #ecc936, #4d8a49, #35599f, #b8292f)",
};

export function segmentMix(by, state, selection) {
  const totals = [];
  for (const { shop, [by]: values } of selection.products) {
    if (values.length) totals[shop.number] = (totals[shop.number] ?? 0) + 1;
  }
  if (!totals.length) return notice(`None of these products states its ${by}.`);
  const shops = selection.shops.filter((shop) => totals[shop.number]);
  const silent = selection.shops.filter((shop) => !shops.includes(shop)).map((shop) => shop.name);

  const all = [...segmentsOf(selection.products, by)].map(([segment, products]) => {
    const shares = shops.map(({ number }) => products[number].length / totals[number]);
    return { segment, products, shares, largest: Math.max(...shares) };
  });
  const shown = all.sort((a, b) => b.largest - a.largest).slice(0, firstOf(state, SEGMENTS_SHOWN));
  const widest = shown[0].largest;
  if (by === "size") shown.sort((a, b) => compareSizes(a.segment, b.segment));

  function cell({ segment, products, shares }) {
    const isOpening = selection.filters.type && openingIn(typeRows(selection)[0], by, segment);
    const swatch =
      by === "colour" && h("span.swatch", { style: `background:${SWATCHES[segment]}` });
    const lines = shops.map((shop, n) =>
      countLine(
        shop,
        products[shop.number].length,
        shares[n] / widest,
        h("span.share", percent(shares[n])),
      ),
    );
    const name = h("span.band", h("b", swatch, segment), isOpening && openingTag());
    return h(
      isOpening ? "a.cell.opening" : "a.cell",
      { href: productsAddress({ [by]: segment }) },
      name,
      lines,
    );
  }

  return [
    silent.length > 0 && hint(`No ${by} is stated here for ${listed(silent)}.`),
    h("div.segments", shown.map(cell)),
    moreLink(shown.length, all.length, SEGMENTS_SHOWN),
  ];
}

function compareSizes(a, b) {
  const rank = (size) =>
    LETTER_SIZES.includes(size) ? LETTER_SIZES.indexOf(size) : LETTER_SIZES.length;
  return rank(a) - rank(b) || collator.compare(a, b);
}
