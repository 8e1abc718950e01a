"""A platform's JSON endpoints: its paginated products, and its recommendations."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any

from scrapy import Request
from scrapy.http import Response
from w3lib.url import add_or_replace_parameter

from crawler.config import CRAWL
from crawler.exceptions import Cause, Dropped, Stopped
from crawler.middlewares.robots import LINKS_FORBIDDEN
from crawler.pages.deduplication import Links
from crawler.session import Session, parsed_json, parsing
from crawler.spiders.routes.discovery import MAX_LISTING_PAGES
from dataset.platforms.fields import code, codes, count
from dataset.product import Product

Record = dict[str, Any]


class Platform(ABC):
    """A route through a shop by its platform's JSON."""

    name: str
    """In lower case, as its shops' home pages mention it."""
    id_key: str
    """The key of a record that holds the product's id."""
    optional_columns: frozenset[str]
    all_products: "ProductsEndpoint"

    def __init__(self, session: Session) -> None:
        self._session, self._state = session, session.state
        self._recommendations = RecommendationsEndpoint(session)

    @abstractmethod
    def whole_shop(self) -> AsyncIterator[Product]: ...

    @abstractmethod
    def category(self, url: str) -> AsyncIterator[Product]: ...

    @abstractmethod
    async def _product(self, record: Record) -> Product | None: ...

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
    _first: Response | None = None

    async def exists(self, *, expected: bool) -> bool:
        """Where the list is `expected`, a transient failure must not send the crawl another way."""
        try:
            self._first = await self.session.get(self._page_url(1), optional=True)
            return bool(self._records(self._first))
        except Dropped as problem:
            is_transient = problem.cause is Cause.FAILED and not 200 <= problem.status < 500
            if expected and is_transient and self.session.state.previous:
                raise Stopped(f"the shop's list of products failed: {problem}") from problem
            return False

    async def __aiter__(self) -> AsyncIterator[list[Record]]:
        """The new records on each page. A page that fails costs only itself."""
        state, seen = self.session.state, set[str]()
        last, longest, failures, may_be_over = MAX_LISTING_PAGES, 0, 0, False
        for number in range(1, MAX_LISTING_PAGES + 1):
            if number > last or failures >= CRAWL.max_endpoint_failures:
                return
            try:
                first = self._first if number == 1 else None
                response = first or await self.session.get(self._page_url(number))
                records = self._records(response)
            except Dropped as problem:
                self.is_capped = problem.status == 400 and not may_be_over and number > 1
                if self.is_capped or (may_be_over and problem.status in (400, 404)):
                    return
                state.drop_list("list of products", self._page_url(number), problem)
                failures += 1
                continue
            fresh = {key: record for record in records if (key := code(record, "id")) not in seen}
            if not fresh:
                if records and not may_be_over:
                    state.drop_list("list of products", response.url, "repeats an earlier page")
                return
            seen.update(fresh)
            total_pages = count(response.headers.get("X-WP-TotalPages"))
            state.expected = max(state.expected, count(response.headers.get("X-WP-Total")) or 0)
            yield list(fresh.values())
            if len(records) < longest and not total_pages:
                return
            # A short first page may be the whole shop, or all that this shop serves at a time.
            may_be_over = not longest and len(records) < self.page_size
            last, longest, failures = total_pages or last, len(records), 0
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
