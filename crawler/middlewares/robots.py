"""robots.txt, including the two rules that Scrapy leaves out."""

import asyncio
from typing import Self
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.extensions.throttle import AutoThrottle

from crawler.exceptions import Cause, Dropped, Stopped

FORBIDDEN = "forbidden by robots.txt"
LINKS_FORBIDDEN = (
    "robots.txt forbids the address that serves this shop's links, so it was not asked. "
    "For links, import product pages saved from a browser, import the shop's own export, "
    "or ask the site's permission."
)
_NOTHING_ALLOWED = Protego.parse("User-agent: *\nDisallow: /")
_MAX_REDIRECTS = 5  # RFC 9309, 2.3.1.2: after more, there is taken to be none
_MAX_BYTES = 512 * 1024  # RFC 9309, 2.5


class RobotsMiddleware:
    """Also honours Crawl-delay, and takes an unreachable robots.txt as a no (RFC 9309, 2.3.1.4)."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"]
        self._obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._rules: dict[str, Protego] = {}
        self._asking = asyncio.Lock()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not request.meta.get("is_robotstxt_request") and not await self.allows(request.url):
            raise Dropped(FORBIDDEN, Cause.DISALLOWED)

    async def allows(self, url: str) -> bool:
        return not self._obey or (await self.rules(url)).can_fetch(url, self._agent)

    async def rules(self, url: str) -> Protego:
        origin = "{0.scheme}://{0.netloc}".format(urlsplit(url))
        if origin not in self._rules:
            async with self._asking:
                if origin not in self._rules:
                    try:
                        self._rules[origin] = await self._read(origin)
                    except Stopped:
                        # The first host is the shop itself. Another costs only its own pages.
                        if not self._rules:
                            raise
                        self._rules[origin] = _NOTHING_ALLOWED
        return self._rules[origin]

    async def _read(self, origin: str) -> Protego:
        unreachable = f"{origin} cannot be reached for its robots.txt"
        meta = {"is_robotstxt_request": True, "redirect_ttl": _MAX_REDIRECTS}
        request = Request(f"{origin}/robots.txt", meta=meta)
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            if isinstance(error, IgnoreRequest) and "max redirections" in str(error):
                return Protego.parse("")
            raise Stopped(f"{unreachable}: {str(error) or type(error).__name__}") from error
        if response.status >= 500 or response.status in (429, 430):
            raise Stopped(f"{unreachable}: HTTP {response.status}")
        content = response.body[:_MAX_BYTES] if response.status == 200 else b""
        rules = Protego.parse(content.decode("utf-8-sig", errors="replace"))
        if delay := rules.crawl_delay(self._agent):
            self._slow_down(delay)
        return rules

    def _slow_down(self, delay: float) -> None:
        for slot in self._crawler.engine.downloader.slots.values():
            slot.delay = max(slot.delay, delay)
        if throttle := self._crawler.get_extension(AutoThrottle):
            throttle.mindelay = max(throttle.mindelay, delay)
            throttle.maxdelay = max(throttle.maxdelay, delay)
