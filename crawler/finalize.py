"""What is known only when a crawl ends: its result, links' targets and listing positions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.config import CRAWL
from crawler.coverage import CoverageMonitor
from crawler.options import Options
from crawler.pages.deduplication import is_url, links_of, with_links
from crawler.removals import gone_products
from crawler.state import CrawlState
from dataset.product import Product
from dataset.store import RunState


@dataclass(frozen=True)
class Result:
    run_state: RunState
    outcome: str
    """For people to read."""
    is_complete: bool = False
    gone: frozenset[str] = frozenset()
    is_paused: bool = False
    """By the user, or by a limit that the user set."""


def result_of(options: Options, state: CrawlState, coverage: CoverageMonitor) -> Result:
    commonest = "".join(f" ({reason})" for reason, _ in state.drops.most_common(1))
    if coverage.emptied:
        return Result(
            RunState.DEGRADED,
            f"finished, but the shop's layout seems to have changed: {coverage.explain()}. "
            f"Stored values were kept; to crawl on regardless, ignore {','.join(coverage.emptied)}",
        )
    is_paused = bool(state.stopped and not state.stopped.run_state.is_failure)
    if state.stopped and (state.index or not is_paused):
        return Result(state.stopped.run_state, str(state.stopped), is_paused=is_paused)
    if not state.index:
        cause = f": {state.stopped}" if state.stopped else commonest
        outcome = f"no products found at {options.url}{cause}"
        return Result(RunState.FAILED, outcome, is_paused=is_paused)
    if len(state.broken) > len(state.index):
        return Result(RunState.FAILED, f"most pages gave no product{commonest}")
    if options.categories:
        return Result(RunState.FINISHED, "finished")
    gone = frozenset(gone_products(state))
    few_in_doubt = len(state.missing) - len(gone) <= CRAWL.max_failed_share * len(state.index)
    return Result(RunState.FINISHED, "finished", few_in_doubt and not state.omissions, gone)


def resolved_links(state: CrawlState) -> Iterator[Product]:
    """A URL that is still unknown is no product, unless the crawl has yet to get there."""
    for pending in state.unresolved.values():
        product = state.previous_index.resolved(state.index.resolved(pending))
        if not state.stopped:
            links = links_of(product).items()
            kept = {t: kind for t, kind in links if not is_url(t) or t in state.index}
            for target in set(product.related) - kept.keys():
                state.drop("link", target, "its target is no product")
            product = with_links(product, kept)
        if product != pending:
            yield product
    if state.pages_show_links and not state.stopped:
        yield from (Product(i, "") for i in state.without_panel if i in state.previous)


def listing_updates(state: CrawlState, *, complete: bool) -> Iterator[Product]:
    """The products whose categories or listing position differ from what was saved."""
    positions = _positions(state)
    for product_id, stored in state.saved.items():
        found = positions.get(product_id, {})
        categories, rank = stored.categories, min(found.values(), default=None)
        if found and (product_id in state.uncategorised or not categories):
            categories = tuple(sorted({*found, *(() if complete else categories)}))
        if not complete:
            rank = min(filter(None, (rank, stored.listing_rank)), default=None)
        if (categories, rank) != (stored.categories, stored.listing_rank):
            yield Product(product_id, "", categories=categories, listing_rank=rank)


def _positions(state: CrawlState) -> dict[str, dict[str, int]]:
    positions: dict[str, dict[str, int]] = defaultdict(dict)
    for category, (_, entries) in state.listings.items():
        ids = (state.index.id_at(e) if is_url(e) else e for e in entries)
        products = list(dict.fromkeys(filter(None, ids)))
        # An article that mentions a product is no listing.
        if len(products) >= CRAWL.min_listing_share * len(entries):
            for position, product_id in enumerate(products, start=1):
                positions[product_id][category] = position
    return positions
