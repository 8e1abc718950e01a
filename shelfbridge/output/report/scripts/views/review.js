// Review: the pairs that the matcher is least sure of, one at a time.

import { ANSWERS, answerButtons, saveButton } from "#answers";
import { answer, answerTo, correctedPairs, correctionRows } from "#corrections";
import { data } from "#data";
import { $, announce, h } from "#dom";
import { count, counted, folded, percent } from "#format";
import { hint, notice, shopName, tabBar, tabOf } from "#parts";
import {
  picture,
  priceOf,
  productColumns,
  productLine,
  productLink,
  shopPageLink,
  titleOf,
} from "#products";
import { go, here } from "#state";
import { fileColumn, table } from "#table";

const WORD = /(\p{L}[\p{L}\p{M}]*|\p{N}+)/u;
/** Those of `ourFacts` and `theirFacts`, in order. */
const FACTS = ["Model", "Barcode", "Size", "Colour", "Description"];

export function reviewView(state, selection) {
  const open = data.questions.filter((pair) => selection.passesPair(pair) && !answerTo(pair));
  const corrected = correctedPairs().filter(selection.passesPair);
  const tabs = {
    questions: { label: "To answer", rows: open },
    answered: { label: "Your corrections", rows: corrected },
  };
  const isAsking = tabOf(state, tabs) === "questions";
  return [
    h("h2", "Review"),
    tabBar(state, tabs),
    isAsking ? questions(open, corrected, state) : answered(corrected, state, selection),
  ];
}

function questions(open, corrected, state) {
  const latest = corrected.find((pair) => !pair.isApplied);
  const undo = latest && keyButton("u", "Undo", () => answer([latest], ""));
  if (!open.length) return [notice("The matcher has no questions left here."), h("div.keys", undo)];
  const skipped = Math.max(Number.parseInt(state.skipped, 10) || 0, 0);
  const pair = open[skipped % open.length];
  const choices = Object.entries(ANSWERS).map(([choice, { key, label, said }]) =>
    keyButton(key, label, () => {
      answer([pair], choice);
      announce(`${said}. ${counted(open.length - 1, "question")} left.`);
    }),
  );
  const skip = open.length > 1 && keyButton("k", "Skip", () => go(here({ skipped: skipped + 1 })));
  const [ours, theirs] = [
    described(pair.ours, pair.ourFacts),
    described(pair.theirs, pair.theirFacts),
  ];
  return h(
    "section.question",
    h("h3", "Is this the same product?"),
    hint(`The matcher's estimate is ${percent(pair.score)}. What only one side has is marked.`),
    h("div.pair", side(pair.ours, ours, theirs), side(pair.theirs, theirs, ours)),
    h("div.keys", h("span.choose", choices), skip, undo),
  );
}

function keyButton(key, label, onclick) {
  const attributes = { onclick, "aria-keyshortcuts": key, "data-key": key };
  return h("button", attributes, label, " ", h("kbd", { "aria-hidden": true }, key.toUpperCase()));
}

function described(product, values) {
  const known = { Title: titleOf(product), Brand: product.brand, Price: priceOf(product) };
  return { ...known, ...Object.fromEntries(FACTS.map((label, n) => [label, values[n]])) };
}

function side(product, own, other) {
  const { Title, Description, ...compared } = own;
  const rows = Object.entries(compared)
    .filter(([label, value]) => value || other[label])
    .map(([label, value]) => {
      const differs = value && other[label] && folded(value) !== folded(other[label]);
      return [
        h("dt", label),
        h("dd", differs ? h("mark", value) : value || h("span.quiet", "not given")),
      ];
    });
  const elsewhere = `${other.Title} ${other.Brand} ${other.Model}`;
  return h(
    "article.panel",
    shopName(product.shop),
    picture(product),
    h("p.title", productLink(product, marked(Title, elsewhere))),
    h("dl", rows),
    Description && h("p.quiet.small", { dir: "auto" }, Description),
    shopPageLink(product),
  );
}

/** The text, with each word marked that `other` lacks, even when run together with the next. */
function marked(text, other) {
  const words = folded(other)
    .split(WORD)
    .filter((_, n) => n % 2);
  const joined = words.join("");
  const isKnown = (word) =>
    words.includes(word) || (/^\p{L}{4}/u.test(word) && joined.includes(word));
  return text
    .split(WORD)
    .map((part, n) => (n % 2 && !isKnown(folded(part)) ? h("mark", part) : part));
}

function answered(rows, state, selection) {
  const absent = correctionRows().length - correctedPairs().length;
  const columns = [
    fileColumn("our_id", (pair) => pair.ours.id),
    {
      name: "our_title",
      label: "Ours",
      width: "wide",
      value: (pair) => pair.ours.title,
      cell: (pair) => productLine(pair.ours),
    },
    ...productColumns((pair) => pair.theirs),
    {
      name: "rival",
      label: "Rival",
      value: (pair) => pair.theirs.shop.name,
      cell: (pair) => shopName(pair.theirs.shop),
    },
    {
      name: "answer",
      label: "Your answer",
      width: "prose",
      value: (pair) => ANSWERS[pair.answer].label,
      cell: answerButtons,
    },
  ];
  const list = {
    title: "Reviewed pairs",
    noun: "pair",
    rows,
    columns,
    empty: "There are no corrections here.",
  };
  return [
    hint(
      "Choose an answer again to withdraw it. Counts change when the report is written again with --feedback.",
      absent > 0 &&
        ` The saved file also keeps ${count(absent)} on products that are not in this report.`,
    ),
    table(list, state, selection),
    correctionRows().length > 0 && h("p.more", saveButton()),
  ];
}

addEventListener("keydown", (event) => {
  const isMeantElsewhere = event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]");
  if (isMeantElsewhere || event.repeat || !/^[a-z]$/i.test(event.key)) return;
  $(`main [aria-keyshortcuts="${event.key.toLowerCase()}"]`)?.click();
});
