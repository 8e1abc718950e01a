"""A platform's JSON endpoints: its paginated products, and its recommendations."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Any

from scrapy import Request
from scrapy.http import Response
from w3lib.url import add_or_replace_parameter

from crawler.config import CRAWL
from crawler.exceptions import Cause, Dropped, Stopped
from crawler.middlewares.robots import LINKS_FORBIDDEN
from crawler.pages.deduplication import Links
from crawler.pages.product_page import parse_product
from crawler.session import Session, parsed_json, parsing
from crawler.spiders.routes.discovery import MAX_LISTING_PAGES
from crawler.spiders.routes.missing import recheck_missing
from dataset.platforms.fields import code, codes, count, dig
from dataset.product import Product

MAX_OFFSET = 25_000
"""Shopify answers 400 from here on."""

Record = dict[str, Any]


class Platform(ABC):
    """A route through a shop by its platform's JSON."""

    name: str
    """In lower case, as its shops' home pages mention it."""
    id_key: str
    """The key of a record that holds the product's id."""
    optional_columns: frozenset[str]
    all_products: ProductsEndpoint

    def __init__(self, session: Session) -> None:
        self._session, self._state = session, session.state
        self._recommendations = RecommendationsEndpoint(session)

    @abstractmethod
    def whole_shop(self) -> AsyncIterator[Product]: ...

    @abstractmethod
    def category(self, url: str) -> AsyncIterator[Product]: ...

    @abstractmethod
    async def _product(self, record: Record) -> Product | None: ...

    @abstractmethod
    def _address(self, product_id: str, url: str = "") -> str:
        """Where one product's record is served."""

    async def _missing_products(self) -> AsyncIterator[Product]:
        """Paging by offset skips a product whenever an earlier one is removed meanwhile."""
        async for product in recheck_missing(self._session, self._address, self._product_at):
            yield product

    async def _product_at(self, product_id: str, url: str) -> Product | None:
        try:
            response = await self._session.get(url)
            self._session.checkpoint.put(response)
            found = parsed_json(response)
            record = next(iter(dig(found, "product")), found)
            if not isinstance(record, dict) or not self.all_products.is_record(record):
                raise Dropped("not a product")
            if code(record, self.id_key) != product_id:
                raise Dropped.redirected(response.url)
        except Dropped as problem:
            self._state.drop_product(url, problem, product_id)
            return None
        product = await self._product(record)
        return product and self._state.add_product(product)

    async def _page_of(self, product: Product) -> Product | None:
        """What the product's page shows; None if it failed."""
        try:
            page = await self._session.page(product.url, optional=True)
            return page.parse(parse_product) or product
        except Dropped as problem:
            self._state.drop("page of a listed product", product.url, problem)
            return None

    async def _products(
        self, pages: AsyncIterable[list[Record]], listed_ids: list[str] | None = None
    ) -> AsyncIterator[Product]:
        async for records in pages:
            if listed_ids is not None:
                listed_ids += codes(records, self.id_key)
            new = (r for r in records if not self._session.is_done(code(r, self.id_key)))
            async for product in self._session.each(map(self._product, new)):
                if product:
                    yield self._state.add_product(product)


@dataclass
class ProductsEndpoint:
    session: Session
    url: str
    page_size: int
    is_record: Callable[[Record], bool]
    key: str = ""
    """Under which the response holds its list, unless it is the list."""
    is_capped: bool = False
    """Whether the platform refused to page any further."""
    lists_products: bool = True
    """If it lists something else, a failure is raised for the caller to deal with."""
    first_records: list[Record] = field(default_factory=list)
    _first: Response | None = None

    async def exists(self, *, expected: bool) -> bool:
        """Where the list is `expected`, a transient failure must not send the crawl another way."""
        try:
            self._first = await self.session.get(self._page_url(1), optional=True)
            self.first_records = self._records(self._first)
            return bool(self.first_records)
        except Dropped as problem:
            is_transient = problem.cause is Cause.FAILED and not 200 <= problem.status < 500
            if expected and is_transient and self.session.state.previous:
                raise Stopped(f"the shop's list of products failed: {problem}") from problem
            return False

    async def __aiter__(self) -> AsyncIterator[list[Record]]:
        """The new records on each page. A page that fails costs only itself.

        Only an empty page or the stated total ends the list: shops filter a page after cutting it.
        """
        state, seen = self.session.state, set[str]()
        last, failures, may_be_over = MAX_LISTING_PAGES, 0, False
        for number in range(1, MAX_LISTING_PAGES + 1):
            if number > last or failures >= CRAWL.max_endpoint_failures:
                return
            try:
                response = (self._first if number == 1 else None) or await self.session.get(
                    self._page_url(number), optional=not self.lists_products
                )
                records = self._records(response)
            except Dropped as problem:
                self.is_capped = problem.status == 400 and number > 1
                if self.is_capped or (may_be_over and problem.status == 404):
                    self.is_capped &= not may_be_over or (number - 1) * self.page_size >= MAX_OFFSET
                    return
                if not self.lists_products:
                    raise
                state.drop_list("list of products", self._page_url(number), problem)
                failures += 1
                continue
            fresh = {key: record for record in records if (key := code(record, "id")) not in seen}
            total_pages = count(response.headers.get("X-WP-TotalPages"))
            if not fresh and (records or number >= (total_pages or 0)):
                if records and not may_be_over and self.lists_products:
                    state.drop_list("list of products", response.url, "repeats an earlier page")
                return
            seen.update(fresh)
            if self.lists_products:
                state.expected = max(state.expected, count(response.headers.get("X-WP-Total")) or 0)
            yield list(fresh.values())
            self.session.checkpoint.put(response)
            last, failures, may_be_over = total_pages or last, 0, len(records) < self.page_size
        state.drop_list("list of products", self.url, f"more than {MAX_LISTING_PAGES:,} pages")

    def _records(self, response: Response) -> list[Record]:
        found = parsed_json(response)
        if self.key:
            found = found.get(self.key) if isinstance(found, dict) else None
        if isinstance(found, list) and (
            not found or any(isinstance(r, dict) and self.is_record(r) for r in found)
        ):
            return found
        raise Dropped("not a list of products", status=response.status)

    def _page_url(self, number: int) -> str:
        return add_or_replace_parameter(self.url, "page", str(number))


class RecommendationsEndpoint:
    """It may be forbidden, switched off or long gone."""

    def __init__(self, session: Session) -> None:
        self.is_available = True
        self._session = session
        self._failures = 0
        self._max_failures = CRAWL.max_endpoint_failures

    async def ask(self, request: Request, read: Callable[[Any], Links]) -> Links | None:
        """None if the links could not be had."""
        state = self._session.state
        if self.is_available and not await self._session.robots.allows(request.url):
            self.is_available = False
            state.note(LINKS_FORBIDDEN)
        if not self.is_available:
            return None
        try:
            answer = await self._session.json(request, optional=True)
            with parsing(request.url):
                links = read(answer)
        except Dropped as problem:
            state.drop("request for links", request.url, problem)
            self._failures += 1
            is_refused = problem.cause is Cause.REFUSED
            limit = CRAWL.max_endpoint_failures if is_refused else self._max_failures
            if self._failures >= limit:
                self.is_available = False
                state.note(f"The shop's service for links was given up on: {problem}.")
            return None
        self._failures, self._max_failures = 0, CRAWL.max_working_endpoint_failures
        return links
