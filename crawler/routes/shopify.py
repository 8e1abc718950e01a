"""A Shopify shop, by its JSON."""

from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode, urljoin, urlsplit

from scrapy import Request

from crawler.errors import Dropped
from crawler.ledger import LinksUnknown
from crawler.pages.identities import Links, with_links
from crawler.pages.platforms import shopify_currency, shopify_handle
from crawler.pages.product import parse_product
from crawler.routes.json_pages import JsonPages, Record
from crawler.routes.service import LinkService
from crawler.routes.sitemaps import sitemap_urls
from crawler.visit import Visit, reading
from dataset.platforms.fields import code, codes, dig
from dataset.platforms.shopify import is_shopify_product, shopify_product
from dataset.product import COMPLEMENTARY, FILLER, RELATED, Product

PAGE_SIZE = 250
PAGES_SAMPLED = 10
_INTENTS = {"related": RELATED, "complementary": COMPLEMENTARY}


class Shopify:
    unstated = frozenset({"currency", "gtin", "model", "rating", "review_count"})

    def __init__(self, visit: Visit, home: str, html: str) -> None:
        self._visit = visit
        self._ledger = visit.ledger
        self._home = home
        self._is_expected = "shopify" in html.lower()
        self._currency = shopify_currency(html)
        self._service = LinkService(visit)
        self._all = self._pages("")
        self._pages_read = 0
        self._pages_pay = False

    async def is_used(self) -> bool:
        return await self._all.exist(expected=self._is_expected)

    async def whole_shop(self) -> AsyncIterator[Product]:
        async for product in self._products(self._all):
            yield product
        if self._all.is_capped:
            async for product in self._products(self._beyond_the_cap()):
                yield product

    async def category(self, url: str) -> AsyncIterator[Product]:
        path = urlsplit(url).path.rstrip("/")
        shelf = self._ledger.shelves.setdefault(path.rpartition("/")[2], [])
        async for product in self._products(self._pages(path), shelf):
            yield product

    def _pages(self, collection: str) -> JsonPages:
        url = urljoin(self._home, f"{collection}/products.json?limit={PAGE_SIZE}")
        return JsonPages(self._visit, url, PAGE_SIZE, _records_in)

    async def _products(
        self, pages: AsyncIterable[list[Record]], shelf: list[str] | None = None
    ) -> AsyncIterator[Product]:
        async for records in pages:
            if shelf is not None:
                shelf += codes(records, "handle")
            jobs = (self._product(r) for r in records if not self._visit.is_done(code(r, "handle")))
            async for product in self._visit.fetch.each(jobs):
                if product:
                    yield self._ledger.note_product(product)

    async def _beyond_the_cap(self) -> AsyncIterator[list[Record]]:
        """The list ends at 25,000 products. The sitemap names the others."""
        named = 0
        async for urls in sitemap_urls(self._visit, self._home):
            for handle in filter(None, map(shopify_handle, urls)):
                named += 1
                url = urljoin(self._home, f"/products/{quote(handle)}.json")
                try:
                    if not self._visit.is_done(handle):
                        yield dig(await self._visit.fetch.json(url), "product")
                except Dropped as problem:
                    self._ledger.drop_product(url, problem, handle)
        if not named:
            self._ledger.drop_list("list of products", self._home, "Shopify pages no further")

    async def _product(self, record: Record) -> Product | None:
        if not code(record, "handle"):
            self._ledger.drop("record", self._home, "not a product")
            return None
        product = replace(shopify_product(record, self._home), currency=self._currency)
        if not self._visit.wants(product):
            return None
        links: Links = {}
        for intent, kind in _INTENTS.items():
            query = urlencode({"product_id": code(record, "id"), "limit": 10, "intent": intent})
            request = Request(urljoin(self._home, f"/recommendations/products.json?{query}"))
            found = await self._service.ask(request, partial(_links_in, kind=kind))
            if found is None and kind == RELATED:
                return await self._with_its_page(product)
            links |= found or {}
        return with_links(product, links)

    async def _with_its_page(self, product: Product) -> Product:
        """Some themes put links or ratings in the page. A few pages show if this one does."""
        self._pages_read += 1
        if self._pages_read > PAGES_SAMPLED and not self._pages_pay:
            return LinksUnknown.of(product)
        try:
            page, _ = await self._visit.page(product.url, optional=True)
            with reading(product.url):
                shown = parse_product(page) or product
        except Dropped as problem:
            self._ledger.drop("page of a listed product", product.url, problem)
            return LinksUnknown.of(product)
        self._pages_pay |= bool(shown.related or shown.rating)
        targets = (shopify_handle(url) for url in shown.related)
        links = dict(zip(targets, shown.related_kinds, strict=True))
        product = replace(product, rating=shown.rating, review_count=shown.review_count)
        return self._ledger.note_page_links(with_links(product, links))


def _records_in(answer: Any) -> list[Record] | None:
    if not isinstance(answer, dict) or not isinstance(answer.get("products"), list):
        return None
    records = answer["products"]
    ours = (isinstance(record, dict) and is_shopify_product(record) for record in records)
    return records if not records or any(ours) else None


def _links_in(answer: Any, kind: str) -> Links:
    return {
        code(other, "handle") or shopify_handle(code(other, "url")): (
            FILLER if "pr_prod_strat=collection_fallback" in code(other, "url") else kind
        )
        for other in dig(answer, "products")
    }
