// The corrections: those of the file that the report was given, and the user's edits of them.
// Edits are kept in the browser until a report is built from a file that holds them.

import { data, ourShop, rivals } from "#data";

export const COLUMNS = [
  "left_shop",
  "right_shop",
  "left_id",
  "right_id",
  "left_title",
  "right_title",
  "relation",
  "verdict",
];
const STORAGE_KEY = JSON.stringify(["shelfbridge", ourShop.name, rivals.map((r) => r.name).sort()]);
const CELLS = {
  same: { relation: "same", verdict: "accept" },
  related: { relation: "related", verdict: "accept" },
  no: { relation: "", verdict: "reject" },
  "": { relation: "", verdict: "" },
};

const keyOf = (row) => JSON.stringify([row.right_shop, row.left_id, row.right_id]);
const given = new Map(data.corrections.map((row) => [keyOf(row), row]));

/** By key: the new `row`, the file's answer when it `was` made, and whether it is `saved`. */
let edits = new Map();
let isStored = true;
const events = new EventTarget();

function answerIn(row) {
  if (!row?.verdict) return "";
  return row.verdict === "reject" ? "no" : row.relation || "related";
}

function rowOf({ ours, theirs }) {
  const shops = { left_shop: ourShop.name, right_shop: theirs.shop.name };
  return {
    ...shops,
    left_id: ours.id,
    right_id: theirs.id,
    left_title: ours.title,
    right_title: theirs.title,
  };
}

/** "same", "related", "no", or "" for a pair that has no correction. */
export function answerTo(pair) {
  if (!edits.size && !given.size) return "";
  const key = keyOf(rowOf(pair));
  const row = edits.get(key)?.row ?? given.get(key);
  return row?.isUnused ? "" : answerIn(row);
}

/** The answer "" withdraws a correction, which is itself a change to save. */
export function answer(pairs, choice) {
  for (const pair of pairs) {
    const row = { ...rowOf(pair), ...CELLS[choice] };
    edits.delete(keyOf(row)); // so that the latest stands last
    edits.set(keyOf(row), { row, was: answerIn(given.get(keyOf(row))), saved: false });
  }
  store();
}

/** The rows of the next file, the latest last. */
export function correctionRows() {
  const untouched = [...given].filter(([key]) => !edits.has(key)).map(([, row]) => row);
  return [...untouched, ...[...edits.values()].map((edit) => edit.row)].filter(answerIn);
}

/** The corrections whose two products are in this report, the latest first. */
export function correctedPairs() {
  const pairs = correctionRows()
    .filter((row) => !row.isUnused)
    .map((row) => ({
      ours: ourShop.byId.get(row.left_id),
      theirs: rivals.find((shop) => shop.name === row.right_shop)?.byId.get(row.right_id),
      answer: answerIn(row),
      isApplied: !edits.has(keyOf(row)),
    }));
  return pairs.filter((pair) => pair.ours && pair.theirs).reverse();
}

export function editStatus() {
  const isSaved = [...edits.values()].every((edit) => edit.saved);
  return { isEdited: edits.size > 0, isSaved, isStored };
}

export function markSaved() {
  for (const edit of edits.values()) edit.saved = true;
  store();
}

export const onCorrection = (listener) => events.addEventListener("change", listener);

function store() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...edits]));
  } catch {
    isStored = false;
  }
  events.dispatchEvent(new Event("change"));
}

/** A saved edit is done with once the file agrees with it, or has been changed by someone since. */
function isPending([key, { row, was, saved }]) {
  const inFile = answerIn(given.get(key));
  return !saved || (inFile === was && inFile !== answerIn(row));
}

function recall() {
  try {
    edits = new Map(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]").filter(isPending));
  } catch {
    isStored = false;
  }
  events.dispatchEvent(new Event("change"));
}

recall();
addEventListener("storage", recall); // the report is open in another tab too
addEventListener("beforeunload", (event) => {
  if (!isStored && !editStatus().isSaved) event.preventDefault();
});
