"""A platform's list of products, which comes as numbered pages of JSON."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any

from scrapy.http import Response
from w3lib.url import add_or_replace_parameter

from crawler.errors import Cause, Dropped, Stopped
from crawler.fetching import parsed_json
from crawler.visit import MAX_LISTING_PAGES, Visit
from dataset.platforms.fields import code, count

Record = dict[str, Any]

_MAX_FAILURES_IN_A_ROW = 3


@dataclass
class JsonPages:
    visit: Visit
    url: str
    page_size: int
    records_in: Callable[[Any], list[Record] | None]
    """None for an answer that is not this platform's."""
    is_capped: bool = False
    """Whether the platform refused to page any further."""
    _first: Response | None = None

    async def exist(self, *, expected: bool) -> bool:
        """Where the list is `expected`, a passing failure must not send the crawl another way."""
        try:
            self._first = await self.visit.fetch.get(self._page_url(1), optional=True)
            return bool(self.records_in(parsed_json(self._first)))
        except Dropped as problem:
            is_passing = problem.cause is Cause.FAILED and not 200 <= problem.status < 500
            if expected and is_passing and self.visit.ledger.former:
                raise Stopped(f"the shop's list of products failed: {problem}") from problem
            return False

    async def __aiter__(self) -> AsyncIterator[list[Record]]:
        """The new records on each page. A page that fails costs only itself."""
        ledger, seen = self.visit.ledger, set[str]()
        last, longest, failures, may_be_over = MAX_LISTING_PAGES, 0, 0, False
        for number in range(1, MAX_LISTING_PAGES + 1):
            if number > last or failures >= _MAX_FAILURES_IN_A_ROW:
                return
            try:
                response, records = await self._page(number)
            except Dropped as problem:
                self.is_capped = problem.status == 400 and not may_be_over and number > 1
                if self.is_capped or (may_be_over and problem.status in (400, 404)):
                    return
                ledger.drop_list("list of products", self._page_url(number), problem)
                failures += 1
                continue
            fresh = {key: record for record in records if (key := code(record, "id")) not in seen}
            if not fresh:
                if records and not may_be_over:
                    ledger.drop_list("list of products", response.url, "repeats an earlier page")
                return
            seen.update(fresh)
            stated_last = count(response.headers.get("X-WP-TotalPages"))
            ledger.expected = max(ledger.expected, count(response.headers.get("X-WP-Total")) or 0)
            yield list(fresh.values())
            if len(records) < longest and not stated_last:
                return
            # A short first page may be the whole shop, or all that this shop serves at a time.
            may_be_over = not longest and len(records) < self.page_size
            last, longest, failures = stated_last or last, len(records), 0
        ledger.drop_list("list of products", self.url, f"more than {MAX_LISTING_PAGES:,} pages")

    async def _page(self, number: int) -> tuple[Response, list[Record]]:
        first = self._first if number == 1 else None
        response = first or await self.visit.fetch.get(self._page_url(number))
        records = self.records_in(parsed_json(response))
        if records is None:
            raise Dropped("not a list of products")
        return response, records

    def _page_url(self, number: int) -> str:
        return add_or_replace_parameter(self.url, "page", str(number))
