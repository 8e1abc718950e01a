"""Crawled products into the store, and the run's result."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import islice

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from crawler import finalize
from crawler.coverage import CoverageMonitor, is_empty
from crawler.exceptions import Stopped
from crawler.finalize import Result
from crawler.spiders.base import Component
from crawler.state import LinksUnknown
from crawler.summary import summary
from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, LINK_COLUMNS
from dataset.errors import InputError
from dataset.product import Product
from dataset.store import RunState, Store
from dataset.store.runs import RESUME_WITHIN

BATCH_PRODUCTS = 2000
BATCH_SECONDS = 5
_LISTING_COLUMNS = ("categories", "listing_rank")


class StorePipeline(Component):
    """Saves every few seconds, and at first every second, so that a kill costs next to nothing."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._batch: dict[str, Product] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._result: Result | None = None

    def open_spider(self) -> None:
        try:
            self._options = self._spider.options
            self._store = Store(create=True)
            self._run = self._start_run()
            self._state.restore(self._store, self._options.shop, self._run)
        except (InputError, OSError) as error:
            print(f"Error: {error}", flush=True)
            raise CloseSpider(str(error), error=True) from error
        self._columns = COLUMNS.keys() - self._options.ignore
        self._coverage = CoverageMonitor(self._columns)
        self._crawler.signals.connect(self._finish, signals.spider_idle)
        self._crawler.signals.connect(self._close, signals.spider_closed)

    def _start_run(self) -> int:
        """A limited crawl carries on however long that takes, or it might never reach its end."""
        shop, source, checkpoint = self._options.shop, self._options.source, self._spider.checkpoint
        max_age = timedelta.max if checkpoint.exists() else RESUME_WITHIN
        is_resumed = self._store.resumable_run(shop, source, max_age) is not None
        checkpoint.open(resume=is_resumed and checkpoint.exists())
        return self._store.start_run(shop, source, max_age)

    def process_item(self, item: Product) -> Product:
        expected = self._state.mark_saved(item) | self._spider.always_filled
        unknown = LINK_COLUMNS if isinstance(item, LinksUnknown) else ()
        self._coverage.observe(item, expected.difference(unknown))
        self._batch[item.id] = item
        if self._timer is None:
            seconds = 1 if len(self._state.saved) < BATCH_PRODUCTS else BATCH_SECONDS
            self._timer = asyncio.get_running_loop().call_later(seconds, self._flush_if_decided)
        return item

    def _flush_if_decided(self) -> None:
        self._timer = None
        if self._result or (self._coverage.is_undecided and len(self._batch) < BATCH_PRODUCTS):
            return
        try:
            self._flush()
        except InputError as error:
            self._state.stopped = Stopped(str(error))

    def _flush(self) -> None:
        """An optional field that is empty, and one that the layout has emptied, stay as stored."""
        columns = self._columns - set(self._coverage.emptied)
        optional = (*_LISTING_COLUMNS, *self._state.optional_columns)
        by_kept_columns = defaultdict(list)
        for product in self._batch.values():
            empty = tuple(name for name in optional if is_empty(product, name))
            links = LINK_COLUMNS if isinstance(product, LinksUnknown) else ()
            by_kept_columns[empty + links].append(product)
        for kept, products in by_kept_columns.items():
            self._save(products, columns - set(kept))
        self._batch.clear()

    def _save(self, products: Iterable[Product], columns: Collection[str]) -> None:
        stream = iter(products)
        while batch := list(islice(stream, BATCH_PRODUCTS)):
            catalogue = Catalogue.from_products(self._options.shop, batch)
            self._store.save(self._run, catalogue, {"id", *self._columns.intersection(columns)})

    def _finish(self) -> None:
        try:
            result = self._end_run()
        except Exception as error:  # Scrapy would log it, and then exit with 0
            outcome = f"the crawl could not be stored: {error}"
            result = self._result = Result(RunState.FAILED, outcome)
        raise CloseSpider(result.outcome, error=result.run_state.is_failure)

    def _end_run(self) -> Result:
        state = self._state
        result = self._result = finalize.result_of(self._options, state, self._coverage)
        complete = result.is_complete
        self._flush()
        if "related" not in self._coverage.emptied:
            self._save(finalize.resolved_links(state), LINK_COLUMNS)
        self._save(finalize.listing_updates(state, complete=complete), _LISTING_COLUMNS)
        self._store.finish_run(
            self._run, result.run_state, result.outcome, complete=complete, gone=result.gone
        )
        self._spider.checkpoint.close(keep=result.is_paused)
        return result

    def _close(self, reason: str) -> None:
        """Ctrl-C, and Scrapy's own limits, come here without the crawl having run out."""
        with self._store:
            if not self._result:
                self._state.stopped = Stopped(f"interrupted ({reason})", RunState.INTERRUPTED)
            result = self._result or self._end_run()
            status = self._store.status(self._options.shop).iloc[0]
        print(summary(status, self._state, result), flush=True)
