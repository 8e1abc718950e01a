// Finding products by title, brand or id.

import { products } from "#data";
import { h, redraw } from "#dom";
import { folded } from "#format";

const texts = products.map(({ title, brand, id }) => folded(`${title} ${brand} ${id}`));

/** The products that have every word, with an exact id or title first. */
export function search(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const [exact, others] = [[], []];
  for (const product of words.length ? products : []) {
    if (!words.every((word) => texts[product.number].includes(word))) continue;
    (product.id === query || product.title === query ? exact : others).push(product);
  }
  return exact.concat(others);
}

/** A field, and below it `resultsOf` its text. Enter chooses the first result. */
export function searchBox(label, value, resultsOf) {
  const results = h("div.results", resultsOf(value));
  const field = h("input", {
    type: "search",
    autocomplete: "off",
    "data-key": label,
    value,
    oninput: () => redraw(results, resultsOf(field.value.trim())),
    onkeydown: (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      results.querySelector("a")?.click();
    },
  });
  return [h("label.search", label, field), results];
}
