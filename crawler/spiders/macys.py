"""Macy's: its departments and categories page by page, and then whatever else its sitemaps name."""

from collections import deque
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urljoin

from scrapy import Request

from crawler.exceptions import Cause, Dropped, Stopped
from crawler.options import MACYS_URL
from crawler.pages import macys
from crawler.pages.deduplication import with_links
from crawler.pages.listing import Listing
from crawler.pages.macys import product_id
from crawler.session import Download, Session, parsing
from crawler.spiders.base import ShopSpider
from crawler.spiders.routes.discovery import paginate, sitemap_urls
from crawler.spiders.routes.endpoints import RecommendationsEndpoint
from crawler.spiders.routes.missing import recheck_missing
from crawler.state import LinksUnknown, StoredProduct
from dataset.product import CATEGORY_SEPARATOR, Product

DEPARTMENTS = {"men": "/shop/mens-clothing?id=1", "women": "/shop/womens-clothing?id=118"}
SITEMAPS = ("/dyn_img/sitemap/mcom_sitemapindex.xml",)
MAX_CATEGORY_DEPTH = 8
_RECOMMENDATIONS = "/sdp/rto/request/recommendations"
_PRODUCT_JSON = "/xapi/digital/v1/product/"
_ZONE_A_FORM = {"requester": "MCOM-NAVAPP", "context": "PDP_ZONE_A", "visitorId": "0"}


class MacysSpider(ShopSpider):
    """`categories` is a comma-separated list of `men`, `women` and category URLs."""

    name = "macys"
    always_filled = frozenset({"description"})
    parse_product = staticmethod(macys.parse_product)

    def __init__(self, base_url: str = MACYS_URL, shop: str = "macys", **arguments: Any) -> None:
        super().__init__(base_url, shop=shop, **arguments)
        self._seen: set[str] = set()
        self._asked: set[str] = set()

    async def products(self, session: Session) -> AsyncIterator[Product]:
        self._session, self._recommendations = session, RecommendationsEndpoint(session)
        async for product in self._categories(self._roots(), with_children=True):
            yield product
        if self.options.categories:
            return
        async for sitemap in sitemap_urls(session, self.options.url, SITEMAPS):
            async for product in self._categories(filter(macys.is_unfiltered, sitemap.urls)):
                yield product
            async for product in self._products_at(sitemap.urls):
                yield product
        async for product in recheck_missing(session, lambda _, url: url, self._product):
            yield self.crawl_state.add_product(product)

    def _roots(self) -> list[str]:
        for name in self.options.category_names:
            if name.lower() not in DEPARTMENTS:
                raise Stopped(f"the category {name!r} is not men, women or a category's URL")
        wanted = self.options.categories or DEPARTMENTS
        return [urljoin(self.options.url, DEPARTMENTS.get(name.lower(), name)) for name in wanted]

    async def _categories(
        self, roots: Iterable[str], *, with_children: bool = False
    ) -> AsyncIterator[Product]:
        """Each root, and perhaps its children. It goes deeper only where a page lists nothing."""
        waiting: deque[tuple[str, tuple[str, ...], int]] = deque((url, (), 0) for url in roots)
        while waiting:
            url, parents, depth = waiting.popleft()
            identity = macys.category_id(url) or url
            if identity in self._seen:
                continue
            self._seen.add(identity)
            try:
                if depth > MAX_CATEGORY_DEPTH:
                    raise Dropped(f"more than {MAX_CATEGORY_DEPTH} levels deep")
                listing = await self._listing(url)
            except Dropped as problem:
                state = self.crawl_state
                drop = state.drop if problem.cause is Cause.GONE else state.drop_list
                drop("listing", url, problem)
                continue
            path = listing.path if len(listing.path) > 1 else (*parents, *listing.path)
            async for product in self._listed(path, listing):
                yield product
            if (with_children and not depth) or not listing.entries:
                waiting.extend((child, path, depth + 1) for child in listing.subcategories)

    async def _listed(self, path: tuple[str, ...], listing: Listing) -> AsyncIterator[Product]:
        positions: dict[str, int] = {}
        listed_ids = self.crawl_state.add_listing(path)
        async for urls in paginate(self._session, listing, self._listing):
            fresh = [i for i in map(product_id, urls) if i not in positions]
            positions |= {i: place for place, i in enumerate(fresh, start=len(positions) + 1)}
            listed_ids += fresh
            self.crawl_state.categorise_by_listing(fresh)
            async for product in self._products_at(urls):
                previous = self.crawl_state.previous.get(product.id, StoredProduct()).categories
                categories = tuple(sorted({CATEGORY_SEPARATOR.join(path), *previous}))
                yield replace(product, categories=categories, listing_rank=positions[product.id])

    async def _listing(self, url: str) -> Listing:
        page = await self._session.page(url, render=False)
        self.checkpoint.put(page.response)
        return page.parse(macys.parse_category)

    async def _products_at(self, urls: Iterable[str]) -> AsyncIterator[Product]:
        """Those that this run does not have yet. Other URLs are passed over."""
        listed = {i: url for url in urls if (i := product_id(url)) and i not in self._asked}
        self._asked.update(listed)
        self.crawl_state.expected = len(self._asked)
        jobs = (self._product(i, url) for i, url in listed.items() if not self._session.is_done(i))
        async for product in self._session.each(jobs):
            if product:
                yield self.crawl_state.add_product(product)

    async def _product(self, listed_id: str, url: str) -> Product | None:
        try:
            page = await self._session.page(macys.product_url(url))
            if product_id(page.url) != listed_id:
                self.checkpoint.put(page.response)
                raise page.why_no_product(url)
            product = page.parse(macys.parse_product) or await self._from_json(listed_id, page)
        except Dropped as problem:
            self.crawl_state.drop_product(url, problem, listed_id)
            return None
        return await self._linked(product)

    async def _from_json(self, listed_id: str, page: Download) -> Product:
        url = page.url
        with suppress(Dropped), parsing(url):
            data = await self._session.json(urljoin(url, _PRODUCT_JSON + listed_id), optional=True)
            if (product := macys.parse_product_json(data, url)) and product.id == listed_id:
                return product
        self.checkpoint.put(page.response)
        if (problem := page.why_no_product(url)).cause is not Cause.EMPTY:
            raise problem
        raise Dropped("shows no product; the layout may have changed")

    async def _linked(self, product: Product) -> Product:
        if product.related:
            return self.crawl_state.with_page_links(product)
        request = Request(
            urljoin(product.url, _RECOMMENDATIONS),
            method="POST",
            headers={"Content-Type": "application/x-www-form-urlencoded"},
            body=urlencode({"productId": product.id} | _ZONE_A_FORM),
        )
        links = await self._recommendations.ask(request, macys.parse_recommendations)
        if links is not None:
            return with_links(product, links)
        if self._recommendations.is_available:
            return LinksUnknown.of(product)
        return self.crawl_state.with_page_links(product)
