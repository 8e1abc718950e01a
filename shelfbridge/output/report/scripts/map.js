// Both ranges as groups of like products, from where they lead to where we do.

const LEAD = 0.62;
const TILES_AT_FIRST = 8;

function drawMap() {
  const sizes = { ours: rival.ours.products.length, theirs: rival.theirs.products.length };
  const largest = Math.max(...rival.clusters.flatMap((group) => [group.ours, group.theirs]));
  const theirShare = (group) => group.theirs / sizes.theirs / (group.theirs / sizes.theirs + group.ours / sizes.ours);
  const distance = (group) => Math.abs(group.theirs / sizes.theirs - group.ours / sizes.ours);

  function bar(group, side, label) {
    const fill = el("span", { className: `bar ${side}` });
    fill.style.width = `${(100 * group[side]) / largest}%`;
    return [el("span", {}, label), fill, el("span", {}, count(group[side]))];
  }

  function tile(group) {
    const choose = () => {
      filters.cluster.value = group.cluster;
      drawFiltered();
      filters.cluster.focus();
    };
    return button([el("b", {}, group.cluster), ...bar(group, "theirs", "They"), ...bar(group, "ours", "We")], choose, { className: "tile" });
  }

  function region(heading, belongs, weight) {
    const groups = rival.clusters.filter((group) => belongs(theirShare(group))).sort((a, b) => weight(b) - weight(a));
    const tiles = el("div", { className: "tiles" });
    return el("div", {}, el("h3", {}, `${heading} (${groups.length})`), tiles, paged(groups, tiles, tile, TILES_AT_FIRST));
  }

  $("#map .body").replaceChildren(el("div", { className: "map" },
    region("They lead", (share) => share >= LEAD, distance),
    region("About even", (share) => share < LEAD && share > 1 - LEAD, (group) => group.ours + group.theirs),
    region("We lead", (share) => share <= 1 - LEAD, distance),
  ));
}
