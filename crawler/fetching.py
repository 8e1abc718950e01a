"""Asking the shop for things, within the user's limits and until the shop says no."""

import asyncio
import json
import math
from collections import deque
from collections.abc import AsyncIterator, Coroutine, Iterable
from typing import Any, TypeVar

from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from crawler.errors import Cause, Dropped, Stopped
from crawler.middlewares.robots import RobotsMiddleware
from crawler.options import Options
from crawler.pages.refusal import is_refusal
from crawler.pages.urls import web_url

Result = TypeVar("Result")

MAX_REFUSALS_IN_A_ROW = 3
MAX_FAILURES_IN_A_ROW = 5
_REASONS: dict[type[Exception], str] = {
    exceptions.DownloadTimeoutError: "timed out",
    exceptions.ResponseDataLossError: "cut short",
    exceptions.DownloadCancelledError: "larger than the limit",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.CannotResolveHostError: "unknown host",
    exceptions.DownloadFailedError: "connection failed",
    exceptions.DecompressionError: "cannot be decompressed",
}


class Fetcher:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        self.pages = 0
        self._crawler = crawler
        self._options = options
        self._deadline = asyncio.get_running_loop().time() + options.max_minutes * 60
        self._refusals = self._failures = 0
        robots = crawler.get_downloader_middleware(RobotsMiddleware)
        assert robots is not None
        self._robots = robots

    async def get(self, request: Request | str, *, optional: bool = False) -> Response:
        """An answer with status 200, or `Dropped`. A shop may keep an `optional` thing private."""
        if self.pages >= self._options.max_pages:
            raise Stopped(f"stopped at the limit of {self.pages:,} pages", is_failure=False)
        self.pages += 1
        try:
            response = await self._download(
                Request(request) if isinstance(request, str) else request
            )
            _check(response)
        except Dropped as drop:
            if drop.cause is Cause.OFF_LIMITS:
                self.pages -= 1
            elif not optional or drop.status in (429, 430):
                await self._stop_if_hopeless(drop)
            raise
        self.note_success()
        return response

    async def text(self, url: str, *, optional: bool = False) -> TextResponse:
        response = await self.get(url, optional=optional)
        if not isinstance(response, TextResponse):
            raise Dropped("not a page", Cause.GONE)
        return response

    async def json(self, request: Request | str, *, optional: bool = False) -> Any:
        return parsed_json(await self.get(request, optional=optional))

    async def allows(self, url: str) -> bool:
        return await self._robots.allows(Request(url))

    async def stated_sitemaps(self, url: str) -> list[str]:
        rules = await self._robots.rules(Request(url))
        return list(filter(None, (web_url(url, href) for href in rules.sitemaps)))

    async def each(self, jobs: Iterable[Coroutine[Any, Any, Result]]) -> AsyncIterator[Result]:
        """The jobs' results in order, with as many under way as the settings allow."""
        width = self._crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        running: deque[asyncio.Task[Result]] = deque()
        try:
            for job in jobs:
                running.append(asyncio.create_task(job))
                if len(running) >= width:
                    yield await running.popleft()
            while running:
                yield await running.popleft()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def note_success(self) -> None:
        """Also for a page that an earlier run stored, or its failures would all be in a row."""
        self._refusals = self._failures = 0

    async def _download(self, request: Request) -> Response:
        limit = asyncio.timeout_at(self._deadline if math.isfinite(self._deadline) else None)
        try:
            async with limit:
                return await self._crawler.engine.download_async(request)
        except (Dropped, Stopped):
            raise
        except Exception as error:
            if limit.expired():
                minutes = f"{self._options.max_minutes:g} minutes"
                raise Stopped(f"stopped at the limit of {minutes}", is_failure=False) from None
            raise Dropped(_reason(error)) from error

    async def _stop_if_hopeless(self, drop: Dropped) -> None:
        self._refusals += drop.cause is Cause.REFUSED
        self._failures += drop.cause is Cause.FAILED
        if self._refusals >= MAX_REFUSALS_IN_A_ROW or drop.status in (429, 430):
            raise Stopped(str(drop))
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            # A run of broken pages must not cost the good ones after it, so ask for another.
            self._failures = 0
            try:
                _check(await self._download(Request(self._options.url)))
            except Dropped as problem:
                if problem.cause in (Cause.FAILED, Cause.REFUSED):
                    raise Stopped(f"the shop has stopped answering: {problem}") from problem


def parsed_json(response: Response) -> Any:
    try:
        return json.loads(response.body, strict=False)
    except (ValueError, RecursionError) as error:
        raise Dropped("not JSON", status=response.status) from error


def _check(response: Response) -> None:
    status = response.status
    is_text = isinstance(response, TextResponse)
    if status in (401, 403, 429, 430, 451) or (is_text and is_refusal(response.text)):
        raise Dropped(f"the shop denied access (HTTP {status})", Cause.REFUSED, status)
    if status != 200:
        raise Dropped(
            f"HTTP {status}", Cause.GONE if status in (404, 410) else Cause.FAILED, status
        )


def _reason(error: Exception) -> str:
    """Without the address, so that drops can be counted by reason."""
    if isinstance(error, exceptions.IgnoreRequest):
        return "larger than the limit" if "DOWNLOAD_MAXSIZE" in str(error) else str(error)[:60]
    return _REASONS.get(type(error), type(error).__name__)
