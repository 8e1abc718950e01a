// The controls for corrections: a pair's three answers, and the bar that saves them.

import { answer, answerTo, COLUMNS, correctionRows, editStatus, markSaved } from "#corrections";
import { h } from "#dom";
import { csv, save } from "#downloads";
import { counted } from "#format";

export const ANSWERS = {
  same: { label: "Same", key: "s", said: "You said: the same product" },
  related: { label: "Goes with it", key: "g", said: "You said: goes with it" },
  no: { label: "No", key: "n", said: "You rejected this" },
};

/** Choosing the answer that is already given withdraws it. */
export function answerButtons(pair) {
  const current = answerTo(pair);
  const buttons = Object.entries(ANSWERS).map(([choice, { label }]) => {
    const attributes = {
      "aria-pressed": choice === current,
      "data-key": `${choice} ${pair.ours.number} ${pair.theirs.number}`,
      onclick: () => answer([pair], choice === current ? "" : choice),
    };
    return h("button", attributes, label);
  });
  return h("div.answers", { role: "group", "aria-label": "Is it the same product?" }, buttons);
}

export function answerTag(pair) {
  const choice = answerTo(pair);
  return choice && h(`span.tag.said-${choice}`, ANSWERS[choice].said);
}

export function saveButton() {
  const onclick = () => {
    const rows = correctionRows().map((row) => COLUMNS.map((name) => row[name]));
    save("corrections.csv", csv([COLUMNS, ...rows]));
    markSaved();
  };
  return h("button.primary", { onclick }, "Save corrections");
}

export function correctionsBar() {
  const { isEdited, isSaved, isStored } = editStatus();
  if (!isEdited) return null;
  const total = counted(correctionRows().length, "correction");
  const risk = isStored ? "" : " This browser blocks storage, so save before you leave.";
  const status = isSaved
    ? `${total}, saved. The next report uses them if it is given --feedback corrections.csv.`
    : `${total}, not saved yet.${risk}`;
  return [h("span", { role: "status" }, status), saveButton()];
}
