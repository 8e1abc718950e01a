"""The pages that a shop's sitemaps name."""

import re
from collections import deque
from collections.abc import AsyncIterator, Sequence
from urllib.parse import urljoin

from scrapy import Request

from crawler.errors import Cause, Dropped
from crawler.pages.sitemap import MAX_SITEMAP_BYTES, Sitemap, parse_sitemap
from crawler.visit import Visit, reading

MAX_SITEMAP_DEPTH = 4
MAX_SITEMAPS = 2000
USUAL_PLACES = ("/sitemap.xml", "/sitemap_index.xml")
_OF_PRODUCTS = re.compile(r"product|pdp", re.IGNORECASE)
_OF_OTHER_THINGS = re.compile(
    r"(?<![a-z])(blogs?|posts?|news|authors?|users|tags?|videos?)(?![a-z])"
)
_OF_CATEGORIES = re.compile(r"_cat|categor|collection")


async def sitemap_urls(
    visit: Visit, home: str, guesses: Sequence[str] = USUAL_PLACES
) -> AsyncIterator[list[str]]:
    """Each sitemap's pages in turn, those of categories first."""
    stated = await visit.fetch.stated_sitemaps(home)
    waiting = deque((url, 1) for url in stated)
    seen = set(stated)
    untried = [] if stated else [urljoin(home, guess) for guess in guesses]
    while waiting or untried:
        is_guess = not waiting
        url, depth = (untried.pop(0), 1) if is_guess else waiting.popleft()
        sitemap = await _read(visit, url, is_guess=is_guess)
        if sitemap is None:
            continue
        untried.clear()
        if not sitemap.is_index:
            yield _own(visit, sitemap.urls)
            continue
        for child in _worth_reading(sitemap.urls):
            if depth >= MAX_SITEMAP_DEPTH or len(seen) >= MAX_SITEMAPS:
                visit.ledger.drop_list("sitemap", child, "too many, or nested too deep")
            elif child not in seen and child != url:
                seen.add(child)
                waiting.append((child, depth + 1))


async def _read(visit: Visit, url: str, *, is_guess: bool) -> Sitemap | None:
    try:
        request = Request(url, meta={"download_maxsize": MAX_SITEMAP_BYTES})
        response = await visit.fetch.get(request, optional=True)
        with reading(url):
            sitemap = parse_sitemap(response.body, response.url)
    except Dropped as problem:
        is_absent = problem.cause is not Cause.FAILED or str(problem) == "not a sitemap"
        if not (is_guess and is_absent):
            visit.ledger.drop_list("sitemap", url, problem)
        return None
    if not sitemap.is_whole:
        visit.ledger.drop_list("sitemap", url, "cut short")
    return sitemap


def _own(visit: Visit, urls: list[str]) -> list[str]:
    own = []
    for url in urls:
        if visit.options.is_own(url):
            own.append(url)
        else:
            visit.ledger.drop("sitemap entry", url, "on another host")
    return own


def _worth_reading(urls: list[str]) -> list[str]:
    """Where some are named for products, those named for articles can be spared."""
    names = {
        url: url.rpartition("/")[2].lower().replace("posts-product", "product") for url in urls
    }
    if any(map(_OF_PRODUCTS.search, names.values())):
        urls = [url for url in urls if not _OF_OTHER_THINGS.search(names[url])]
    return sorted(urls, key=lambda url: not _OF_CATEGORIES.search(names[url]))
