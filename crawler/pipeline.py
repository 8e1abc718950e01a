"""Crawled products into the store, and the run's ending."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from crawler import settling
from crawler.ending import Ending, judge
from crawler.errors import Stopped
from crawler.layout import LayoutWatch
from crawler.ledger import LinksUnknown, Stored
from crawler.recall import recall
from crawler.spiders.base import ShopSpider
from crawler.summary import summary
from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, LINK_COLUMNS
from dataset.errors import InputError
from dataset.product import Product
from dataset.store import Store

BATCH_PRODUCTS = 2000
BATCH_SECONDS = 5
_PLACE_COLUMNS = ("categories", "listing_rank")


class StorePipeline:
    """Saves every few seconds, and at first every second, so that a kill costs next to nothing."""

    def __init__(self, crawler: Crawler) -> None:
        assert isinstance(crawler.spider, ShopSpider)
        self._crawler = crawler
        self._spider = crawler.spider
        self._ledger = crawler.spider.ledger
        self._batch: list[Product] = []
        self._saved: dict[str, Stored] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._ending: Ending | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open_spider(self) -> None:
        try:
            self._options = self._spider.options
            self._store = Store(create=True)
            self._run = self._store.start_run(self._options.shop, self._options.source)
            recall(self._store, self._options.shop, self._run, self._ledger)
        except (InputError, OSError) as error:
            print(f"Error: {error}", flush=True)
            raise CloseSpider(str(error), error=True) from error
        self._columns = COLUMNS.keys() - self._options.ignore
        self._watch = LayoutWatch(self._columns, self._spider.always_filled)
        self._saved = {i: s for i, s in self._ledger.former.items() if i in self._ledger.identities}
        self._crawler.signals.connect(self._conclude, signals.spider_idle)
        self._crawler.signals.connect(self._close, signals.spider_closed)

    def process_item(self, item: Product) -> Product:
        former = self._ledger.former.get(item.id, Stored())
        self._watch.observe(item, former.filled - self._spider.unstated)
        self._saved[item.id] = Stored(
            categories=item.categories or former.categories,
            listing_rank=item.listing_rank or former.listing_rank,
        )
        self._batch.append(item)
        if self._timer is None:
            seconds = 1 if len(self._saved) < BATCH_PRODUCTS else BATCH_SECONDS
            self._timer = asyncio.get_running_loop().call_later(seconds, self._flush_if_sure)
        return item

    def _flush_if_sure(self) -> None:
        self._timer = None
        if self._ending or (self._watch.is_undecided and len(self._batch) < BATCH_PRODUCTS):
            return
        try:
            self._flush()
        except InputError as error:
            self._spider.stopped = Stopped(str(error))

    def _flush(self) -> None:
        """What a product leaves open, and a field that the layout has emptied, stay as stored."""
        columns = self._columns - set(self._watch.emptied)
        optional = (*_PLACE_COLUMNS, *self._spider.unstated)
        by_open_columns = defaultdict(list)
        for product in self._batch:
            unsaid = tuple(name for name in optional if not getattr(product, name))
            links = LINK_COLUMNS if isinstance(product, LinksUnknown) else ()
            by_open_columns[unsaid + links].append(product)
        for left_open, products in by_open_columns.items():
            self._save(products, columns - set(left_open))
        self._batch.clear()

    def _save(self, products: Iterable[Product], columns: Collection[str]) -> None:
        stream = iter(products)
        while batch := list(islice(stream, BATCH_PRODUCTS)):
            catalogue = Catalogue.from_products(self._options.shop, batch)
            self._store.save(self._run, catalogue, {"id", *self._columns.intersection(columns)})

    def _conclude(self) -> None:
        try:
            ending = self._end_run(self._spider.stopped)
        except Exception as error:  # Scrapy would log it, and then exit with 0
            ending = self._ending = Ending(f"the crawl could not be stored: {error}")
        raise CloseSpider(ending.outcome, error=ending.is_failure)

    def _end_run(self, stopped: Stopped | None) -> Ending:
        ledger = self._ledger
        ending = self._ending = judge(self._options, ledger, self._watch, stopped)
        self._flush()
        if "related" not in self._watch.emptied:
            self._save(settling.settled_links(ledger, walked=not stopped), LINK_COLUMNS)
        places = settling.settled_places(ledger, self._saved, complete=ending.is_complete)
        self._save(places, _PLACE_COLUMNS)
        if ending.is_complete:
            self._save((Product(i, "") for i in settling.unconfirmed(ledger)), ())
        self._store.finish_run(self._run, ending.outcome, complete=ending.is_complete)
        return ending

    def _close(self, reason: str) -> None:
        """Ctrl-C, and Scrapy's own limits, come here without the crawl having run out."""
        with self._store:
            interrupted = Stopped(f"interrupted ({reason})", is_failure=False)
            ending = self._ending or self._end_run(interrupted)
            status = self._store.status(self._options.shop).iloc[0]
        print(summary(status, self._ledger, ending), flush=True)
