"""Retries with exponential backoff."""

import asyncio
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import RetryMiddleware
from scrapy.http import Response

from crawler.exceptions import Stopped
from crawler.spiders.base import Component

MAX_RETRY_AFTER = 3600
_MIN_PAUSE = 0.05
_MIN_PAUSE_WHEN_LIMITED = 0.5
_MAX_DOUBLINGS = 3
_ROOTS = (b"html", b"urlset", b"sitemapindex")


class BackoffMiddleware(Component):
    """Scrapy decides what to retry. This makes the whole crawl wait first."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._retries = RetryMiddleware.from_crawler(crawler)
        self._delay = crawler.settings.getfloat("DOWNLOAD_DELAY")
        self._resume_at = 0.0

    async def process_request(self, request: Request) -> None:
        while (wait := self._resume_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if _is_truncated(response):
            return self.process_exception(request, ConnectionResetError()) or response
        if response.status in self._retries.retry_http_codes:
            asked = retry_after(response)
            if asked > MAX_RETRY_AFTER:
                raise Stopped(f"the shop asks for a pause of {asked / 3600:,.1f} hours")
            least = _MIN_PAUSE_WHEN_LIMITED if response.status == 429 else _MIN_PAUSE
            self._pause(max(asked, self._backoff(request, least)))
        return self._retries.process_response(request, response)

    def process_exception(
        self, request: Request, exception: Exception
    ) -> Request | Response | None:
        if again := self._retries.process_exception(request, exception):
            self._pause(self._backoff(request, _MIN_PAUSE))
        return again

    def _backoff(self, request: Request, least: float) -> float:
        doublings = min(request.meta.get("retry_times", 0), _MAX_DOUBLINGS)
        return max(self._delay, least) * 2**doublings

    def _pause(self, seconds: float) -> None:
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)


def retry_after(response: Response) -> float:
    """The seconds that the shop asks for, as a number or as a date."""
    asked = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        if asked.replace(".", "", 1).isdecimal():
            return float(asked)
        until = parsedate_to_datetime(asked)
    except ValueError:
        return 0
    return (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds()


def _is_truncated(response: Response) -> bool:
    """An answer that gives no length ends when the connection does, whole or not."""
    if "partial" not in response.flags or response.status != 200:
        return False
    body = response.body.strip().lower()
    if body.startswith((b"{", b"[")):
        return body.count(b"{") > body.count(b"}") and not body.endswith((b"}", b"]"))
    return any(b"<" + tag in body[:1000] and b"</%b>" % tag not in body for tag in _ROOTS)
