"""URL discovery: the pages that a shop's listings and sitemaps name."""

import re
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import filterfalse
from urllib.parse import urljoin

from scrapy import Request

from crawler.exceptions import Cause, Dropped
from crawler.locales import locale_folder
from crawler.pages.listing import Listing
from crawler.pages.sitemap import MAX_SITEMAP_BYTES, Sitemap, parse_sitemap
from crawler.pages.urls import web_url
from crawler.session import Session, parsing

MAX_LISTING_PAGES = 1000
MAX_SITEMAP_DEPTH = 4
MAX_SITEMAPS = 2000
USUAL_PATHS = ("/sitemap.xml", "/sitemap_index.xml")
_OF_PRODUCTS = re.compile(r"product|pdp", re.IGNORECASE)
_OF_OTHER_THINGS = re.compile(
    r"(?<![a-z])(blogs?|posts?|news|authors?|users|tags?|videos?)(?![a-z])"
)
_OF_CATEGORIES = re.compile(r"_cat|categor|collection")


async def paginate(
    session: Session, listing: Listing, read: Callable[[str], Awaitable[Listing]]
) -> AsyncIterator[list[str]]:
    """The new entries on each page of a listing, until a page has none."""
    seen: set[str] = set()
    for _ in range(MAX_LISTING_PAGES):
        fresh = [url for url in listing.entries if url not in seen]
        seen.update(fresh)
        yield fresh
        if not fresh or not listing.next_page:
            return
        try:
            listing = await read(listing.next_page)
        except Dropped as problem:
            session.state.drop_list("listing", listing.next_page, problem)
            return
    session.state.drop_list("listing", listing.next_page, f"more than {MAX_LISTING_PAGES:,} pages")


async def sitemap_urls(
    session: Session, home: str, guesses: Sequence[str] = USUAL_PATHS
) -> AsyncIterator[Sitemap]:
    """Each sitemap of pages in turn, those of categories first."""
    rules = await session.robots.rules(home)
    declared = list(filter(None, (web_url(home, href) for href in rules.sitemaps)))
    waiting = deque((url, 1) for url in declared)
    seen = set(declared)
    folders = dict.fromkeys([locale_folder(home), ""])
    untried = [urljoin(home, folder + guess) for folder in folders for guess in guesses]
    untried = [url for url in untried if url not in seen]
    while waiting or untried:
        is_guess = not waiting
        url, depth = (untried.pop(0), 1) if is_guess else waiting.popleft()
        sitemap = await _read(session, url, is_guess=is_guess)
        if sitemap is None:
            continue
        if not sitemap.is_feed:
            untried.clear()
        if not sitemap.is_index:
            for entry in filterfalse(session.options.is_own, sitemap.urls):
                session.state.drop("sitemap entry", entry, "on another host")
            yield replace(sitemap, urls=list(filter(session.options.is_own, sitemap.urls)))
            continue
        for child in _worth_reading(sitemap.urls):
            if depth >= MAX_SITEMAP_DEPTH or len(seen) >= MAX_SITEMAPS:
                session.state.drop_list("sitemap", child, "too many, or nested too deep")
            elif child not in seen and child != url:
                seen.add(child)
                waiting.append((child, depth + 1))


async def _read(session: Session, url: str, *, is_guess: bool) -> Sitemap | None:
    try:
        request = Request(url, meta={"download_maxsize": MAX_SITEMAP_BYTES})
        response = await session.get(request, optional=True)
        with parsing(url):
            sitemap = parse_sitemap(response.body, response.url)
    except Dropped as problem:
        is_absent = problem.cause is not Cause.FAILED or str(problem) == "not a sitemap"
        if not (is_guess and is_absent):
            session.state.drop_list("sitemap", url, problem)
        return None
    session.checkpoint.put(response)
    if not sitemap.is_whole:
        session.state.drop_list("sitemap", url, "cut short")
    return sitemap


def _worth_reading(urls: list[str]) -> list[str]:
    """Where some are named for products, those named for articles can be spared."""
    names = {
        url: url.rpartition("/")[2].lower().replace("posts-product", "product") for url in urls
    }
    if any(map(_OF_PRODUCTS.search, names.values())):
        urls = [url for url in urls if not _OF_OTHER_THINGS.search(names[url])]
    return sorted(urls, key=lambda url: not _OF_CATEGORIES.search(names[url]))
