"""What every spider shares: its options, its state, and how it stops."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

from parsel import Selector
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.browser import browser_settings
from crawler.checkpoint import Checkpoint
from crawler.exceptions import Stopped
from crawler.options import Options
from crawler.pages.guards import parse_html
from crawler.session import Session
from crawler.state import CrawlState
from dataset.errors import InputError
from dataset.product import Product


class ShopSpider(Spider):
    """Spiders await each page that they need, so a crawl reads from top to bottom."""

    always_filled: frozenset[str] = frozenset()
    """Columns that the shop is known to fill for nearly every product."""

    parse_product: Callable[[Selector, str], Product | None]

    def __init__(self, url: str = "", **arguments: Any) -> None:
        super().__init__()
        self._arguments = (url, arguments)
        self.crawl_state = CrawlState()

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
        return Options.parse(*self._arguments)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self, self.options)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Product]:
        """The product on one page, for `scrapy parse`. A crawl has no callbacks."""
        if product := self.parse_product(parse_html(response.text), response.url):
            yield product

    def products(self, session: Session) -> AsyncIterator[Product]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Product]:
        session = Session(self.crawler, self.options, self.crawl_state, self.checkpoint)
        try:
            async for product in self.products(session):
                yield product
                if self.crawl_state.stopped:
                    return
        except Stopped as stop:
            self.crawl_state.stopped = stop
        except Exception as error:
            self.logger.exception("The spider failed")
            self.crawl_state.stopped = Stopped(f"the spider failed: {error!r}")


class Component:
    """A middleware, pipeline or extension that serves a `ShopSpider`."""

    def __init__(self, crawler: Crawler) -> None:
        assert isinstance(crawler.spider, ShopSpider)
        self._crawler, self._spider = crawler, crawler.spider
        self._state = crawler.spider.crawl_state

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
