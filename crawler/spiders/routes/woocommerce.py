"""A WooCommerce shop, by its Store API."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from scrapy import Request
from w3lib.url import add_or_replace_parameters, url_query_parameter

from crawler.exceptions import Cause, Dropped
from crawler.locales import locale_folder, locale_of
from crawler.pages.deduplication import Links, links_of, with_links
from crawler.pages.platforms import wordpress_api
from crawler.session import Session, parsed_json
from crawler.spiders.routes.endpoints import Platform, ProductsEndpoint, Record
from crawler.state import LinksUnknown
from dataset.normalize.text import category_path
from dataset.platforms.fields import code, codes, dig, distinct, text
from dataset.platforms.woocommerce import is_variation, is_woocommerce_product, woocommerce_product
from dataset.product import FILLER, Product

PAGE_SIZE = 100
_BY_ID = {"orderby": "id", "order": "asc"}
_LATER_PAGE = re.compile(r"(/page/\d+)?/*$")


class WooCommerce(Platform):
    name = "woocommerce"
    id_key = "id"
    optional_columns = frozenset({"gtin", "model"})

    def __init__(self, session: Session, home: str, html: str) -> None:
        super().__init__(session)
        self._url = f"{urljoin(home, wordpress_api(html) or '/wp-json/')}wc/store/v1/products"
        self._locale = locale_of(home)
        # The translation plugins WPML and Polylang both take the language so.
        language = url_query_parameter(home, "lang") or locale_folder(home)[1:]
        self._language = {"lang": language} if language else {}
        self._terms: dict[str, Record] = {}
        self._variations: dict[str, Record] = {}
        self._lists_variations = True
        self.all_products = self._pages(_BY_ID)

    async def whole_shop(self) -> AsyncIterator[Product]:
        await self._read_categories()
        async for product in self._read(self.all_products):
            yield product
        async for product in self._missing_products():
            yield product

    async def category(self, url: str) -> AsyncIterator[Product]:
        """The API includes the products of its subcategories."""
        await self._read_categories()
        path = _LATER_PAGE.sub("", urlsplit(url).path)
        slug = (url_query_parameter(url, "product_cat") or unquote(path)).rpartition("/")[2]
        ids = (
            term_id
            for term_id, term in self._terms.items()
            if unquote(code(term, "slug")) == slug or code(term, "permalink") == url
        )
        # A slug that is a number would be taken for an id.
        if not (category := next(ids, slug)):
            self._state.drop_list("listing", url, "names no category")
            return
        async for product in self._read(self._pages(_BY_ID | {"category": category})):
            yield product

    def _pages(self, query: dict[str, str], route: str = "", **options: Any) -> ProductsEndpoint:
        query = {"per_page": str(PAGE_SIZE)} | query | self._language
        url = add_or_replace_parameters(self._url + route, query)
        options = {"is_record": is_woocommerce_product} | options
        return ProductsEndpoint(self._session, url, PAGE_SIZE, **options)

    def _address(self, product_id: str, url: str = "") -> str:
        if not product_id.isdecimal() or not self._is_in_locale(url):
            return ""
        return add_or_replace_parameters(f"{self._url}/{product_id}", self._language)

    async def _read(self, pages: ProductsEndpoint) -> AsyncIterator[Product]:
        async for product in self._products(self._with_variations(pages)):
            yield product
        if pages.is_capped:
            self._state.drop_list("list of products", pages.url, "HTTP 400")

    async def _read_categories(self) -> None:
        """A product's record names its own categories, but not their parents."""
        if self._terms:
            return
        pages = self._pages(
            {"hide_empty": "false"},
            "/categories",
            is_record=lambda term: {"parent", "slug"} <= term.keys(),
            lists_products=False,
        )
        try:
            self._terms = {code(term, "id"): term async for terms in pages for term in terms}
        except Dropped as problem:
            self._state.drop("list of categories", pages.url, problem)

    def _path(self, term: Record) -> str:
        names = {code(term, "id"): text(term, "name")}
        term = self._terms.get(code(term, "id"), {})
        while (parent := code(term, "parent")) in self._terms and parent not in names:
            term = self._terms[parent]
            names[parent] = text(term, "name")
        return category_path(list(names.values())[::-1])

    async def _with_variations(self, pages: ProductsEndpoint) -> AsyncIterator[list[Record]]:
        """Each page, once the variations of all its products have been listed in one go."""
        async for records in pages:
            parents = [code(record, "id") for record in records if dig(record, "variations")]
            self._variations = {}
            if self._lists_variations and not all(map(self._session.is_done, parents)):
                query = _BY_ID | {"type": "variation", "parent": ",".join(parents)}
                try:
                    async for variations in self._pages(query, lists_products=False):
                        self._variations |= {code(v, "id"): v for v in variations}
                except Dropped as problem:
                    self._lists_variations = problem.status != 400  # as older versions answer
            yield records

    async def _variations_of(self, record: Record) -> list[Record]:
        """Those that the list has left out are asked for one by one."""
        found = []
        for variation_id in codes(record, "variations", "id"):
            variation = self._variations.get(variation_id)
            if not variation and (url := self._address(variation_id)):
                try:
                    response = await self._session.get(url, optional=True)
                    self._session.checkpoint.put(response)
                    variation = parsed_json(response)
                except Dropped as problem:
                    if problem.cause is Cause.FAILED and code(record, "id") in self._state.previous:
                        raise  # better left as it is stored than without some of its prices
                    self._state.drop("variation", url, problem)
            found += [variation] if isinstance(variation, dict) else []
        return found

    def _is_in_locale(self, url: str) -> bool:
        """Some shops list every translation as a product."""
        return not url or locale_of(url) == self._locale or not self._lists_own_locale

    @cached_property
    def _lists_own_locale(self) -> bool:
        return self._locale in map(locale_of, codes(self.all_products.first_records, "permalink"))

    async def _product(self, record: Record) -> Product | None:
        product_id, url = code(record, "id"), code(record, "permalink")
        if not product_id or is_variation(record):
            self._state.drop("record", self._url, "a variant, or not a product")
            return None
        if not self._is_in_locale(url):
            self._state.drop("record", url, "in another locale")
            return None
        terms = (term for term in dig(record, "categories") if isinstance(term, dict))
        categories = distinct(map(self._path, terms))
        if not self._session.wants(Product(product_id, "", categories=categories, url=url)):
            return None
        try:
            product = woocommerce_product(record, await self._variations_of(record))
        except Dropped as problem:
            self._state.drop_product(url, problem, product_id)
            return None
        return await self._linked(replace(product, categories=categories), record)

    async def _linked(self, product: Product, record: Record) -> Product:
        chosen = links_of(product)
        # Before 10.6 the API has no links, and would answer `related` with the whole shop.
        if not dig(record, "_links", "related"):
            if chosen or not self._session.options.is_own(product.url):
                return self._state.with_page_links(product)
            if not (shown := await self._page_of(product)):
                return LinksUnknown.of(product)
            return self._state.with_page_links(with_links(product, links_of(shown)))
        request = Request(add_or_replace_parameters(self._url, {"related": product.id}))
        shuffled = await self._recommendations.ask(request, _links_in)
        if shuffled is None:
            return product if chosen else LinksUnknown.of(product)
        return with_links(product, chosen | {i: FILLER for i in shuffled if i not in chosen})


def _links_in(answer: Any) -> Links:
    return dict.fromkeys(codes(answer, "id"), FILLER)
