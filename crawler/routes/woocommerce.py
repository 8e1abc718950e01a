"""A WooCommerce shop, by its Store API."""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from scrapy import Request
from w3lib.url import add_or_replace_parameters

from crawler.ledger import LinksUnknown
from crawler.pages.identities import Links, links_of, with_links
from crawler.pages.platforms import wordpress_api
from crawler.routes.json_pages import JsonPages, Record
from crawler.routes.service import LinkService
from crawler.visit import Visit
from dataset.platforms.fields import code, codes, dig
from dataset.platforms.woocommerce import is_variation, is_woocommerce_product, woocommerce_product
from dataset.product import FILLER, Product

PAGE_SIZE = 100


class WooCommerce:
    unstated = frozenset({"gtin", "model"})

    def __init__(self, visit: Visit, home: str, html: str) -> None:
        self._visit = visit
        self._is_expected = "woocommerce" in html.lower()
        self._url = f"{urljoin(home, wordpress_api(html) or '/wp-json/')}wc/store/v1/products"
        self._service = LinkService(visit)
        self._all = self._pages()

    async def is_used(self) -> bool:
        return await self._all.exist(expected=self._is_expected)

    def whole_shop(self) -> AsyncIterator[Product]:
        return self._products(self._all)

    def category(self, url: str) -> AsyncIterator[Product]:
        slug = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2])
        return self._products(self._pages(category=slug))

    def _pages(self, **filters: str) -> JsonPages:
        query = {"per_page": str(PAGE_SIZE), "orderby": "id", "order": "asc"} | filters
        url = add_or_replace_parameters(self._url, query)
        return JsonPages(self._visit, url, PAGE_SIZE, _records_in)

    async def _products(self, pages: JsonPages) -> AsyncIterator[Product]:
        async for records in pages:
            jobs = (self._product(r) for r in records if not self._visit.is_done(code(r, "id")))
            async for product in self._visit.fetch.each(jobs):
                if product:
                    yield self._visit.ledger.note_product(product)
        if pages.is_capped:
            self._visit.ledger.drop_list("list of products", pages.url, "HTTP 400")

    async def _product(self, record: Record) -> Product | None:
        if not code(record, "id") or is_variation(record):
            self._visit.ledger.drop("record", self._url, "a variant, or not a product")
            return None
        product = woocommerce_product(record)
        if not self._visit.wants(product):
            return None
        # A version that does not offer this would ignore the question, and list everything.
        if not dig(record, "_links", "related"):
            return self._visit.ledger.note_page_links(product)
        request = Request(add_or_replace_parameters(self._url, {"related": product.id}))
        chosen = links_of(product)
        shuffled = await self._service.ask(request, _links_in)
        if shuffled is None:
            return product if chosen else LinksUnknown.of(product)
        return with_links(product, chosen | {i: FILLER for i in shuffled if i not in chosen})


def _records_in(answer: Any) -> list[Record] | None:
    if not isinstance(answer, list):
        return None
    ours = (isinstance(record, dict) and is_woocommerce_product(record) for record in answer)
    return answer if not answer or any(ours) else None


def _links_in(answer: Any) -> Links:
    return dict.fromkeys(codes(answer, "id"), FILLER)
