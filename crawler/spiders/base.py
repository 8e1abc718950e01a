"""What every spider shares: the shop's name, its host, and an honest ending."""

from collections import Counter
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import TextResponse
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure


class ShopSpider(Spider):
    def __init__(self, base_url: str, shop: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.base_url = base_url
        self.shop = shop
        self.allowed_domains = [(urlsplit(base_url).hostname or "").removeprefix("www.")]
        self.skipped: Counter[str] = Counter()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._check_address, signals.spider_opened)
        crawler.signals.connect(spider._fail_if_empty, signals.spider_idle)
        return spider

    async def fetch(self, url: str) -> TextResponse | None:
        """A page that the spider needs before it can go on; None, with the reason noted, if not."""
        try:
            response = await self.crawler.engine.download_async(Request(url))
        except CloseSpider:
            raise
        except Exception as error:
            self.skip(url, str(error))
            return None
        if response.status != 200 or not isinstance(response, TextResponse):
            self.skip(url, "not a page" if response.status == 200 else f"HTTP {response.status}")
            return None
        return response

    def skip(self, url: str, reason: str) -> None:
        self.skipped[reason] += 1
        self.crawler.stats.inc_value("pages_skipped")
        self.logger.warning("Skipped %s: %s", url, reason)

    def skip_failed(self, failure: Failure) -> None:
        """The errback for any request."""
        error = failure.value
        reason = f"HTTP {error.response.status}" if isinstance(error, HttpError) else str(error)
        self.skip(failure.request.url, reason)  # type: ignore[attr-defined]

    def _check_address(self) -> None:
        address = urlsplit(self.base_url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise CloseSpider(f"{self.base_url!r} is not an http or https address", error=True)

    def _fail_if_empty(self) -> None:
        if not self.crawler.stats.get_value("item_scraped_count"):
            causes = "".join(f": {reason}" for reason, _ in self.skipped.most_common(1))
            raise CloseSpider(f"no products found at {self.base_url}{causes}", error=True)
