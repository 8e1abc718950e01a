"""A listing in any shop, through all of its pages."""

from crawler.errors import Dropped
from crawler.pages.listing import is_same_list, parse_listing
from crawler.pages.markup import Page
from crawler.pages.urls import is_within, page_key
from crawler.visit import MAX_LISTING_PAGES, Visit, reading
from dataset.product import CATEGORY_SEPARATOR


async def read_listing(visit: Visit, page: Page, seen: set[str]) -> list[str]:
    """Its entries in order, until a page brings nothing new. Its pages are added to `seen`."""
    listing = parse_listing(page)
    entries: dict[str, None] = {}
    shelf: list[str] = []
    if listing.path and page_key(page.url) != "/":
        visit.ledger.shelves.setdefault(CATEGORY_SEPARATOR.join(listing.path), shelf)
    for _ in range(MAX_LISTING_PAGES):
        following = listing.next_page
        listed = (
            url for url in listing.entries if url != following and not is_same_list(url, page.url)
        )
        fresh = [url for url in listed if url not in entries]
        entries |= dict.fromkeys(fresh)
        shelf += fresh
        if not fresh or not is_within(following, page.url):
            break
        seen.add(page_key(following))
        try:
            page, _ = await visit.page(following)
            with reading(following):
                listing = parse_listing(page)
        except Dropped as problem:
            visit.ledger.drop_list("listing", following, problem)
            break
    else:
        visit.ledger.drop_list("listing", page.url, f"more than {MAX_LISTING_PAGES:,} pages")
    return list(entries)
