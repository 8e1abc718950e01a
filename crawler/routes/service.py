"""A shop's recommendations service, which may be forbidden, switched off or long gone."""

from collections.abc import Callable
from typing import Any

from scrapy import Request

from crawler.errors import Cause, Dropped
from crawler.pages.identities import Links
from crawler.visit import Visit, reading

_MAX_FAILURES_IN_A_ROW = 3
_MAX_FAILURES_ONCE_IT_WORKED = 20


class LinkService:
    def __init__(self, visit: Visit) -> None:
        self.is_available = True
        self._visit = visit
        self._failures = 0
        self._patience = _MAX_FAILURES_IN_A_ROW

    async def ask(self, request: Request, read: Callable[[Any], Links]) -> Links | None:
        """None if the links could not be had."""
        ledger = self._visit.ledger
        if self.is_available and not await self._visit.fetch.allows(request.url):
            self.is_available, ledger.withheld = False, True
        if not self.is_available:
            return None
        try:
            answer = await self._visit.fetch.json(request, optional=True)
            with reading(request.url):
                links = read(answer)
        except Dropped as problem:
            ledger.drop("request for links", request.url, problem)
            self._failures += 1
            is_refused = problem.cause is Cause.REFUSED
            if self._failures >= (_MAX_FAILURES_IN_A_ROW if is_refused else self._patience):
                self.is_available = False
                ledger.notes[f"The shop's service for links was given up on: {problem}."] = None
            return None
        self._failures, self._patience = 0, _MAX_FAILURES_ONCE_IT_WORKED
        return links
