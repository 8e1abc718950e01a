"""What every spider shares: its options, its ledger, and how it stops."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler

from crawler.browser import browser_settings
from crawler.errors import Stopped
from crawler.ledger import Ledger
from crawler.options import Options
from crawler.visit import Visit
from dataset.errors import InputError
from dataset.product import Product


class ShopSpider(Spider):
    """Spiders await each page that they need, so a crawl reads from top to bottom."""

    always_filled: tuple[str, ...] = ()
    """Columns that the shop is known to fill for nearly every product."""

    def __init__(self, url: str = "", **arguments: Any) -> None:
        super().__init__()
        self._asked = (url, arguments)
        self.ledger = Ledger()
        self.unstated: frozenset[str] = frozenset()
        """Columns of which this spider's source may say nothing, although the shop has them."""
        self.stopped: Stopped | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        # A mistake is reported when the spider opens, in one line instead of a traceback.
        with suppress(InputError):
            if spider.options.browser:
                crawler.settings.setdict(browser_settings(spider.options.browser), "spider")
        return spider

    @cached_property
    def options(self) -> Options:
        return Options.parse(*self._asked)

    def products(self, visit: Visit) -> AsyncIterator[Product]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Product]:
        try:
            async for product in self.products(Visit(self.crawler, self.options, self.ledger)):
                yield product
                if self.stopped:
                    return
        except Stopped as stop:
            self.stopped = stop
        except Exception as error:
            self.logger.exception("The spider failed")
            self.stopped = Stopped(f"the spider failed: {error!r}")
