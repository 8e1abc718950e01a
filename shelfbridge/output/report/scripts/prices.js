// The products that both sell, and what the rival changed.

function priceGap(difference) {
  if (difference === null) return "Not compared";
  const size = Math.abs(difference) < 0.005 ? "Under 1%" : percent(difference);
  return difference ? `${difference > 0 ? "▲" : "▼"} ${size} ${difference > 0 ? "higher" : "lower"}` : "The same";
}

function drawPrices(passes) {
  const pairs = rival.overlap
    .map((pair) => ({ ...pair, ours: rival.ours.products[pair.ours], theirs: rival.theirs.products[pair.theirs] }))
    .filter((pair) => passes(pair.ours) || passes(pair.theirs))
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  const priced = pairs.some(({ ours, theirs }) => ours.price !== null || theirs.price !== null);
  const priceColumns = [
    ["Our price is", (pair) => priceGap(pair.difference), true],
    ["Ours", ({ ours }) => price(ours.price, ours.currency), true],
    ["Theirs", ({ theirs }) => price(theirs.price, theirs.currency), true],
  ];
  const view = (label, items) => ({
    label, items,
    empty: "No such products were found.",
    draw: (rows) => table(rows, [
      ["Our product", ({ ours, theirs }) => [productName(ours), theirs.title !== ours.title && text(`Theirs: ${theirs.title}`, "quiet small")]],
      ...(priced ? priceColumns : []),
      ["Sure it is the same", (pair) => percent(pair.score), true],
    ]),
    csv: ({ ours, theirs, difference, score }) => ({ our_id: ours.id, our_title: ours.title, our_price: ours.price, our_currency: ours.currency, ...productColumns(theirs), relative_difference: difference, score }),
  });
  tabs("prices", [
    view("All shared products", pairs),
    view("We cost more", pairs.filter((pair) => pair.difference > 0)),
    view("We cost less", pairs.filter((pair) => pair.difference < 0)),
  ]);
}

function drawChanges(passes) {
  if (!rival.changes?.length) {
    const why = rival.changes ? "No changes are on record. They show after the next crawl or import that differs." : "The rival came from a file. Crawl or import it twice, and this shows its new, dropped and repriced products.";
    return $("#changes .body").replaceChildren(text(why, "panel"));
  }
  // Of a dropped product only the title is left, so any filter hides it.
  const unknown = { brandKey: "", cluster: "", categories: [] };
  const changes = rival.changes.map((change) => ({ ...change, product: rival.theirs.products[change.row] })).filter((change) => passes(change.product ?? unknown));
  const amount = (value, { product }) => price(value, (product ?? rival.theirs.products[0]).currency);
  const name = ["Their product", (change) => (change.product ? productName(change.product) : change.title)];
  const before = ["Before", (change) => amount(change.old_price, change), true];
  const now = ["Now", (change) => amount(change.new_price, change), true];
  const shift = ["Change", (change) => priceGap(change.old_price ? change.new_price / change.old_price - 1 : null), true];
  const view = (label, kinds, columns) => ({
    label,
    items: changes.filter((change) => kinds.includes(change.change)),
    empty: "None since the crawl or import before the last.",
    draw: (rows) => table(rows, columns),
    csv: ({ row, product, ...change }) => change,
  });
  tabs("changes", [
    view("New", ["new"], [name, now]),
    view("Dropped", ["dropped", "absent"], [name, before]),
    view("Repriced", ["repriced"], [name, shift, before, now]),
  ]);
}
