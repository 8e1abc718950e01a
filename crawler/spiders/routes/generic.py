"""Any shop, page by page: by its sitemaps, or failing that by its links."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, field

from crawler.exceptions import Cause, Dropped
from crawler.middlewares.robots import FORBIDDEN, LINKS_FORBIDDEN
from crawler.pages.deduplication import is_url
from crawler.pages.dom import Page
from crawler.pages.listing import (
    Listing,
    all_links,
    is_later_page,
    is_same_list,
    list_key,
    parse_listing,
)
from crawler.pages.product_page import parse_product
from crawler.pages.urls import clean_url, is_browsable, page_key
from crawler.session import Download, Session
from crawler.spiders.routes.discovery import paginate, sitemap_urls
from crawler.state import LinksUnknown
from dataset.product import Product

MAX_DEPTH = 20
MAX_PAGES_WITHOUT_A_PRODUCT = 2000


@dataclass
class _PageResult:
    product: Product | None = None
    links: list[str] = field(default_factory=list)
    paging: list[str] = field(default_factory=list)
    """Links to further pages of the same list. They are no step deeper."""


class GenericRoute:
    def __init__(self, session: Session, home: str) -> None:
        self._session = session
        self._state = session.state
        self._home = home
        self._seen: set[str] = set()
        self._listed_by: dict[str, set[str]] = defaultdict(set)
        self._follows_links = self._follows_panels = self._is_confined = False
        self._pages_without_product = 0

    async def whole_shop(self) -> AsyncIterator[Product]:
        names_products = False
        async for urls in sitemap_urls(self._session, self._home):
            self._state.expected += len(urls)
            async for product in self._crawl(urls):
                yield product
            names_products = names_products or any(map(self._state.index.id_at, urls))
        if not names_products:
            self._follows_links, self._seen, self._state.expected = True, set(), 0
            async for product in self._crawl([self._home]):
                yield product
        self._follows_panels = True
        async for product in self._crawl(self._link_targets()):
            yield product
        # Only a stored page, which is not fetched again, may have led to these.
        may_have_missed = self._follows_links and bool(self._state.resumed)
        async for product in self._crawl(self._session.missing_urls(always=may_have_missed)):
            yield product

    async def category(self, url: str) -> AsyncIterator[Product]:
        self._is_confined = True
        try:
            entries = await self._entries(await self._session.page(url))
        except Dropped as problem:
            self._state.drop_list("listing", url, problem)
            return
        self._state.expected += len(entries)
        async for found in self._session.each(map(self._process, self._unseen(entries))):
            if found.product:
                yield found.product

    async def _crawl(self, urls: Iterable[str]) -> AsyncIterator[Product]:
        """Breadth first."""
        level = list(urls)
        for _ in range(MAX_DEPTH):
            deeper: dict[str, None] = {}
            while level:
                batch, level = level, []
                async for found in self._session.each(map(self._process, self._unseen(batch))):
                    deeper |= dict.fromkeys(found.links)
                    level += found.paging
                    if found.product:
                        yield found.product
            level = list(deeper)
        if unseen := next(self._unseen(level), None):
            self._state.drop_list("page", unseen, f"more than {MAX_DEPTH} links deep")

    def _unseen(self, urls: Iterable[str]) -> Iterator[str]:
        for url in urls:
            key = page_key(url)
            if key in self._seen or not is_browsable(url):
                continue
            if self._follows_links and self._pages_without_product >= MAX_PAGES_WITHOUT_A_PRODUCT:
                self._state.drop_list("page", url, "the links lead on without end")
                return
            self._seen.add(key)
            if not self._session.is_done(self._state.index.id_at(url)):
                yield clean_url(url)

    def _link_targets(self) -> Iterator[str]:
        """Recommended products that no sitemap or listing has named."""
        for pending in list(self._state.unresolved.values()):
            yield from filter(is_url, pending.related)

    async def _process(self, url: str) -> _PageResult:
        self._pages_without_product += 1
        try:
            page = await self._session.page(url)
            links = page.parse(all_links) if self._follows_links else []
            product = page.parse(parse_product)
            if product is None:
                return await self._process_listing(url, page, links)
        except Dropped as problem:
            self._state.drop_product(url, problem)
            if self._follows_links and problem.cause is Cause.FAILED:
                self._state.mark_incomplete(f"a page was lost ({problem})")
            return _PageResult()
        links += filter(is_url, product.related) if self._follows_panels else ()
        return _PageResult(self._accept(product, url, page), links)

    def _accept(self, product: Product, url: str, page: Download) -> Product | None:
        self._pages_without_product = 0
        if not self._session.wants(product):
            return None
        unique = self._state.index.deduplicate(product, url, page.url)
        if unique is None:
            self._state.drop("page", url, "a variant or repeat of another product")
            return None
        if page.request_errors and not unique.related:
            if FORBIDDEN in page.request_errors:
                self._state.note(LINKS_FORBIDDEN)
            unique = LinksUnknown.of(unique)
        return self._state.add_product(unique)

    async def _process_listing(self, url: str, page: Download, links: list[str]) -> _PageResult:
        """A page with no product of its own may list some."""
        if self._state.previous_index.id_at(url) and page.parse(Page).is_at(url):
            raise Dropped("no longer shows a product")
        self._state.drop("page", url, "shows no product")
        paging = [link for link in links if is_same_list(link, page.url)]
        others = [link for link in links if not is_same_list(link, page.url)]
        if not is_later_page(page.url) and not self._is_confined:
            others = await self._entries(page) + others
        if not self._follows_links:
            return _PageResult()
        # Page numbers, sorting and filters never end. They are followed while they add links.
        listed = self._listed_by[list_key(page.url)]
        is_fresh = not listed or not listed.issuperset(others)
        listed.update(others, [""])
        return _PageResult(links=others, paging=paging if is_fresh else [])

    async def _entries(self, page: Download) -> list[str]:
        """What a listing names, on all of its pages."""
        listing = page.parse(parse_listing)
        is_category = listing.path and page_key(page.url) != "/"
        entries = self._state.add_listing(listing.path) if is_category else []
        async for fresh in paginate(self._session, listing, self._next_page):
            entries += fresh
        return entries

    async def _next_page(self, url: str) -> Listing:
        self._seen.add(page_key(url))
        return (await self._session.page(url)).parse(parse_listing)
