"""One crawl's tools, handed to whichever route leads through the shop."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy.crawler import Crawler

from crawler.browser import Browser
from crawler.errors import Dropped, Stopped
from crawler.fetching import Fetcher
from crawler.ledger import Ledger
from crawler.options import Options
from crawler.pages.markup import Page, UnreadableError
from dataset.product import Product

logger = logging.getLogger(__name__)

MAX_LISTING_PAGES = 1000
_MANY_MISSING = 20


class Visit:
    def __init__(self, crawler: Crawler, options: Options, ledger: Ledger) -> None:
        self.options = options
        self.ledger = ledger
        self.only_categories: list[str] = []
        self.fetch = Fetcher(crawler, options)
        self._browser = Browser(crawler) if options.browser else None

    async def page(
        self, url: str, *, drawn: bool = True, optional: bool = False
    ) -> tuple[Page, list[str]]:
        """The page, and why any request that its scripts made was not met."""
        response = await self.fetch.text(url, optional=optional)
        html, hindrances = response.text, list[str]()
        if self._browser and drawn:
            html, hindrances = await self._browser.draw(response)
            for reason in hindrances:
                self.ledger.drop("browser request", url, reason)
        with reading(url):
            return Page(html, response.url), hindrances

    def wants(self, product: Product) -> bool:
        """Whether it is in one of the categories that the user has named, if any."""
        paths = [_path(path) for path in product.categories]
        names = [_path(name) for name in self.only_categories]
        if not names or any(name in path for name in names for path in paths):
            return True
        self.ledger.drop("product", product.url, "outside the chosen categories")
        return False

    def is_done(self, product_id: str | None) -> bool:
        """Whether this run, before an interruption or after it, has the product."""
        if done := product_id in self.ledger.identities:
            self.fetch.note_success()
        return done

    def missing_urls(self, *, always: bool = False) -> list[str]:
        """Stored products that no list has named, if so many that the lists are in doubt."""
        ledger = self.ledger
        urls = [stored.url for i, stored in ledger.former.items() if i not in ledger.identities]
        in_doubt = always or len(urls) >= max(_MANY_MISSING, len(ledger.former) / 2)
        if self.options.categories or not in_doubt:
            return []
        return [url for url in urls if url and self.options.is_own(url)]


def _path(category: str) -> str:
    return f">{'>'.join(step.strip() for step in category.casefold().split('>'))}>"


@contextmanager
def reading(url: str) -> Iterator[None]:
    """Whatever a parser makes of a stranger's page, it costs only that page."""
    try:
        yield
    except (Dropped, Stopped):
        raise
    except UnreadableError as problem:
        raise Dropped(str(problem)) from problem
    except Exception as error:
        logger.exception("Cannot read %r", url)
        raise Dropped(f"cannot be read ({type(error).__name__})") from error
