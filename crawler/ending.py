"""How a crawl ended, in the words that the store keeps."""

from dataclasses import dataclass

from crawler.errors import Stopped
from crawler.layout import LayoutWatch
from crawler.ledger import Ledger
from crawler.options import Options
from crawler.settling import is_complete
from dataset.store import FINISHED


@dataclass(frozen=True)
class Ending:
    outcome: str
    """A run whose outcome does not start with `FINISHED` is taken up by the next one."""
    is_failure: bool = True
    is_complete: bool = False


def judge(options: Options, ledger: Ledger, watch: LayoutWatch, stopped: Stopped | None) -> Ending:
    commonest = "".join(f" ({reason})" for reason, _ in ledger.drops.most_common(1))
    if watch.emptied:
        return Ending(
            f"{FINISHED}, but the shop's layout seems to have changed: {watch.explain()}. "
            f"Stored values were kept; to crawl on regardless, ignore {','.join(watch.emptied)}"
        )
    if stopped and (stopped.is_failure or ledger.identities):
        return Ending(str(stopped), stopped.is_failure)
    if not ledger.identities:
        cause = f": {stopped}" if stopped else commonest
        return Ending(f"no products found at {options.url}{cause}")
    if ledger.broken > len(ledger.identities):
        return Ending(f"most pages gave no product{commonest}")
    return Ending(FINISHED, False, is_complete(ledger) and not options.categories)
