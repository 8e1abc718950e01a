"""Crawled products into the store."""

import time
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from crawler.spiders.base import ShopSpider
from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.product import Product
from dataset.store import Store

BATCH_PRODUCTS = 1000
BATCH_SECONDS = 10


class StorePipeline:
    """Saves in batches, and records the run with how it ended."""

    def __init__(self, crawler: Crawler) -> None:
        assert isinstance(crawler.spider, ShopSpider)
        self._spider = crawler.spider
        self._crawler = crawler
        self._batch: dict[str, Product] = {}
        self._saved_at = time.monotonic()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open_spider(self) -> None:
        try:
            self._store = Store(create=True)
            self._run = self._store.start_run(self._spider.shop, f"crawl {self._spider.name}")
        except (InputError, OSError) as error:
            raise CloseSpider(str(error), error=True) from error
        self._crawler.signals.connect(self._finish, signals.spider_closed)

    def process_item(self, item: Product) -> Product:
        self._batch[item.id] = item
        if len(self._batch) >= BATCH_PRODUCTS or time.monotonic() > self._saved_at + BATCH_SECONDS:
            self._save()
        return item

    def _save(self) -> None:
        if self._batch:
            products = list(self._batch.values())
            self._store.save(self._run, Catalogue.from_products(self._spider.shop, products))
        self._batch.clear()
        self._saved_at = time.monotonic()

    def _finish(self, reason: str) -> None:
        with self._store:
            self._save()
            self._store.finish_run(self._run, reason)
