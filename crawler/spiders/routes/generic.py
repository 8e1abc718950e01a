"""Any shop, page by page: by its sitemaps, or failing that by its links."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, field

from crawler.exceptions import Cause, Dropped
from crawler.locales import LocaleFilter
from crawler.middlewares.robots import FORBIDDEN, LINKS_FORBIDDEN
from crawler.pages.deduplication import is_url
from crawler.pages.guards import parse_html
from crawler.pages.listing import (
    Listing,
    all_links,
    is_later_page,
    is_same_list,
    list_key,
    parse_listing,
)
from crawler.pages.product_page import parse_product
from crawler.pages.urls import is_browsable, page_key, variant_key, variant_url
from crawler.session import Download, Session
from crawler.spiders.routes.assembly import ProductAssembler
from crawler.spiders.routes.discovery import paginate, sitemap_urls
from crawler.spiders.routes.missing import recheck_missing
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
    def __init__(self, session: Session, home: str, html: str) -> None:
        self._session = session
        self._state = session.state
        self._home = home
        stored_urls = (stored.url for stored in self._state.previous.values())
        self._locale = LocaleFilter(session.options.url, home, parse_html(html), stored_urls)
        self._assembler = ProductAssembler(session)
        self._seen: set[str] = set()
        self._listed_by: dict[str, set[str]] = defaultdict(set)
        self._follows_panels = self._is_confined = self._has_products = False
        self._pages_without_product = 0

    async def whole_shop(self) -> AsyncIterator[Product]:
        async for product in self._by_sitemaps():
            yield product
        if not self._has_products:
            self._state.follows_links, self._seen, self._state.expected = True, set(), 0
            async for product in self._crawl([self._home]):
                yield product
            async for product in self._in_another_locale():
                yield product
        self._follows_panels = True
        async for product in self._crawl(self._link_targets()):
            yield product
        async for product in recheck_missing(self._session, self._address, self._recheck):
            yield product
        for urls in self._locale.held_back.values():
            for url in urls:
                self._state.drop("page", url, "in another locale")

    async def category(self, url: str) -> AsyncIterator[Product]:
        self._is_confined = True
        try:
            entries = await self._entries(await self._listing_page(url))
        except Dropped as problem:
            self._state.drop_list("listing", url, problem)
            return
        self._state.expected += len(entries)
        async for found in self._session.each(map(self._process, self._unseen(entries))):
            if found.product:
                yield found.product

    async def _by_sitemaps(self) -> AsyncIterator[Product]:
        in_feeds: list[str] = []
        async for sitemap in sitemap_urls(self._session, self._home):
            if sitemap.is_feed:
                in_feeds += sitemap.urls
                continue
            self._state.expected += sum(map(self._locale.includes, sitemap.urls))
            async for product in self._crawl(sitemap.urls):
                yield product
        # A locale that the sitemaps pass over may still be reached by its links.
        if not self._locale.current:
            async for product in self._in_another_locale():
                yield product
        # Feeds alone do not spare the links.
        names_products = self._has_products
        async for product in self._crawl(in_feeds):
            yield product
        self._has_products = names_products

    async def _in_another_locale(self) -> AsyncIterator[Product]:
        while not self._has_products and (urls := self._locale.fall_back()):
            async for product in self._crawl(urls):
                yield product

    def _address(self, _product_id: str, url: str) -> str:
        return url if self._locale.includes(url) else ""

    async def _recheck(self, _product_id: str, url: str) -> Product | None:
        return (await self._process(url)).product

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
            key = variant_key(url)
            if not is_browsable(url) or not self._is_in_locale(url):
                continue
            if key in self._seen or key in self._assembler.keys_read:
                continue
            if (
                self._state.follows_links
                and self._pages_without_product >= MAX_PAGES_WITHOUT_A_PRODUCT
            ):
                self._state.drop_list("page", url, "the links lead on without end")
                return
            self._seen.add(key)
            if key == page_key(url) and self._session.is_done(self._state.index.id_at(url)):
                self._has_products, self._pages_without_product = True, 0
            else:
                yield variant_url(url)

    def _is_in_locale(self, url: str) -> bool:
        return self._is_confined or self._locale.admit(url)

    def _link_targets(self) -> Iterator[str]:
        """Recommended products that no sitemap or listing has named."""
        for pending in list(self._state.unresolved.values()):
            yield from filter(is_url, pending.related)

    async def _process(self, url: str, *, may_translate: bool = True) -> _PageResult:
        self._pages_without_product += 1
        try:
            page = await self._session.page(url)
            links = page.parse(all_links) if self._state.follows_links else []
            shown = page.parse(parse_product)
            # The store itself is the checkpoint of a product that is at its own URL.
            if not shown or variant_key(url) != page_key(shown.url):
                self._session.checkpoint.put(page.response)
            if shown is None:
                return await self._process_listing(url, page, links)
            if may_translate and not self._is_confined:
                if translation := page.parse(self._locale.preferred_translation):
                    self._session.checkpoint.put(page.response)
                    return await self._process_translation(url, translation)
                if not self._locale.admit(page.url):
                    raise Dropped("leads to another locale", Cause.DISALLOWED)
        except Dropped as problem:
            self._state.drop_product(url, problem)
            if self._state.follows_links and problem.cause is Cause.FAILED:
                self._state.mark_incomplete(f"a page was lost ({problem})")
            return _PageResult()
        links += filter(is_url, shown.related) if self._follows_panels else ()
        return _PageResult(await self._accept(shown, url, page), links)

    async def _process_translation(self, url: str, translation: str) -> _PageResult:
        self._state.drop("page", url, "in another locale")
        if self._session.is_done(self._state.index.id_at(translation)):
            self._has_products = True
            return _PageResult()
        self._seen.add(variant_key(translation))
        return await self._process(translation, may_translate=False)

    async def _accept(self, shown: Product, url: str, page: Download) -> Product | None:
        self._pages_without_product = 0
        is_wanted = self._session.wants(shown)
        known = len(self._state.index)
        product = await self._assembler.add(shown, url, page.url) if is_wanted else None
        self._has_products = True
        if len(self._state.index) == known:
            self._session.checkpoint.put(page.response)
            if is_wanted:
                self._state.drop("page", url, "a variant or repeat of another product")
        stored_id = self._state.previous_index.id_at(url)
        if is_wanted and stored_id and stored_id not in self._state.index:
            self._state.answers[stored_id] = Dropped.redirected(page.url)
        if product and page.request_errors and not product.related:
            if FORBIDDEN in page.request_errors:
                self._state.note(LINKS_FORBIDDEN)
            product = LinksUnknown.of(product)
        return product and self._state.add_product(product)

    async def _process_listing(self, url: str, page: Download, links: list[str]) -> _PageResult:
        """A page with no product of its own may list some."""
        problem = page.why_no_product(url)
        if self._state.previous_index.id_at(url):
            raise problem
        if problem.cause is Cause.FAILED:
            self._state.mark_incomplete(f"a page was {problem}")
        self._state.drop("page", url, "shows no product")
        paging = [link for link in links if is_same_list(link, page.url)]
        others = [link for link in links if not is_same_list(link, page.url)]
        if not is_later_page(page.url) and not self._is_confined:
            others = await self._entries(page) + others
        if not self._state.follows_links:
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
        entries = self._state.add_listing(listing.path, page.url) if is_category else []
        async for fresh in paginate(self._session, listing, self._next_page):
            entries += fresh
        return entries

    async def _next_page(self, url: str) -> Listing:
        self._seen.add(page_key(url))
        return (await self._listing_page(url)).parse(parse_listing)

    async def _listing_page(self, url: str) -> Download:
        page = await self._session.page(url)
        self._session.checkpoint.put(page.response)
        return page
