"""The two ways in which a crawl goes wrong: for one page, or as a whole."""

from enum import Enum, auto

from scrapy.exceptions import IgnoreRequest

from dataset.store import RunState


class Cause(Enum):
    GONE = auto()
    """The shop says that there is no such page."""
    DISALLOWED = auto()
    """It was not asked for: robots.txt forbids it, or it is on another host."""
    REFUSED = auto()
    FAILED = auto()


class Dropped(IgnoreRequest):
    """One page is lost. The crawl goes on."""

    def __init__(self, reason: str, cause: Cause = Cause.FAILED, status: int = 0) -> None:
        super().__init__(reason)
        self.cause = cause
        self.status = status


class Stopped(IgnoreRequest):
    """The crawl ends here, and the same command can resume it."""

    def __init__(self, reason: str, run_state: RunState = RunState.FAILED) -> None:
        super().__init__(reason)
        self.run_state = run_state
