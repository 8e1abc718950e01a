"""One line of progress: live on a terminal, and every half minute in a log."""

import asyncio
import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.live import Live
from scrapy import signals
from scrapy.crawler import Crawler

from crawler.spiders.base import ShopSpider

_SECONDS_LIVE = 0.25
_SECONDS_LOGGED = 30


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        assert isinstance(crawler.spider, ShopSpider)
        self._ledger = crawler.spider.ledger
        self._stats = crawler.stats
        self._console = Console(stderr=True, highlight=False)
        self._live = Live(
            console=self._console, transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._task: asyncio.Task[None] | None = None
        self._started_at = time.monotonic()
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_idle)
        crawler.signals.connect(self._stop, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        self._task = asyncio.ensure_future(self._report())

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._live.stop()

    async def _report(self) -> None:
        while not self._console.is_terminal:
            await asyncio.sleep(_SECONDS_LOGGED)
            self._console.print(self._line(), soft_wrap=True)
        self._live.start()
        while True:
            self._live.update(self._line(), refresh=True)
            await asyncio.sleep(_SECONDS_LIVE)

    def _line(self) -> str:
        done, expected = len(self._ledger.identities), self._ledger.expected
        elapsed = time.monotonic() - self._started_at
        parts = [
            f"{done:,} of about {expected:,} products" if expected > done else f"{done:,} products",
            f"{self._stats.get_value('downloader/request_count', 0):,} requests",
            f"{self._stats.get_value('retry/count', 0):,} retried",
            f"{self._ledger.drops.total():,} dropped",
            str(timedelta(seconds=round(elapsed))),
        ]
        if expected > done > self._ledger.resumed:
            left = elapsed * (expected - done) / (done - self._ledger.resumed)
            parts.append(f"about {timedelta(seconds=round(left))} to go")
        return ", ".join(parts)
