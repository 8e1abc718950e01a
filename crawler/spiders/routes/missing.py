"""Asking the shop about the stored products that a crawl has not come across."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from itertools import islice

from crawler.config import CRAWL
from crawler.exceptions import Cause, Dropped
from crawler.pages.urls import page_key
from crawler.removals import is_much_missing
from crawler.session import Session
from dataset.product import Product


async def recheck_missing(
    session: Session,
    address: Callable[[str, str], str],
    read: Callable[[str, str], Awaitable[Product | None]],
) -> AsyncIterator[Product]:
    """Those that are still there. `read` leaves the answer for each of the others in the state.

    `address` says where to ask, given a product's id and URL, and `read` takes the id and that.
    """
    state = session.state
    if session.options.categories or not state.missing:
        return

    def own_address(product_id: str) -> str:
        url = address(product_id, state.previous[product_id].url)
        return url if url and session.options.is_own(url) else ""

    state.unlisted = set(state.missing) - state.answers.keys()
    present = filter(None, (own_address(i) for i in state.previous if i in state.index))
    controls = list(islice(present, CRAWL.control_products))
    control = await _first_served(session, controls)
    if controls and not control:
        # Products that are known to exist fare no better, so no answer proves anything.
        state.answers.clear()
        if state.follows_links:
            state.mark_incomplete("the shop stopped showing its products")
        return

    # An outage in the middle of the crawl may be over by now. Failures have had their retries.
    answered = (i for i, answer in state.answers.items() if answer.cause is not Cause.FAILED)
    for product_id in sorted(state.unlisted.union(answered if is_much_missing(state) else ())):
        if product_id in state.index or not (url := own_address(product_id)):
            continue
        if product := await read(product_id, url):
            yield product
        elif (answer := state.answers.get(product_id)) and answer.cause is Cause.REFUSED:
            # Some hosts answer 403 for a page that they do not have. A block would refuse this too.
            await _first_served(session, [control] if control else [])


async def _first_served(session: Session, urls: list[str]) -> str:
    for url in urls:
        with suppress(Dropped):
            if page_key((await session.get(url, optional=True)).url) == page_key(url):
                return url
    return ""
