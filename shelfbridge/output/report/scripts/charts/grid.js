// Types by price bands, with each shop's products in each cell.

import { data } from "#data";
import { h } from "#dom";
import { count } from "#format";
import { bar, marker, productsAddress } from "#parts";
import { openingIn, segmentsOf, shopSizes } from "#types";

export function priceBandGrid(rows, selection) {
  const sizes = shopSizes(selection);
  const share = (products, { number }) => products[number].length / (sizes[number] || 1);
  const grid = rows.map((row) => ({ row, cells: cellsOf(row) }));
  const shares = grid.flatMap(({ cells }) =>
    cells.flatMap(({ products }) => selection.shops.map((shop) => share(products, shop))),
  );
  const widest = Math.max(...shares);

  function cell(type, { band, products, opening }) {
    const lines = selection.shops.map((shop) =>
      countLine(shop, products[shop.number].length, share(products, shop) / widest),
    );
    return h(
      opening ? "a.cell.opening" : "a.cell",
      { href: productsAddress({ type, band }) },
      h("span.band", h("span.unseen", `${type} `), bandName(band), opening && openingTag()),
      lines,
    );
  }

  const drawn = grid.map(({ row, cells }) =>
    h(
      "li",
      typeHeading(row),
      h(
        "div.cells",
        cells.map((each) => cell(row.type, each)),
      ),
    ),
  );
  return h("ul.by-type", drawn);
}

function cellsOf(row) {
  const bands = data.hasBands ? [...segmentsOf([].concat(...row.products), "band")] : [];
  if (!bands.length) return [{ band: "", products: row.products }];
  const price = ({ products }) => products.find((own) => own.length)[0].price;
  return bands
    .map(([band, products]) => ({ band, products, opening: openingIn(row, "band", band) }))
    .sort((a, b) => price(a) - price(b));
}

/** "from $50 to under $90" is too long for a phone's cell. */
function bandName(band) {
  const short = band.replace(/^from (.+) to under (.+)$/, "$1 – $2").replace(/^at /, "");
  return short.charAt(0).toUpperCase() + short.slice(1) || "Any price";
}

export const openingTag = () => h("span.tag.opening", "Opening");

export function typeHeading({ type, opening }) {
  return h("h3", h("a", { href: productsAddress({ type }) }, type), " ", opening && openingTag());
}

export function countLine(shop, number, width, ...more) {
  const figure = h(number ? "span.n" : "span.n.quiet", count(number));
  const name = h("span.unseen", ` ${shop.label} `);
  return h("span.line", marker(shop), name, bar(shop, width), figure, " ", more);
}
