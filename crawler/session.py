"""Downloads for the spiders, within the user's limits and until the shop refuses."""

import asyncio
import json
import logging
import math
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from parsel import Selector
from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from crawler.browser import Browser
from crawler.checkpoint import Checkpoint
from crawler.config import CRAWL
from crawler.exceptions import Cause, Dropped, Stopped
from crawler.middlewares.robots import RobotsMiddleware
from crawler.options import Options
from crawler.pages.guards import UnreadableError, is_block_page, parse_html
from crawler.pages.notices import is_maintenance_page, is_soft_404
from crawler.pages.urls import page_key
from crawler.state import CrawlState
from dataset.product import Product
from dataset.shallow_json import ShallowDecoder
from dataset.store import RunState

_REASONS: dict[type[Exception], str] = {
    exceptions.DownloadTimeoutError: "timed out",
    exceptions.ResponseDataLossError: "cut short",
    exceptions.DownloadCancelledError: "larger than the limit",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.CannotResolveHostError: "unknown host",
    exceptions.DownloadFailedError: "connection failed",
    exceptions.DecompressionError: "cannot be decompressed",
}
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Download:
    selector: Selector
    response: TextResponse
    request_errors: list[str]
    """Why any request that the page's scripts made failed."""

    @property
    def url(self) -> str:
        return self.response.url

    def why_no_product(self, asked: str) -> Dropped:
        if self.parse(is_maintenance_page):
            return Dropped("down for maintenance")
        if self.parse(is_soft_404):
            return Dropped("says that it was not found", Cause.SOFT_404)
        if page_key(self.url) != page_key(asked):
            return Dropped.redirected(self.url)
        return Dropped("shows no product", Cause.EMPTY)

    def parse[T](self, parser: Callable[[Selector, str], T]) -> T:
        with parsing(self.url):
            return parser(self.selector, self.url)


class Session:
    """What a spider and its route download with."""

    def __init__(
        self, crawler: Crawler, options: Options, state: CrawlState, checkpoint: Checkpoint
    ) -> None:
        self.checkpoint = checkpoint
        self.options = options
        self.state = state
        self.filters_by_name = False
        self._pages = 0
        self._crawler = crawler
        self._browser = Browser(crawler) if options.browser else None
        self._deadline = asyncio.get_running_loop().time() + options.max_minutes * 60
        self._refusals = self._failures = 0
        robots = crawler.get_downloader_middleware(RobotsMiddleware)
        assert robots is not None
        self.robots = robots

    async def get(self, request: Request | str, *, optional: bool = False) -> Response:
        """A response with status 200, or `Dropped`. A shop may keep an `optional` thing private."""
        request = Request(request) if isinstance(request, str) else request
        if response := self.checkpoint.get(request):
            _check(response)
            self._refusals = self._failures = 0
            return response
        if self._pages >= self.options.max_pages:
            raise Stopped(f"stopped at the limit of {self._pages:,} pages", RunState.INTERRUPTED)
        self._pages += 1
        try:
            response = await self._download(request)
            response.request = request  # and not its last redirect, for the checkpoint
            _check(response)
        except Dropped as drop:
            if drop.cause is Cause.DISALLOWED:
                self._pages -= 1
            elif not optional or drop.status in (429, 430):
                await self._count_failure(drop)
            if response and (drop.cause is Cause.GONE or not optional):
                self.checkpoint.put(response)
            raise
        self._refusals = self._failures = 0
        return response

    async def text(self, url: str, *, optional: bool = False) -> TextResponse:
        response = await self.get(url, optional=optional)
        if not isinstance(response, TextResponse):
            self.checkpoint.put(response)
            raise Dropped("not a page", Cause.EMPTY)
        return response

    async def page(self, url: str, *, render: bool = True, optional: bool = False) -> Download:
        response = await self.text(url, optional=optional)
        errors: list[str] = []
        if self._browser and render and "cached" not in response.flags:
            html, errors = await self._browser.render(response)
            response = response.replace(body=html.encode(errors="replace"), encoding="utf-8")
            for reason in errors:
                self.state.drop("browser request", url, reason)
        with parsing(url):
            return Download(parse_html(response.text), response, errors)

    async def json(self, request: Request | str, *, optional: bool = False) -> Any:
        return parsed_json(await self.get(request, optional=optional))

    async def each[T](self, jobs: Iterable[Coroutine[Any, Any, T]]) -> AsyncIterator[T]:
        """The jobs' results in order, with as many under way as the settings allow."""
        width = self._crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        running: deque[asyncio.Task[T]] = deque()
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

    def wants(self, product: Product) -> bool:
        """Whether it is in one of the categories that the user has named, if any."""
        paths = [_path(path) for path in product.categories]
        names = [_path(name) for name in self.options.category_names]
        if not self.filters_by_name or any(name in path for name in names for path in paths):
            return True
        self.state.drop("product", product.url, "outside the chosen categories")
        return False

    def is_done(self, product_id: str | None) -> bool:
        """Whether this run, before an interruption or after it, has the product."""
        if done := product_id in self.state.index:
            self._refusals = self._failures = 0  # or failures far apart would be in a row
        return done

    async def _download(self, request: Request) -> Response:
        limit = asyncio.timeout_at(self._deadline if math.isfinite(self._deadline) else None)
        try:
            async with limit:
                return await self._crawler.engine.download_async(request)
        except Dropped, Stopped:
            raise
        except Exception as error:
            if limit.expired():
                minutes = f"{self.options.max_minutes:g} minutes"
                raise Stopped(f"stopped at the limit of {minutes}", RunState.INTERRUPTED) from None
            raise Dropped(_reason(error)) from error

    async def _count_failure(self, drop: Dropped) -> None:
        self._refusals += drop.cause is Cause.REFUSED
        self._failures += drop.cause is Cause.FAILED
        if self._refusals >= CRAWL.max_refusals or drop.status in (429, 430):
            raise Stopped(str(drop))
        if self._failures >= CRAWL.max_failures:
            # A run of broken pages must not cost the good ones after it, so ask for another.
            self._failures = 0
            try:
                _check(await self._download(Request(self.options.url)))
            except Dropped as problem:
                if problem.cause in (Cause.FAILED, Cause.REFUSED):
                    raise Stopped(f"the shop has stopped answering: {problem}") from problem


def parsed_json(response: Response) -> Any:
    try:
        return json.loads(response.body, cls=ShallowDecoder, strict=False)
    except (ValueError, RecursionError) as error:
        raise Dropped("not JSON", status=response.status) from error


def _check(response: Response) -> None:
    status = response.status
    is_text = isinstance(response, TextResponse)
    if status in (401, 403, 429, 430, 451) or (is_text and is_block_page(response.text)):
        raise Dropped(f"the shop denied access (HTTP {status})", Cause.REFUSED, status)
    if status != 200:
        cause = Cause.GONE if status in (404, 410) else Cause.FAILED
        raise Dropped(f"HTTP {status}", cause, status)


def _reason(error: Exception) -> str:
    """Without the URL, so that drops can be counted by reason."""
    if isinstance(error, exceptions.IgnoreRequest):
        return "larger than the limit" if "DOWNLOAD_MAXSIZE" in str(error) else str(error)[:60]
    return _REASONS.get(type(error), type(error).__name__)


def _path(category: str) -> str:
    return f">{'>'.join(step.strip() for step in category.casefold().split('>'))}>"


@contextmanager
def parsing(url: str) -> Iterator[None]:
    """Whatever a parser makes of an untrusted page, it costs only that page."""
    try:
        yield
    except Dropped, Stopped:
        raise
    except UnreadableError as problem:
        raise Dropped(str(problem)) from problem
    except Exception as error:
        logger.exception("Cannot read %r", url)
        raise Dropped(f"cannot be read ({type(error).__name__})") from error
