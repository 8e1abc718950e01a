"""Trying again, later and later."""

import asyncio
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import RetryMiddleware
from scrapy.http import Response

from crawler.errors import Stopped

MAX_RETRY_AFTER = 3600
_LEAST_PAUSE = 0.05
_LEAST_PAUSE_WHEN_LIMITED = 0.5
_MAX_DOUBLINGS = 3
_ENDINGS = {b"<html": b"</html>", b"<urlset": b"</urlset>", b"<sitemapindex": b"</sitemapindex>"}


class BackoffMiddleware:
    """Scrapy decides what to retry. This makes the whole crawl wait first."""

    def __init__(self, crawler: Crawler) -> None:
        self._retries = RetryMiddleware.from_crawler(crawler)
        self._delay = crawler.settings.getfloat("DOWNLOAD_DELAY")
        self._resume_at = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        while (wait := self._resume_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if _is_cut_short(response):
            return self.process_exception(request, ConnectionResetError()) or response
        if response.status in self._retries.retry_http_codes:
            asked = retry_after(response)
            if asked > MAX_RETRY_AFTER:
                raise Stopped(f"the shop asks for a pause of {asked / 3600:,.1f} hours")
            least = _LEAST_PAUSE_WHEN_LIMITED if response.status == 429 else _LEAST_PAUSE
            self._pause(max(asked, self._backoff(request, least)))
        return self._retries.process_response(request, response)

    def process_exception(
        self, request: Request, exception: Exception
    ) -> Request | Response | None:
        if again := self._retries.process_exception(request, exception):
            self._pause(self._backoff(request, _LEAST_PAUSE))
        return again

    def _backoff(self, request: Request, least: float) -> float:
        return max(self._delay, least) * 2 ** min(
            request.meta.get("retry_times", 0), _MAX_DOUBLINGS
        )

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


def _is_cut_short(response: Response) -> bool:
    """An answer that states no length ends when the connection does, whole or not."""
    if "partial" not in response.flags or response.status != 200:
        return False
    body = response.body.strip().lower()
    if body.startswith((b"{", b"[")):
        return body.count(b"{") > body.count(b"}") and not body.endswith((b"}", b"]"))
    return any(start in body[:1000] and end not in body for start, end in _ENDINGS.items())
