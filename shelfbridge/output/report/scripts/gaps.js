// The summary, and what to stock.

function gapsOf(side) {
  const [own, other] = [rival[side].products, rival[otherSide(side)].products];
  return rival[side === "theirs" ? "gaps" : "onlyOurs"].map((gap) => ({
    ...gap,
    product: own[gap.row],
    nearest: gap.nearest.map((row) => other[row]),
    variants: gap.variants.map((row) => own[row]),
  }));
}

function rollUp(gaps, key, label) {
  const groups = new Map();
  for (const { product, score } of gaps.filter((gap) => gap.product[key])) {
    if (!groups.has(product[key])) groups.set(product[key], { name: product[label], best: product, score: 0, gaps: 0, ours: 0, theirs: 0 });
    groups.get(product[key]).score += score;
    groups.get(product[key]).gaps += 1;
  }
  for (const product of [...rival.ours.products, ...rival.theirs.products]) {
    if (groups.has(product[key])) groups.get(product[key])[product.side] += 1;
  }
  return [...groups.values()].sort((a, b) => b.score - a.score);
}

function drawSummary() {
  const figure = (href, number, label) => el("a", { className: "figure", href }, el("b", {}, number === null ? "–" : count(number)), label);
  const priced = rival.overlap.filter((pair) => pair.difference !== null);
  const dearer = priced.filter((pair) => pair.difference > 0).length;
  const openings = rollUp(gapsOf("theirs"), "cluster", "cluster").slice(0, 3).map((group) =>
    el("li", {}, el("b", {}, `${group.name}. `), `They sell ${count(group.theirs)}, we sell ${count(group.ours)}. Start with `, productName(group.best)),
  );
  $("#summary .body").replaceChildren(el("div", {},
    text(`We list ${counted(rival.ours.products.length, "product")}, and they list ${count(rival.theirs.products.length)}.`),
    el("div", { className: "figures" },
      figure("#gaps", rival.gaps.length, "of theirs to consider stocking"),
      figure("#gaps", rival.onlyOurs.length, "of ours that they have no substitute for"),
      figure("#prices", rival.overlap.length, "products that we both sell"),
      figure("#prices", priced.length ? dearer : null, priced.length ? `of ${count(priced.length)} compared cost more with us` : "no prices to compare"),
    ),
    openings.length > 0 && el("div", { className: "panel" }, el("h3", {}, "The largest openings"), el("ol", {}, openings)),
    rival.caveats.length > 0 && el("div", { className: "panel" }, el("h3", {}, "What this report could not tell"), el("ul", { className: "quiet" }, rival.caveats.map((caveat) => el("li", {}, caveat)))),
  ));
}

function gapCard({ product, reason, nearest, variants }, place) {
  const whose = product.side === "theirs" ? "Our" : "Their";
  return productCard("li", product, [tag(`No. ${place + 1}`), " ", el("span", { className: "quiet small" }, product.cluster)],
    text(reason, "small"),
    variants.length > 0 && el("details", { className: "small nearest" }, el("summary", {}, counted(variants.length, "near-duplicate")), variants.map(productName)),
    nearest.length > 0 && el("div", { className: "small nearest" }, el("span", { className: "quiet" }, `${whose} nearest`), nearest.slice(0, 2).map(productName)),
  );
}

function drawGaps(passes) {
  const [theirs, ours] = ["theirs", "ours"].map((side) => gapsOf(side).filter((gap) => [gap.product, ...gap.variants].some(passes)));
  const empty = "Nothing to show. Try wider filters, if any are set.";
  const products = (label, items) => ({
    label, items, empty,
    draw: (gaps) => cards(gaps, gapCard),
    csv: (gap) => ({ ...productColumns(gap.product), score: gap.score, group: gap.product.cluster, reason: gap.reason, nearest: gap.nearest.map((p) => p.title).join(" | ") }),
  });
  const groups = (label, heading, items) => ({
    label, items, empty,
    draw: (rows) => table(rows, [
      [heading, (group) => group.name],
      ["Ideas", (group) => count(group.gaps), true],
      ["They sell", (group) => count(group.theirs), true],
      ["We sell", (group) => count(group.ours), true],
      ["Start with", (group) => productName(group.best)],
    ]),
    csv: ({ best, ...group }) => ({ ...group, best_gap: best.title }),
  });
  tabs("gaps", [
    products("Their products", theirs),
    groups("By brand", "Brand", rollUp(theirs, "brandKey", "brand")),
    groups("By group", "Group", rollUp(theirs, "cluster", "cluster")),
    products("Only we carry", ours),
  ]);
}
