// The page's one state, which is its address: so Back, reload and sharing a link all work.

/** These hold in every view. All else belongs to one view, and goes when that is left. */
export const FILTERS = ["rival", "type", "category", "brand"];
const KEPT = [...FILTERS, "since"];

export function currentState() {
  return { view: "summary", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

function address(state) {
  const stated = Object.entries(state).filter(([, value]) => value || value === 0);
  return `#${new URLSearchParams(stated)}`;
}

/** The address of the present view, with some changes. */
export const here = (changes) => address({ ...currentState(), ...changes });

/** The address of a view as it opens, under the present filters. */
export function viewAddress(view, changes) {
  const state = currentState();
  return address({ view, ...Object.fromEntries(KEPT.map((k) => [k, state[k]])), ...changes });
}

export function go(href) {
  location.hash = href;
}

/** Changes the address with no step in the history and no redrawing, as when someone types. */
export function remember(changes) {
  history.replaceState(null, "", here(changes));
}
