// The filters: a chip for each, and the dialog in which a value is chosen.

import { collator, distinct } from "#collections";
import { data, rivals } from "#data";
import { $, h, redraw } from "#dom";
import { count, folded } from "#format";
import { hint } from "#parts";
import { searchBox } from "#search";
import { select } from "#selection";
import { FILTERS, here } from "#state";

const CHOICES_SHOWN = 100;
const LABELS = {
  rival: "Rival",
  type: "Type",
  category: "Category",
  brand: "Brand",
  band: "Price",
  colour: "Colour",
  size: "Size",
};
/** These come from a cell of a chart, and narrow only its list of products. */
export const SEGMENTS = ["band", "colour", "size"];

const isOffered = {
  rival: rivals.length > 1,
  type: true,
  category: data.categories.length > 0,
  brand: data.products.some((product) => product.brand),
};

export function filterBar(state, selection) {
  const values = { ...state, ...selection.filters };
  const active = [...FILTERS, ...SEGMENTS].filter((name) => values[name]);
  const none = Object.fromEntries(active.map((name) => [name, ""]));
  return [
    Object.keys(LABELS)
      .filter((name) => values[name] || isOffered[name])
      .map((name) => chip(name, values[name], state)),
    active.length > 1 && h("a.clear", { href: here({ ...none, shown: "" }) }, "Clear all"),
  ];
}

/** Bands differ from type to type, so a band goes with its type. */
const changed = (name, value) =>
  here({ ...(name === "type" && { band: "" }), [name]: value, shown: "" });

function chip(name, value, state) {
  const text = value ? [`${LABELS[name]}: `, h("b", h("bdi", value))] : LABELS[name];
  const attributes = {
    "aria-haspopup": "dialog",
    "data-key": name,
    onclick: () => pick(name, state),
  };
  const remove = {
    href: changed(name, ""),
    "aria-label": `Remove the ${name} filter`,
    "data-key": name,
  };
  return h(
    value ? "span.chip.active" : "span.chip",
    isOffered[name] ? h("button", attributes, text) : h("span", text),
    value && h("a", remove, "×"),
  );
}

/** The values that the other filters leave, so that no choice leads to nothing. */
function choicesOf(name, state) {
  if (name === "rival") return rivals.map((shop) => shop.name);
  const { products } = select({ ...state, [name]: "" });
  const values = name === "category" ? categoryLevels(products) : products.map((p) => p[name]);
  return distinct(values).filter(Boolean).sort(collator.compare);
}

function categoryLevels(products) {
  const paths = distinct(distinct(products.map((product) => product.categories)).flat());
  return paths.flatMap((path) =>
    path.split(" > ").map((_, n, all) => all.slice(0, n + 1).join(" > ")),
  );
}

function pick(name, state) {
  const dialog = $("#picker");
  const choices = choicesOf(name, state);
  const onclick = () => dialog.close();
  function choice(value) {
    const current = value === state[name] ? "true" : null;
    const link = { href: changed(name, value), "aria-current": current, onclick };
    const last = name === "category" ? value.lastIndexOf(" > ") + 1 : 0;
    const parents = last > 0 && h("span.quiet", value.slice(0, last + 1));
    return h("li", h("a", link, parents, value.slice(last && last + 1)));
  }
  function results(query) {
    const found = query
      ? choices.filter((value) => folded(value).includes(folded(query)))
      : choices;
    const unseen = found.length - CHOICES_SHOWN;
    return [
      h("ul.choices", found.slice(0, CHOICES_SHOWN).map(choice)),
      unseen > 0 && hint(`Type to find the other ${count(unseen)}.`),
      !found.length && hint("None under the other filters."),
    ];
  }
  const close = h("button.close", { onclick, "aria-label": "Close" }, "×");
  redraw(dialog, h("div.sheet", searchBox(LABELS[name], "", results), close));
  dialog.showModal();
}
