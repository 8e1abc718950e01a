"""The two ways in which a crawl goes wrong: for one page, or as a whole."""

from enum import Enum, auto
from typing import Self
from urllib.parse import urlsplit

from scrapy.exceptions import IgnoreRequest

from dataset.store import RunState


class Cause(Enum):
    GONE = auto()
    """The shop says that there is no such page."""
    SOFT_404 = auto()
    """It says so in words, with status 200."""
    REDIRECTED = auto()
    """The address leads to another page than the product's."""
    EMPTY = auto()
    """The page shows no product, and does not say why."""
    DISALLOWED = auto()
    """It was not asked for: robots.txt forbids it, or it is on another host."""
    REFUSED = auto()
    FAILED = auto()


class Dropped(IgnoreRequest):
    """One page is lost. The crawl goes on."""

    def __init__(
        self, reason: str, cause: Cause = Cause.FAILED, status: int = 0, landing: str = ""
    ) -> None:
        super().__init__(reason)
        self.cause = cause
        self.status = status
        self.landing = landing
        """The path to which a redirect led."""

    @classmethod
    def redirected(cls, url: str) -> Self:
        return cls("leads to another page", Cause.REDIRECTED, landing=urlsplit(url).path)


class Stopped(IgnoreRequest):
    """The crawl ends here, and the same command can resume it."""

    def __init__(self, reason: str, run_state: RunState = RunState.FAILED) -> None:
        super().__init__(reason)
        self.run_state = run_state
