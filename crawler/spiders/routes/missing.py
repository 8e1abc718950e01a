"""Asking the shop about the stored products that a crawl has not come across."""

from collections.abc import AsyncIterator, Callable, Coroutine
from itertools import islice
from typing import Any

from crawler.config import CRAWL
from crawler.exceptions import Cause, Dropped
from crawler.pages.urls import page_key
from crawler.removals import is_much_missing
from crawler.session import Session
from dataset.product import Product


async def recheck_missing(
    session: Session,
    address: Callable[[str, str], str],
    read: Callable[[str, str], Coroutine[Any, Any, Product | None]],
) -> AsyncIterator[Product]:
    """Those that are still there. `read` leaves the answer for each of the others in the state.

    `address` says where to ask, given a product's id and URL, and `read` takes the id and that.
    """
    state = session.state
    if session.options.categories:
        return

    def own_address(product_id: str) -> str:
        url = address(product_id, state.previous[product_id].url)
        return url if url and session.options.is_own(url) else ""

    state.unlisted = set(state.missing) - state.answers.keys()
    doubted = state.missing if is_much_missing(state) else state.unlisted
    # An outage in the middle of the crawl may be over by now. Failures have had their retries.
    failed = {i for i, answer in state.answers.items() if answer.cause is Cause.FAILED}
    urls = ((i, own_address(i)) for i in sorted(doubted) if i not in failed)
    async for product in session.each(
        read(i, url) for i, url in urls if url and i not in state.index
    ):
        if product:
            yield product

    present = filter(None, (own_address(i) for i in state.previous if i in state.index))
    controls = list(islice(present, CRAWL.control_products)) if state.missing else []
    for url in controls:
        if await _is_served(session, url):
            return
    # Products that are known to exist fare no better, so the answers have proved nothing.
    if controls:
        state.answers.clear()
        if state.follows_links:
            state.mark_incomplete("the shop stopped showing its products")


async def _is_served(session: Session, url: str) -> bool:
    try:
        return page_key((await session.get(url, optional=True)).url) == page_key(url)
    except Dropped:
        return False
