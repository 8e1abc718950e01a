// Look up: any product of any shop, whatever the filters.

import { h } from "#dom";
import { counted } from "#format";
import { firstOf, hint, moreLink, shopName } from "#parts";
import { facts, priceOf, productLine } from "#products";
import { search, searchBox } from "#search";
import { currentState, remember } from "#state";

const RESULTS_SHOWN = 20;

export function lookUpView(state, selection) {
  function results(query) {
    if (query !== (currentState().q ?? "")) remember({ q: query, shown: "" });
    if (!query)
      return hint("See any product's prices, history and links, and correct what is wrong.");
    const found = search(query);
    const shown = found.slice(0, firstOf(currentState(), RESULTS_SHOWN));
    return [
      h("p.total", { role: "status" }, `${counted(found.length, "product")} found`),
      !found.length &&
        hint(
          "All shops were searched, whatever the filters. Unpublished products are not in the report.",
        ),
      h(
        "ul.found",
        shown.map((product) => result(product, selection)),
      ),
      moreLink(shown.length, found.length, RESULTS_SHOWN),
    ];
  }
  return [h("h2", "Look up"), searchBox("Title, brand or id", state.q ?? "", results)];
}

function result(product, selection) {
  const outside = product.selected ? "Outside your filters" : "Outside this report's --category";
  return h(
    "li",
    productLine(product, facts(product.brand, product.type, product.id)),
    h(
      "div.aside",
      product.dropped && h("span.tag", "Dropped"),
      !selection.passes(product) && h("span.tag", outside),
      shopName(product.shop),
      h("b", priceOf(product)),
    ),
  );
}
