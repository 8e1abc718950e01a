// Products of the rival on show and of our shop, and the filters over them.

let rival;
const filters = $("#filters").elements;
const otherSide = (side) => (side === "ours" ? "theirs" : "ours");
const webAddress = (url) => (/^https?:\/\//i.test(url) ? url : "");

// The data comes column by column, to be small. This gives each product an object of its own.
function unpack(data) {
  for (const side of ["ours", "theirs"]) {
    const { name, ...columns } = data[side];
    const fields = Object.entries(columns);
    const products = columns.id.map((_, row) => {
      const product = { side, row, shop: name, links: [] };
      for (const [field, cells] of fields) product[field] = cells[row];
      product.searchText = folded(`${product.title} ${product.brand} ${product.id}`);
      return product;
    });
    data[side] = { name, products };
  }
  const { ours, theirs, score, same, reason } = data.links;
  ours.forEach((row, n) => {
    const link = { ours: data.ours.products[row], theirs: data.theirs.products[theirs[n]], score: score[n], same: same[n], reason: reason[n] };
    link.ours.links.push(link);
    link.theirs.links.push(link);
  });
  return data;
}

function folded(words) {
  return words.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}

function currentFilter() {
  const [category, brand, cluster] = ["category", "brand", "cluster"].map((name) => filters[name].value);
  return (product) =>
    (!brand || product.brandKey === brand) &&
    (!cluster || product.cluster === cluster) &&
    (!category || product.categories.some((path) => path === category || path.startsWith(`${category} > `)));
}

function fillFilters() {
  const options = { category: new Map(), brand: new Map(), cluster: new Map() };
  for (const product of [...rival.ours.products, ...rival.theirs.products]) {
    if (product.brandKey) options.brand.set(product.brandKey, product.brand);
    options.cluster.set(product.cluster, product.cluster);
    for (const path of product.categories) {
      for (const level of [path.split(" > ")[0], path]) options.category.set(level, level);
    }
  }
  const { compare } = new Intl.Collator();
  for (const [name, labels] of Object.entries(options)) {
    const sorted = [...labels].sort((a, b) => compare(a[1], b[1]));
    filters[name].replaceChildren(new Option("All", ""));
    for (const [value, label] of sorted) filters[name].add(new Option(label, value));
    filters[name].disabled = !labels.size;
  }
}

function price(amount, currency) {
  if (amount === null) return "";
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount.toFixed(2)} ${currency}`.trim();
  return amount.toLocaleString("en", { style: "currency", currency });
}

function productName(product) {
  const title = product.title || `Product ${product.id}`;
  return button(el("span", { className: "clamp" }, title), () => lookUp(product), { className: "name", title });
}

function picture(product) {
  const initials = (product.title.match(/(?<![\p{L}\p{N}'’])\p{L}/gu) ?? []).slice(0, 2).join("").toUpperCase();
  const src = webAddress(product.image);
  const onload = (event) => event.target.classList.add("loaded");
  return el("div", { className: `picture ${product.side}`, ariaHidden: true }, initials, src && el("img", { loading: "lazy", alt: "", onload, src }));
}

function productCard(tag, product, heading, ...details) {
  const href = webAddress(product.url);
  const facts = [product.brand, price(product.price, product.currency)].filter(Boolean).join(" · ");
  const shopPage = href && el("a", { href, target: "_blank", rel: "noopener" }, "Shop page");
  const body = el("div", {}, heading && el("div", {}, heading), productName(product), text([facts, facts && href && " · ", shopPage], "quiet small"), ...details);
  return el(tag, { className: "card" }, picture(product), body);
}

const tag = (label) => el("span", { className: "tag" }, label);
const productColumns = (product) => ({ id: product.id, title: product.title, brand: product.brand, price: product.price, currency: product.currency, url: product.url });
