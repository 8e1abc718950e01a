"""Staying on the shop's own hosts."""

from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.errors import Cause, Dropped
from crawler.spiders.base import ShopSpider

SLOT = "shop"


class OwnHostsMiddleware:
    """Every redirect passes here too. Unlike Scrapy's offsite filter, it minds the port."""

    def __init__(self, spider: ShopSpider) -> None:
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, ShopSpider)
        return cls(crawler.spider)

    def process_request(self, request: Request) -> None:
        if not self._spider.options.is_own(request.url):
            host = urlsplit(request.url).netloc
            raise Dropped(f"leads to another host, {host}", Cause.OFF_LIMITS)
        # One delay for all of the shop's hosts.
        request.meta.setdefault("download_slot", SLOT)
