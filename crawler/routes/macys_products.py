"""Macy's products one by one, with their links from wherever they can be had."""

from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode, urljoin

from scrapy import Request

from crawler.errors import Cause, Dropped
from crawler.ledger import LinksUnknown
from crawler.pages.identities import Links, with_links
from crawler.pages.macys.product import parse_product, parse_product_json, parse_recommendations
from crawler.pages.macys.urls import product_id, product_url
from crawler.routes.service import LinkService
from crawler.visit import Visit, reading
from dataset.product import ALSO_SHOPPED, Product

_RECOMMENDATIONS = "/sdp/rto/request/recommendations"
_PRODUCT_JSON = "/xapi/digital/v1/product/"
_NO_VISITOR = "0"


class MacysProducts:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._ledger = visit.ledger
        self._service = LinkService(visit)
        self._asked: set[str] = set()

    async def at(self, urls: Iterable[str]) -> AsyncIterator[Product]:
        """Those that this run does not have yet. Other addresses are passed over."""
        listed = {i: url for url in urls if (i := product_id(url)) and i not in self._asked}
        self._asked.update(listed)
        self._ledger.expected = len(self._asked)
        jobs = (self._product(i, url) for i, url in listed.items() if not self._visit.is_done(i))
        async for product in self._visit.fetch.each(jobs):
            if product:
                yield self._ledger.note_product(product)

    async def _product(self, listed_id: str, url: str) -> Product | None:
        try:
            page, _ = await self._visit.page(product_url(url))
            if product_id(page.url) != listed_id:
                raise Dropped("redirects to another page", Cause.GONE)
            with reading(url):
                product = parse_product(page) or await self._from_json(listed_id, page.url)
        except Dropped as problem:
            self._ledger.drop_product(url, problem, listed_id)
            return None
        return await self._linked(product)

    async def _from_json(self, listed_id: str, url: str) -> Product:
        product = None
        with suppress(Dropped):
            answer = await self._visit.fetch.json(
                urljoin(url, _PRODUCT_JSON + listed_id), optional=True
            )
            product = parse_product_json(answer, url)
        if product is None or product.id != listed_id:
            raise Dropped("shows no product; the layout may have changed")
        return product

    async def _linked(self, product: Product) -> Product:
        if product.related:
            return self._ledger.note_page_links(product)
        form = {
            "productId": product.id,
            "requester": "MCOM-NAVAPP",
            "context": "PDP_ZONE_A",
            "visitorId": _NO_VISITOR,
        }
        request = Request(
            urljoin(product.url, _RECOMMENDATIONS),
            method="POST",
            headers={"Content-Type": "application/x-www-form-urlencoded"},
            body=urlencode(form),
        )
        links = await self._service.ask(request, _links_in)
        if links is not None:
            return with_links(product, links)
        if self._service.is_available:
            return LinksUnknown.of(product)
        return self._ledger.note_page_links(product)


def _links_in(answer: Any) -> Links:
    return dict.fromkeys(parse_recommendations(answer), ALSO_SHOPPED)
