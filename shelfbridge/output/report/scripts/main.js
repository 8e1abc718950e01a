// Draws the page from its state, and again whenever that or a correction changes.

import { correctionsBar } from "#answers";
import { onCorrection } from "#corrections";
import { $, announce, focusKey, h, redraw, refocus } from "#dom";
import { filterBar } from "#filters";
import { productAt } from "#products";
import { provenance } from "#provenance";
import { selectionOf } from "#selection";
import { currentState, go, here, viewAddress } from "#state";
import { changesView } from "#views/changes";
import { lookUpView } from "#views/look-up";
import { pricesView } from "#views/prices";
import { productPanel } from "#views/product";
import { rangeView } from "#views/range";
import { reviewView } from "#views/review";
import { stockView } from "#views/stock";
import { summaryView } from "#views/summary";

const VIEWS = new Map([
  ["summary", { label: "Summary", draw: summaryView }],
  ["range", { label: "Range", draw: rangeView }],
  ["stock", { label: "What to stock", short: "Stock", draw: stockView }],
  ["prices", { label: "Prices", draw: pricesView }],
  ["changes", { label: "Changes", draw: changesView }],
  ["review", { label: "Review", draw: reviewView }],
  ["look-up", { label: "Look up", draw: lookUpView }],
]);
const [main, panel, picker] = ["#view", "#product", "#picker"].map($);
const reportName = document.title;
let drawn = {};
let opener;

async function draw() {
  const state = currentState();
  if (!VIEWS.has(state.view)) state.view = "summary";
  main.ariaBusy = "true";
  if (!isCovered(state)) drawView(state);
  redraw($("#corrections"), correctionsBar());
  await drawPanel(state);
  main.ariaBusy = "false";
}

/** The view behind an open product stays as it is until that closes. */
function isCovered(state) {
  const behind = (of) => JSON.stringify({ ...of, open: undefined, carry: undefined });
  return productAt(state.open) && behind(state) === behind(drawn);
}

function drawView(state) {
  const [view, selection] = [VIEWS.get(state.view), selectionOf(state)];
  redraw(
    $("#views"),
    [...VIEWS].map(([name, other]) => viewLink(name, other, other === view)),
  );
  redraw($("#filters"), filterBar(state, selection));
  redraw(main, view.draw(state, selection));
  if (drawn.view && (state.view !== drawn.view || state.tab !== drawn.tab)) {
    scrollTo(0, Math.min(scrollY, $("body > header").offsetHeight));
    announce(view.label);
  }
  if (state.view !== drawn.view && !state.open) main.querySelector("input")?.focus();
  document.title = `${view.label} · ${reportName}`;
  drawn = state;
}

function viewLink(name, { label, short }, isCurrent) {
  const attributes = { href: viewAddress(name), "aria-current": isCurrent ? "page" : null };
  return h("a", attributes, short ? [h("span.long", label), h("span.brief", short)] : label);
}

async function drawPanel(state) {
  const product = productAt(state.open);
  if (!product) {
    if (!panel.open) return;
    panel.close();
    return refocus(main, opener);
  }
  const content = await productPanel(product, state);
  if (state.open !== currentState().open) return;
  redraw(panel, content);
  if (panel.dataset.shows !== `${state.open} ${state.carry}`) panel.scrollTop = 0;
  panel.dataset.shows = `${state.open} ${state.carry}`;
  if (panel.open) return;
  opener = focusKey();
  panel.showModal();
}

function closePanel(event) {
  event.preventDefault();
  go(here({ open: "", carry: "" }));
}

// A click on a dialog itself, and not on its contents, is one on the backdrop.
panel.addEventListener("click", (event) => event.target === panel && closePanel(event));
picker.addEventListener("click", (event) => event.target === picker && picker.close());
panel.addEventListener("cancel", closePanel);
addEventListener("hashchange", draw);
onCorrection(draw);
redraw($("#provenance"), provenance());
await draw();
