"""All that a crawl has found and lost so far, in one object that the spider owns."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from itertools import compress
from typing import Self

import pyarrow as pa

from crawler.coverage import MONITORED
from crawler.exceptions import Cause, Dropped, Stopped
from crawler.pages.deduplication import ProductIndex, is_url
from crawler.variant_pages import base_title
from dataset.catalogue import Catalogue
from dataset.columns import is_filled
from dataset.product import CATEGORY_SEPARATOR, Product, Variant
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
    title: str = ""
    page_variants: tuple[Variant, ...] = ()
    """Those that have a page of their own."""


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
    listings: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    """Each category's URL, and what it lists, in order: ids or URLs."""
    uncategorised: set[str] = field(default_factory=set)
    """Products that take their categories from the listings."""
    without_panel: set[str] = field(default_factory=set)
    """Products whose page shows no links, in a shop that may serve them elsewhere."""
    pages_show_links: bool = False
    drops: Counter[str] = field(default_factory=Counter)
    answers: dict[str, Dropped] = field(default_factory=dict)
    """What came in place of each stored product whose page gave none."""
    unlisted: set[str] = field(default_factory=set)
    """The stored products that none of the shop's lists has named."""
    follows_links: bool = False
    """Whether the lists are pages and their links, for want of a sitemap or an API."""
    broken: set[str] = field(default_factory=set)
    """The listed pages that failed or were refused."""
    omissions: dict[str, None] = field(default_factory=dict)
    """Each reason to think that the crawl has not seen the whole shop."""
    notes: dict[str, None] = field(default_factory=dict)
    stopped: Stopped | None = None

    def restore(self, store: Store, shop: str, run: int) -> None:
        """Load the shop's stored products, and what this run did before it was interrupted."""
        if not store.status(shop)["products"].item():
            return
        catalogue = store.load(shop, computed=False)
        products, variants = catalogue.to_frame(), _page_variants(catalogue)
        done = store.stored_in(run)
        filled = zip(*(is_filled(products[name]).tolist() for name in MONITORED), strict=True)
        ranks = products["listing_rank"].fillna(0).tolist()
        columns = (products[name] for name in ("id", "url", "title", "categories"))
        for product_id, url, title, paths, rank, flags in zip(*columns, ranks, filled, strict=True):
            own = tuple(variants.get(product_id, ()))
            stored = StoredProduct(url, tuple(paths), rank or None, _monitored(flags), title, own)
            self.previous[product_id] = stored
        resumed = products[products["id"].isin(done)][["id", "title", "related", "related_kinds"]]
        for product_id, title, targets, kinds in resumed.itertuples(index=False):
            self.index.add(product_id, base_title(title), done[product_id])
            self._add_links(product_id, tuple(targets), tuple(kinds))
            self.saved[product_id] = self.previous[product_id]
        self.resumed = len(resumed)

    @property
    def missing(self) -> list[str]:
        """The stored products that this run has not seen."""
        return [product_id for product_id in self.previous if product_id not in self.index]

    @cached_property
    def previous_index(self) -> ProductIndex:
        index = ProductIndex()
        for product_id, stored in self.previous.items():
            index.add(product_id, "", stored.url)
        return index

    def add_product(self, product: Product) -> Product:
        """The product, with as many of its links resolved as can be by now."""
        self.index.add(product.id, product.title, product.url)
        self.unresolved.pop(product.id, None)
        if not product.categories:
            self.uncategorised.add(product.id)
        if any(map(is_url, product.related)):
            product = self.index.resolved(product)
            self._add_links(product.id, product.related, product.related_kinds)
        return product

    def _add_links(self, source: str, targets: tuple[str, ...], kinds: tuple[str, ...]) -> None:
        if any(map(is_url, targets)):
            self.unresolved[source] = Product(source, "", related=targets, related_kinds=kinds)

    def add_listing(self, path: Iterable[str], url: str = "") -> list[str]:
        """The list to fill with its entries. Of a category's listings, the shortest URL counts."""
        category, entries = CATEGORY_SEPARATOR.join(path), list[str]()
        rival, _ = self.listings.setdefault(category, (url, entries))
        if (len(url), url) < (len(rival), rival):
            self.listings[category] = (url, entries)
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
        product_id = product_id or self.previous_index.id_at(url) or ""
        if product_id not in self.answers:
            self.drop("page", url, problem)
        is_stored = product_id in self.previous
        if is_stored:
            self.answers[product_id] = problem.with_traceback(None)
        is_emptied = is_stored and problem.cause is Cause.EMPTY
        has_failed = is_emptied or problem.cause in (Cause.FAILED, Cause.REFUSED)
        if has_failed and product_id not in self.unlisted:
            self.broken.add(url)
            if problem.cause is Cause.REFUSED:
                self.mark_incomplete(str(problem))

    def drop_list(self, what: str, url: str, problem: Dropped | str) -> None:
        """For a page that would have named products."""
        self.drop(what, url, problem)
        self.mark_incomplete(f"a {what} was lost ({problem})")


def _page_variants(catalogue: Catalogue) -> dict[str, list[Variant]]:
    found = defaultdict(list)
    variants = catalogue.variants
    for row in pa.table(variants[variants["id"].str.startswith("/")]).to_pylist():
        found[row["product_id"]].append(Variant(*(row[f.name] for f in fields(Variant))))
    return found


@cache  # so that products share their sets
def _monitored(flags: tuple[bool, ...]) -> frozenset[str]:
    return frozenset(compress(MONITORED, flags))
