// Unpack the data and draw the page.

function drawFiltered() {
  const passes = currentFilter();
  for (const draw of [drawGaps, drawPrices, drawChanges, drawResults]) draw(passes);
}

function showRival(data) {
  rival = data;
  $("#rival-name").textContent = rival.theirs.name;
  $("#found").replaceChildren();
  fillFilters();
  drawSummary();
  drawMap();
  drawFiltered();
}

const packed = atob($("#data").textContent);
const bytes = new Uint8Array(packed.length);
for (let n = 0; n < packed.length; n++) bytes[n] = packed.charCodeAt(n);
const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const rivals = (await new Response(unzipped).json()).map(unpack);
rivals.forEach(recallVerdicts);

$("#rival").onchange = (event) => showRival(rivals[event.target.selectedIndex]);
$("#filters").onchange = drawFiltered;
// The fields are cleared only after the event.
$("#filters").onreset = () => setTimeout(drawFiltered);
showRival(rivals[$("#rival").selectedIndex]);
$("main").ariaBusy = false;
