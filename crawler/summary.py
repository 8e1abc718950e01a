"""A crawl's last words."""

from typing import Any

from crawler.ending import Ending
from crawler.ledger import Ledger
from dataset.store import FINISHED

WITHHELD = (
    "robots.txt forbids the address that serves this shop's links, so it was not asked. "
    "For links, import product pages saved from a browser, import the shop's own export, "
    "or ask the site's permission."
)


def summary(status: Any, ledger: Ledger, ending: Ending) -> str:
    """`status` is the shop's row of the store's status."""
    earlier = f" ({ledger.resumed:,} of them before an interruption)" if ledger.resumed else ""
    counts = (f"{name} {status[name]:,}" for name in ("products", "links", "brands", "categories"))
    shares = (f"{name[4:]} {status[name]:.0%}" for name in status.index if name.startswith("has_"))
    changes = (f"{name} {status[name]:,}" for name in ("new", "dropped", "repriced"))
    drops = [f"{count:,} × {reason}" for reason, count in (+ledger.drops).most_common()]
    rows = {
        "Crawled": [f"{len(ledger.identities):,} products{earlier}"],
        "Holds": [", ".join(counts)],
        "Coverage": [", ".join(shares)],
        "Changes": [", ".join(changes)] if status["previous_run"] else [],
        "Left out": drops or ["nothing"],
        "Note": _notes(ledger, ending),
        "Outcome": [ending.outcome],
    }
    lines = [status["shop"]]
    for label, entries in rows.items():
        lines += (f"  {'' if i else label:10}{entry}" for i, entry in enumerate(entries))
    # Reasons quote the shop, which must not get to drive the terminal.
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def _notes(ledger: Ledger, ending: Ending) -> list[str]:
    notes = list(ledger.notes)
    if ledger.withheld:
        notes.append(WITHHELD)
    if not ending.is_complete and (ledger.former or ledger.gaps):
        reasons = "".join(f"; {gap}" for gap in ledger.gaps)
        notes.append(f"This was not the whole shop, so no product was removed{reasons}.")
    if ledger.identities and not ending.outcome.startswith(FINISHED):
        notes.append("The same command carries on from here.")
    return notes
