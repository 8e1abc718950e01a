// Accepting and rejecting links, and the file that `--feedback` reads.

const verdicts = new Map();
let unsaved = false;

const linkKey = ({ ours, theirs }) => JSON.stringify([theirs.shop, ours.id, theirs.id]);

function record({ ours, theirs }, relation, verdict) {
  const row = { left_shop: ours.shop, right_shop: theirs.shop, left_id: ours.id, right_id: theirs.id, relation, verdict };
  verdicts.set(linkKey({ ours, theirs }), row);
}

// Earlier verdicts are carried along, so that each saved file replaces the one before.
function recallVerdicts(data) {
  for (const { ours, theirs, relation, verdict } of data.verdicts) {
    const link = { ours: data.ours.products[ours], theirs: data.theirs.products[theirs] };
    record(link, relation, verdict);
    if (verdict === "reject") {
      Object.assign(link, { score: 0, same: relation === "same", reason: "you rejected this link" });
      link.ours.links.push(link);
      link.theirs.links.push(link);
    }
  }
}

function verdictButtons(link, card) {
  const current = () => verdicts.get(linkKey(link))?.verdict;
  const choices = Object.entries({ accept: "✓ Accept", reject: "✕ Reject" }).map(([verdict, label]) =>
    button(label, () => {
      if (current() === verdict) verdicts.delete(linkKey(link));
      else record(link, link.same ? "same" : "related", verdict);
      showCorrections(true);
      show();
    }, { value: verdict, className: "small" }),
  );
  function show() {
    choices.forEach((choice) => (choice.ariaPressed = choice.value === current()));
    card.classList.toggle("reject", current() === "reject");
  }
  show();
  return el("div", { className: "row" }, choices);
}

function showCorrections(changed) {
  unsaved = changed && verdicts.size > 0;
  $("#corrections").hidden = !verdicts.size;
  const state = changed ? "not saved yet" : "saved. The next report uses them if it is given the file with --feedback";
  $("#corrections span").textContent = `${counted(verdicts.size, "correction")}, ${state}.`;
}

$("#corrections button").onclick = () => {
  saveCsv("corrections.csv", [...verdicts.values()]);
  showCorrections(false);
};
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
