"""Which stored products a crawl has shown to be gone.

There are two kinds of evidence: the shop's lists no longer name a product, and its own page says
that it is gone. An outage can feign either, so the more products are missing, the more it takes.
"""

from collections import Counter

from crawler.config import CRAWL
from crawler.exceptions import Cause
from crawler.state import CrawlState


def is_much_missing(state: CrawlState) -> bool:
    few = max(CRAWL.max_missing, CRAWL.max_missing_share * len(state.previous))
    return len(state.missing) > few


def gone_products(state: CrawlState) -> set[str]:
    """For a crawl of the whole shop that has reached its end."""
    missing, is_much = state.missing, is_much_missing(state)
    # Links, unlike a sitemap or an API, pass through pages that an outage may have replaced.
    trusts_lists = not state.omissions and not (is_much and state.follows_links)
    landings = Counter(state.answers[i].landing for i in missing if i in state.answers)

    def is_gone(product_id: str) -> bool:
        is_unlisted = trusts_lists and product_id in state.unlisted
        answer = state.answers.get(product_id)
        match answer and answer.cause:
            case Cause.GONE:
                return True
            case Cause.SOFT_404:
                return is_unlisted or not is_much
            case Cause.REDIRECTED if answer and landings[answer.landing] <= CRAWL.max_missing:
                return is_unlisted or not is_much
            case Cause.REDIRECTED | Cause.EMPTY:
                return is_unlisted
            case Cause.FAILED | Cause.REFUSED if state.broken:
                return False  # it may be listed under another URL, which failed too
        return is_unlisted and not is_much

    return set(filter(is_gone, missing))
