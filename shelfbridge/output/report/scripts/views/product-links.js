// Correcting the open product: its links, and which of ours a gap really is.

import { answerButtons, answerTag } from "#answers";
import { distinct } from "#collections";
import { answer, answerTo, correctedPairs } from "#corrections";
import { ourShop } from "#data";
import { h } from "#dom";
import { percent, sentence } from "#format";
import { hint, shopName } from "#parts";
import { facts, priceOf, productAddress, productLine } from "#products";
import { search, searchBox } from "#search";

const CANDIDATES_SHOWN = 6;

export const carriedAs = (product) =>
  correctedPairs()
    .filter((pair) => pair.theirs === product && pair.answer === "same")
    .map((pair) => pair.ours);

/** The answer holds for every rival that sells the gap, or the next one would take its place. */
export function carryChooser(product, gap, links) {
  const offers = gap.offers.includes(product) ? gap.offers : [product];
  const chosen = carriedAs(product);
  const pairs = (ours) => offers.map((theirs) => ({ ours, theirs }));
  function candidate(ours) {
    const isChosen = chosen.includes(ours);
    const onclick = () => {
      if (chosen.length) answer(chosen.flatMap(pairs), "");
      if (!isChosen) answer(pairs(ours), "same");
    };
    const attributes = { onclick, "aria-pressed": isChosen, "data-key": `carry as ${ours.number}` };
    return h(
      "li",
      productLine(ours, facts(ours.brand, ours.id, priceOf(ours))),
      h("button", attributes, "This one"),
    );
  }
  function results(query) {
    const found = query
      ? search(query)
      : distinct([...chosen, ...gap.nearest, ...links.map((link) => link.other)]);
    const ours = found.filter((other) => other.shop === ourShop && !other.dropped);
    return ours.length
      ? h("ul.found", ours.slice(0, CANDIDATES_SHOWN).map(candidate))
      : hint("Search our range for it.");
  }
  return [
    chosen.length > 0 &&
      h("p.tag.said-same", "You said: we carry this. It leaves the ideas in the next report."),
    searchBox("Our title, brand or id", "", results),
    h("p", h("a", { href: productAddress(product) }, "Back to the product")),
  ];
}

export function linkList(product, links) {
  const isOurs = product.shop === ourShop;
  const [own, other] = isOurs ? ["ours", "theirs"] : ["theirs", "ours"];
  const corrected = correctedPairs()
    .filter((pair) => pair[own] === product)
    .map((pair) => pair[other]);
  const found = links.toSorted(
    (a, b) => (b.relation === "same") - (a.relation === "same") || b.score - a.score,
  );
  const linked = distinct([...found.map((link) => link.other), ...corrected]);
  if (!linked.length) return hint("Nothing in the other shops goes with it.");
  const items = linked.map((each) => {
    const pair = { [own]: product, [other]: each };
    // A correction outranks the method, so the method's own claim is not shown beside it.
    const claim = answerTo(pair)
      ? answerTag(pair)
      : claimOf(found.find((link) => link.other === each));
    const about = h("span.facts", shopName(each.shop), " ", priceOf(each));
    return h("li.link", productLine(each, about, h("div.small", claim)), answerButtons(pair));
  });
  return h("ul.found", items);
}

function claimOf({ relation, score, reason }) {
  const confidence = score < 0.01 ? "under 1%" : percent(score);
  const label =
    { same: "Same product", unsure: "May be the same" }[relation] ?? `Goes with it, ${confidence}`;
  return [h("span.tag", label), " ", h("span.quiet", sentence(reason))];
}
