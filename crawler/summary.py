"""What a crawl prints: a line of progress while it runs, and a summary at its end."""

import asyncio
import time
from datetime import timedelta
from typing import Any

from rich.console import Console
from rich.live import Live
from scrapy import signals
from scrapy.crawler import Crawler

from crawler.finalize import Result
from crawler.spiders.base import Component
from crawler.state import CrawlState

_SECONDS_LIVE = 0.25
_SECONDS_LOGGED = 30


class Progress(Component):
    """Live on a terminal, and every half minute in a log."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        console = Console(stderr=True, highlight=False)
        self._live = Live(console=console, transient=True, redirect_stdout=False)
        self._task: asyncio.Task[None] | None = None
        self._started_at = time.monotonic()
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_idle)
        crawler.signals.connect(self._stop, signals.spider_closed)

    def _start(self) -> None:
        self._task = asyncio.ensure_future(self._show())

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._live.stop()

    async def _show(self) -> None:
        while not self._live.console.is_terminal:
            await asyncio.sleep(_SECONDS_LOGGED)
            self._live.console.print(self._line(), soft_wrap=True)
        self._live.start()
        while True:
            self._live.update(self._line(), refresh=True)
            await asyncio.sleep(_SECONDS_LIVE)

    def _line(self) -> str:
        done, expected = len(self._state.index), self._state.expected
        elapsed = time.monotonic() - self._started_at
        parts = [
            f"{done:,} of about {expected:,} products" if expected > done else f"{done:,} products",
            f"{self._crawler.stats.get_value('downloader/request_count', 0):,} requests",
            f"{self._crawler.stats.get_value('retry/count', 0):,} retried",
            f"{self._state.drops.total():,} dropped",
            str(timedelta(seconds=round(elapsed))),
        ]
        if expected > done > self._state.resumed:
            left = elapsed * (expected - done) / (done - self._state.resumed)
            parts.append(f"about {timedelta(seconds=round(left))} to go")
        return ", ".join(parts)


def summary(status: Any, state: CrawlState, result: Result) -> str:
    """`status` is the shop's row of the store's status."""
    earlier = f" ({state.resumed:,} of them before an interruption)" if state.resumed else ""
    counts = (f"{name} {status[name]:,}" for name in ("products", "links", "brands", "categories"))
    shares = (f"{name[4:]} {status[name]:.0%}" for name in status.index if name.startswith("has_"))
    kinds = ("new", "dropped", "repriced", "sold_out", "restocked")
    changes = (f"{name.replace('_', ' ')} {status[name]:,}" for name in kinds)
    drops = [f"{count:,} × {reason}" for reason, count in state.drops.most_common()]
    rows = {
        "Crawled": [f"{len(state.index):,} products{earlier}"],
        "Holds": [", ".join(counts)],
        "Coverage": [", ".join(shares)],
        "Changes": [", ".join(changes)] if status["previous_run"] else [],
        "Left out": drops or ["nothing"],
        "Note": _notes(state, result),
        "Outcome": [result.outcome],
    }
    lines = [status["shop"]]
    for label, entries in rows.items():
        lines += (f"  {'' if i else label:10}{entry}" for i, entry in enumerate(entries))
    # Reasons quote the shop, which must not get to drive the terminal.
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def _notes(state: CrawlState, result: Result) -> list[str]:
    notes = list(state.notes)
    if (kept := len(state.missing) - len(result.gone)) > 0:
        notes.append(f"{kept:,} stored products were not seen, and are kept: they may still exist.")
    if state.omissions:
        notes.append(f"This was not the whole shop: {'; '.join(state.omissions)}.")
    if result.is_paused or (state.index and not result.run_state.reached_end):
        notes.append("The same command carries on from here.")
    return notes
