"""All that a crawl has found and lost so far, in one object that the spider owns."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from itertools import compress
from typing import Self

from crawler.coverage import MONITORED
from crawler.exceptions import Cause, Dropped, Stopped
from crawler.pages.deduplication import ProductIndex, is_url
from dataset.columns import is_filled
from dataset.product import CATEGORY_SEPARATOR, Product
from dataset.store import Store

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LinksUnknown(Product):
    """A product whose links could not be had, so that those in the store must stay."""

    @classmethod
    def of(cls, product: Product) -> Self:
        return cls(*(getattr(product, column.name) for column in fields(product)))


@dataclass(frozen=True, slots=True)
class StoredProduct:
    """As much of a stored product as a crawl needs to remember."""

    url: str = ""
    categories: tuple[str, ...] = ()
    listing_rank: int | None = None
    filled: frozenset[str] = frozenset()


@dataclass
class CrawlState:
    previous: dict[str, StoredProduct] = field(default_factory=dict)
    """The shop as the store had it when this process began."""
    index: ProductIndex = field(default_factory=ProductIndex)
    """The run's products, including those from before an interruption."""
    saved: dict[str, StoredProduct] = field(default_factory=dict)
    """Those of them that have reached the pipeline."""
    resumed: int = 0
    expected: int = 0
    """How many product pages the crawl knows of."""
    optional_columns: frozenset[str] = frozenset()
    """Columns that the route may leave empty, although the shop has them."""
    unresolved: dict[str, Product] = field(default_factory=dict)
    """The links of each product that has some to a page of unknown id."""
    listings: dict[str, list[str]] = field(default_factory=dict)
    """What each category lists, in order: ids or URLs."""
    uncategorised: set[str] = field(default_factory=set)
    """Products that take their categories from the listings."""
    without_panel: set[str] = field(default_factory=set)
    """Products whose page shows no links, in a shop that may serve them elsewhere."""
    pages_show_links: bool = False
    drops: Counter[str] = field(default_factory=Counter)
    failed: list[str] = field(default_factory=list)
    """The ids or URLs of products that may well exist, but whose pages failed."""
    broken: int = 0
    """How many pages failed or were refused."""
    omissions: dict[str, None] = field(default_factory=dict)
    """Each reason to think that the crawl has not seen the whole shop."""
    notes: dict[str, None] = field(default_factory=dict)
    stopped: Stopped | None = None

    def restore(self, store: Store, shop: str, run: int) -> None:
        """Load the shop's stored products, and what this run did before it was interrupted."""
        if not store.status(shop)["products"].item():
            return
        products = store.load(shop, computed=False).to_frame()
        done = store.stored_in(run)
        filled = zip(*(is_filled(products[name]).tolist() for name in MONITORED), strict=True)
        ranks = products["listing_rank"].fillna(0).tolist()
        rows = zip(*(products[c] for c in ("id", "url", "categories")), ranks, filled, strict=True)
        for product_id, url, paths, rank, flags in rows:
            stored = StoredProduct(url, tuple(paths), rank or None, _monitored(flags))
            self.previous[product_id] = stored
        resumed = products[products["id"].isin(done)][["id", "title", "related", "related_kinds"]]
        for product_id, title, targets, kinds in resumed.itertuples(index=False):
            self.index.add(product_id, title, done[product_id])
            self._add_links(product_id, tuple(targets), tuple(kinds))
            self.saved[product_id] = self.previous[product_id]
        self.resumed = len(resumed)

    @cached_property
    def previous_index(self) -> ProductIndex:
        index = ProductIndex()
        for product_id, stored in self.previous.items():
            index.add(product_id, "", stored.url)
        return index

    def add_product(self, product: Product) -> Product:
        """The product, with as many of its links resolved as can be by now."""
        self.index.add(product.id, product.title, product.url)
        if not product.categories:
            self.uncategorised.add(product.id)
        if any(map(is_url, product.related)):
            product = self.index.resolved(product)
            self._add_links(product.id, product.related, product.related_kinds)
        return product

    def _add_links(self, source: str, targets: tuple[str, ...], kinds: tuple[str, ...]) -> None:
        if any(map(is_url, targets)):
            self.unresolved[source] = Product(source, "", related=targets, related_kinds=kinds)

    def add_listing(self, path: Iterable[str]) -> list[str]:
        """The list to fill with its entries. Only a category's first listing counts."""
        entries: list[str] = []
        self.listings.setdefault(CATEGORY_SEPARATOR.join(path), entries)
        return entries

    def categorise_by_listing(self, product_ids: Iterable[str]) -> None:
        self.uncategorised.update(product_ids)

    def mark_saved(self, product: Product) -> frozenset[str]:
        """Returns the columns that it had before, and so should have now."""
        old = self.previous.get(product.id, StoredProduct())
        rank = product.listing_rank or old.listing_rank
        self.saved[product.id] = StoredProduct("", product.categories or old.categories, rank)
        return old.filled - self.optional_columns

    def with_page_links(self, product: Product) -> Product:
        """For a product whose links would have to come from an endpoint that cannot be asked."""
        if product.related:
            self.pages_show_links = True
            return product
        self.without_panel.add(product.id)
        return LinksUnknown.of(product)

    def note(self, message: str) -> None:
        self.notes[message] = None

    def mark_incomplete(self, reason: str) -> None:
        self.omissions[reason] = None

    def drop(self, what: str, url: str, reason: Exception | str) -> None:
        self.drops[f"{what}: {reason}"] += 1
        logger.info("Dropped %s %r: %s", what, url, reason)

    def drop_product(self, url: str, problem: Dropped, product_id: str = "") -> None:
        self.drop("page", url, problem)
        if problem.cause is not Cause.GONE:
            self.failed.append(product_id or url)
        self.broken += problem.cause in (Cause.FAILED, Cause.REFUSED)
        if problem.cause is Cause.REFUSED:
            self.mark_incomplete(str(problem))

    def drop_list(self, what: str, url: str, problem: Dropped | str) -> None:
        """For a page that would have named products."""
        self.drop(what, url, problem)
        self.mark_incomplete(f"a {what} was lost ({problem})")


@cache  # so that products share their sets
def _monitored(flags: tuple[bool, ...]) -> frozenset[str]:
    return frozenset(compress(MONITORED, flags))
