"""A WooCommerce shop, by its Store API."""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from scrapy import Request
from w3lib.url import add_or_replace_parameters

from crawler.pages.deduplication import Links, links_of, with_links
from crawler.pages.platforms import wordpress_api
from crawler.session import Session
from crawler.spiders.routes.endpoints import Platform, ProductsEndpoint, Record
from crawler.state import LinksUnknown
from dataset.platforms.fields import code, codes, dig
from dataset.platforms.woocommerce import is_variation, is_woocommerce_product, woocommerce_product
from dataset.product import FILLER, Product

PAGE_SIZE = 100


class WooCommerce(Platform):
    name = "woocommerce"
    id_key = "id"
    optional_columns = frozenset({"gtin", "model"})

    def __init__(self, session: Session, home: str, html: str) -> None:
        super().__init__(session)
        self._url = f"{urljoin(home, wordpress_api(html) or '/wp-json/')}wc/store/v1/products"
        self.all_products = self._pages()

    def whole_shop(self) -> AsyncIterator[Product]:
        return self._read(self.all_products)

    def category(self, url: str) -> AsyncIterator[Product]:
        slug = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2])
        return self._read(self._pages(category=slug))

    def _pages(self, **filters: str) -> ProductsEndpoint:
        query = {"per_page": str(PAGE_SIZE), "orderby": "id", "order": "asc"} | filters
        url = add_or_replace_parameters(self._url, query)
        return ProductsEndpoint(self._session, url, PAGE_SIZE, is_woocommerce_product)

    async def _read(self, pages: ProductsEndpoint) -> AsyncIterator[Product]:
        async for product in self._products(pages):
            yield product
        if pages.is_capped:
            self._state.drop_list("list of products", pages.url, "HTTP 400")

    async def _product(self, record: Record) -> Product | None:
        if not code(record, "id") or is_variation(record):
            self._state.drop("record", self._url, "a variant, or not a product")
            return None
        product = woocommerce_product(record)
        if not self._session.wants(product):
            return None
        # A version that does not offer this would ignore the question, and list everything.
        if not dig(record, "_links", "related"):
            return self._state.with_page_links(product)
        request = Request(add_or_replace_parameters(self._url, {"related": product.id}))
        chosen = links_of(product)
        shuffled = await self._recommendations.ask(request, _links_in)
        if shuffled is None:
            return product if chosen else LinksUnknown.of(product)
        return with_links(product, chosen | {i: FILLER for i in shuffled if i not in chosen})


def _links_in(answer: Any) -> Links:
    return dict.fromkeys(codes(answer, "id"), FILLER)
