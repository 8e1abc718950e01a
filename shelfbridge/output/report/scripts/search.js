// Finding a product, and its links in the other shop.

const MATCHES_SHOWN = 8;
const LINKS_SHOWN = 6;
const whose = (product) => (product.side === "ours" ? "Ours" : "Theirs");

function drawResults(passes) {
  const query = $("#query").value.trim();
  const words = folded(query).split(/\s+/).filter(Boolean);
  if (!words.length) return $("#results").replaceChildren();
  const matches = [...rival.ours.products, ...rival.theirs.products].filter((product) => words.every((word) => product.searchText.includes(word)) && passes(product));
  const exact = matches.filter((product) => product.id === query || product.title === query);
  const list = el("ul");
  const draw = (product) => el("li", {}, tag(whose(product)), " ", productName(product), " ", el("span", { className: "quiet small" }, product.brand));
  const more = paged([...new Set([...exact, ...matches])], list, draw, MATCHES_SHOWN);
  $("#results").replaceChildren(el("p", { className: "quiet small", role: "status" }, `${counted(matches.length, "product")} found`), list, more);
}

function linkCard(link, side) {
  const confidence = link.score < 0.005 ? "under 1%" : percent(link.score);
  const heading = [tag(link.same ? "Same product" : "Goes with it"), " ", el("span", { className: "small" }, `Confidence ${confidence}`)];
  const card = productCard("li", link[side], heading, text(`${link.reason[0].toUpperCase()}${link.reason.slice(1)}.`, "small"));
  card.lastChild.append(verdictButtons(link, card));
  return card;
}

function lookUp(product) {
  const side = otherSide(product.side);
  const links = product.links.toSorted((a, b) => b.same - a.same || b.score - a.score);
  $("#results").replaceChildren();
  $("#found").replaceChildren(
    productCard("div", product, tag(whose(product))),
    el("h3", {}, `Its links in ${rival[side].name}`),
    links.length ? cards(links, (link) => linkCard(link, side), LINKS_SHOWN) : text("Nothing there goes with it.", "panel"),
  );
  $("#found").focus({ preventScroll: true });
  $("#search").scrollIntoView();
}

$("#query").oninput = () => drawResults(currentFilter());
$("#query").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("#results button.name")?.click();
};
