// A product as a picture, a line, a card and a table's columns.

import { shops } from "#data";
import { h } from "#dom";
import { money } from "#format";
import { here } from "#state";

export const titleOf = (product) => product.title || `Product ${product.id}`;
export const priceOf = (product) => money(product.price, product.currency);
export const productKey = (product) => `${product.shop.number}:${product.id}`;
export const productAddress = (product) => here({ open: productKey(product), carry: "" });

export function productAt(key = "") {
  const [, shop, id] = key.match(/^(\d+):(.*)$/s) ?? [];
  return shops[shop]?.byId.get(id);
}

/** Initials stand in until the picture has loaded, and for good if it never does. */
export function picture(product) {
  if (!product.shop.hasPictures) return null;
  const initials = (product.title.match(/(?<![\p{L}\p{N}'’])\p{L}/gu) ?? []).slice(0, 2).join("");
  const onload = (event) => event.target.classList.add("loaded");
  const isPicture = /^(https?:\/\/|data:image\/)/i.test(product.image);
  const image = isPicture && h("img", { loading: "lazy", alt: "", onload, src: product.image });
  return h("span.picture", { "aria-hidden": true, "data-initials": initials.toUpperCase() }, image);
}

export function productLink(product, label = titleOf(product)) {
  const attributes = { href: productAddress(product), "data-key": `open ${product.number}` };
  return h("a.name", attributes, h("bdi", label));
}

export function shopPageLink({ url }) {
  const attributes = { href: url, target: "_blank", rel: "noopener" };
  return /^https?:\/\//i.test(url) && h("a", attributes, "Shop page ↗");
}

export const facts = (...parts) =>
  h(
    "span.facts",
    parts.filter(Boolean).map((part, n) => [n > 0 && " · ", h("bdi", part)]),
  );

export const productLine = (product, ...details) =>
  h("div.product", picture(product), h("div", productLink(product), details));

export const productCard = (product, ...details) =>
  h("li.card", picture(product), productLink(product), details);

/** One column for the page, and those that identify the product in a file. */
export function productColumns(productOf, detailsOf = () => null) {
  const saved = (name, value) => ({ name, only: "file", value: (row) => value(productOf(row)) });
  return [
    saved("id", (product) => product.id),
    {
      name: "title",
      label: "Product",
      width: "wide",
      value: (row) => productOf(row).title,
      cell: (row) => {
        const product = productOf(row);
        return productLine(product, facts(product.brand, product.type), detailsOf(row));
      },
    },
    saved("brand", (product) => product.brand),
    saved("type", (product) => product.type),
    saved("category", (product) => product.categories.join("|")),
    saved("url", (product) => product.url),
  ];
}

export function moneyColumn(name, label, value, currencyOf) {
  return { name, label, value, numeric: true, cell: (row) => money(value(row), currencyOf(row)) };
}

export function priceColumns(productOf) {
  const currency = (row) => productOf(row).currency;
  return [
    moneyColumn("price", "Price", (row) => productOf(row).price, currency),
    { name: "currency", only: "file", value: currency },
  ];
}
