"""Any shop, page by page: by its sitemaps, or failing that by its links."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, field

from crawler.errors import Cause, Dropped
from crawler.ledger import LinksUnknown
from crawler.middlewares.robots import FORBIDDEN
from crawler.pages.identities import is_address
from crawler.pages.listing import all_links, is_later_page, is_same_list, list_key
from crawler.pages.markup import Page
from crawler.pages.product import parse_product
from crawler.pages.urls import clean_url, is_browsable, page_key
from crawler.routes.listings import read_listing
from crawler.routes.sitemaps import sitemap_urls
from crawler.settling import former_identities
from crawler.visit import Visit, reading
from dataset.product import Product

MAX_DEPTH = 20
MAX_PAGES_WITHOUT_A_PRODUCT = 2000


@dataclass
class _Findings:
    product: Product | None = None
    links: list[str] = field(default_factory=list)
    paging: list[str] = field(default_factory=list)
    """Links to further pages of the same list. They are no step deeper."""


class PageWalk:
    def __init__(self, visit: Visit, home: str) -> None:
        self._visit = visit
        self._ledger = visit.ledger
        self._home = home
        self._former = former_identities(visit.ledger)
        self._seen: set[str] = set()
        self._listed_by: dict[str, set[str]] = defaultdict(set)
        self._follows_links = self._follows_panels = self._is_confined = False
        self._barren = 0

    async def whole_shop(self) -> AsyncIterator[Product]:
        names_products = False
        async for urls in sitemap_urls(self._visit, self._home):
            self._ledger.expected += len(urls)
            async for product in self._walk(urls):
                yield product
            names_products = names_products or any(map(self._ledger.identities.id_at, urls))
        if not names_products:
            self._follows_links, self._seen, self._ledger.expected = True, set(), 0
            async for product in self._walk([self._home]):
                yield product
        self._follows_panels = True
        async for product in self._walk(self._link_targets()):
            yield product
        # Only a stored page, which is not fetched again, may have led to these.
        lost_track = self._follows_links and bool(self._ledger.resumed)
        async for product in self._walk(self._visit.missing_urls(always=lost_track)):
            yield product

    async def category(self, url: str) -> AsyncIterator[Product]:
        self._is_confined = True
        try:
            page, _ = await self._visit.page(url)
            entries = await read_listing(self._visit, page, self._seen)
        except Dropped as problem:
            self._ledger.drop_list("listing", url, problem)
            return
        self._ledger.expected += len(entries)
        async for found in self._visit.fetch.each(map(self._open, self._unseen(entries))):
            if found.product:
                yield found.product

    async def _walk(self, urls: Iterable[str]) -> AsyncIterator[Product]:
        """Breadth first."""
        level = list(urls)
        for _ in range(MAX_DEPTH):
            deeper: dict[str, None] = {}
            while level:
                batch, level = level, []
                async for found in self._visit.fetch.each(map(self._open, self._unseen(batch))):
                    deeper |= dict.fromkeys(found.links)
                    level += found.paging
                    if found.product:
                        yield found.product
            level = list(deeper)
        if unvisited := next(self._unseen(level), None):
            self._ledger.drop_list("page", unvisited, f"more than {MAX_DEPTH} links deep")

    def _unseen(self, urls: Iterable[str]) -> Iterator[str]:
        for url in urls:
            key = page_key(url)
            if key in self._seen or not is_browsable(url):
                continue
            if self._follows_links and self._barren >= MAX_PAGES_WITHOUT_A_PRODUCT:
                self._ledger.drop_list("page", url, "the links lead on without end")
                return
            self._seen.add(key)
            if not self._visit.is_done(self._ledger.identities.id_at(url)):
                yield clean_url(url)

    def _link_targets(self) -> Iterator[str]:
        """Recommended products that no sitemap or listing has named."""
        for pending in list(self._ledger.unresolved.values()):
            yield from filter(is_address, pending.related)

    async def _open(self, url: str) -> _Findings:
        self._barren += 1
        try:
            page, hindrances = await self._visit.page(url)
            with reading(url):
                links = all_links(page) if self._follows_links else []
                product = parse_product(page)
                if product is None:
                    return await self._explore(url, page, links)
        except Dropped as problem:
            self._ledger.drop_product(url, problem)
            if self._follows_links and problem.cause is Cause.FAILED:
                self._ledger.gaps[f"a page was lost ({problem})"] = None
            return _Findings()
        links += filter(is_address, product.related) if self._follows_panels else ()
        return _Findings(self._admit(product, url, page, hindrances), links)

    def _admit(
        self, product: Product, url: str, page: Page, hindrances: list[str]
    ) -> Product | None:
        self._barren = 0
        if not self._visit.wants(product):
            return None
        admitted = self._ledger.identities.admit(product, url, page.url)
        if admitted is None:
            self._ledger.drop("page", url, "a variant or repeat of another product")
            return None
        if hindrances and not admitted.related:
            self._ledger.withheld |= FORBIDDEN in hindrances
            admitted = LinksUnknown.of(admitted)
        return self._ledger.note_product(admitted)

    async def _explore(self, url: str, page: Page, links: list[str]) -> _Findings:
        """A page with no product of its own may list some."""
        if page.is_at(url) and self._former.id_at(url):
            raise Dropped("no longer shows a product")
        self._ledger.drop("page", url, "shows no product")
        paging = [link for link in links if is_same_list(link, page.url)]
        others = [link for link in links if not is_same_list(link, page.url)]
        if not is_later_page(page.url) and not self._is_confined:
            others = await read_listing(self._visit, page, self._seen) + others
        if not self._follows_links:
            return _Findings()
        # Page numbers, sorting and filters lead on for ever. They are followed while they pay.
        listed = self._listed_by[list_key(page.url)]
        is_fresh = not listed or not listed.issuperset(others)
        listed.update(others, [""])
        return _Findings(links=others, paging=paging if is_fresh else [])
