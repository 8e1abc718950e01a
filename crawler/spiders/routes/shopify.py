"""A Shopify shop, by its JSON."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode, urljoin, urlsplit

from scrapy import Request

from crawler.config import CRAWL
from crawler.locales import locale_folder
from crawler.pages.deduplication import Links, with_links
from crawler.pages.platforms import shopify_currency, shopify_handle
from crawler.session import Session
from crawler.spiders.routes.discovery import sitemap_urls
from crawler.spiders.routes.endpoints import Platform, ProductsEndpoint, Record
from crawler.state import LinksUnknown
from dataset.platforms.fields import code, dig
from dataset.platforms.shopify import is_shopify_product, shopify_product
from dataset.product import COMPLEMENTARY, FILLER, RELATED, Product

PAGE_SIZE = 250
_ROUTES_ROOT = re.compile(r"""Shopify\.routes\.root\s*=\s*["']([\w\\/-]{1,30})["']""")
_COLLECTION = re.compile(r"/collections/([^/]+)")
_INTENTS = {"related": RELATED, "complementary": COMPLEMENTARY}


class Shopify(Platform):
    name = "shopify"
    id_key = "handle"
    optional_columns = frozenset(
        {"available", "currency", "gtin", "model", "rating", "review_count"}
    )

    def __init__(self, session: Session, home: str, html: str) -> None:
        super().__init__(session)
        self._home = home
        market = _ROUTES_ROOT.search(html)
        folder = market[1].replace("\\", "").rstrip("/") if market else locale_folder(home)
        self._root = urljoin(home, "/") + f"{folder}/".lstrip("/")
        self._currency = shopify_currency(html)
        self.all_products = self._pages("")
        self._pages_read = 0
        self._pages_are_useful = False

    async def whole_shop(self) -> AsyncIterator[Product]:
        async for product in self._products(self.all_products):
            yield product
        if self.all_products.is_capped:
            async for product in self._from_sitemap():
                yield product
        async for product in self._missing_products():
            yield product

    def category(self, url: str) -> AsyncIterator[Product]:
        collection = _COLLECTION.search(urlsplit(url).path)
        handle = collection[1] if collection else url.rstrip("/").rpartition("/")[2]
        listed_ids = self._state.add_listing([handle])
        return self._products(self._pages(f"collections/{handle}/"), listed_ids)

    def _pages(self, collection: str) -> ProductsEndpoint:
        url = f"{self._root}{collection}products.json?limit={PAGE_SIZE}"
        return ProductsEndpoint(self._session, url, PAGE_SIZE, is_shopify_product, "products")

    def _address(self, product_id: str, url: str = "") -> str:
        return f"{self._root}products/{quote(product_id, safe='')}.json"

    async def _from_sitemap(self) -> AsyncIterator[Product]:
        """The list ends at 25,000 products. The sitemap names the others."""
        named: set[str] = set()
        async for sitemap in sitemap_urls(self._session, self._home):
            for handle in filter(None, map(shopify_handle, sitemap.urls)):
                is_new = handle not in named and not self._session.is_done(handle)
                named.add(handle)
                if is_new and (product := await self._product_at(handle, self._address(handle))):
                    yield product
        if not named:
            self._state.drop_list("list of products", self._home, "Shopify pages no further")

    async def _product(self, record: Record) -> Product | None:
        if not code(record, "handle"):
            self._state.drop("record", self._home, "not a product")
            return None
        product = shopify_product(record)
        url = f"{self._root}products/{quote(product.id)}"
        product = replace(product, url=url, currency=self._currency)
        if not self._session.wants(product):
            return None
        links: Links = {}
        for intent, kind in _INTENTS.items():
            query = urlencode({"product_id": code(record, "id"), "limit": 10, "intent": intent})
            request = Request(f"{self._root}recommendations/products.json?{query}")
            found = await self._recommendations.ask(request, partial(_links_in, kind=kind))
            if found is None and kind == RELATED:
                return await self._with_its_page(product)
            links |= found or {}
        return with_links(product, links)

    async def _with_its_page(self, product: Product) -> Product:
        """Some themes put links or ratings in the page. A few pages show if this one does."""
        self._pages_read += 1
        if self._pages_read > CRAWL.sampled_pages and not self._pages_are_useful:
            return LinksUnknown.of(product)
        if not (shown := await self._page_of(product)):
            return LinksUnknown.of(product)
        self._pages_are_useful |= bool(shown.related or shown.rating)
        targets = (shopify_handle(url) for url in shown.related)
        links = dict(zip(targets, shown.related_kinds, strict=True))
        product = replace(product, rating=shown.rating, review_count=shown.review_count)
        return self._state.with_page_links(with_links(product, links))


def _links_in(answer: Any, kind: str) -> Links:
    return {
        code(other, "handle") or shopify_handle(code(other, "url")): (
            FILLER if "pr_prod_strat=collection_fallback" in code(other, "url") else kind
        )
        for other in dig(answer, "products")
    }
