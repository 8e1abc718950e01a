"""What a crawl has found and lost so far. Spiders write in it, and the pipeline reads it."""

import logging
from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Self

from crawler.errors import Cause, Dropped
from crawler.pages.identities import Identities, is_address
from dataset.product import Product

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LinksUnknown(Product):
    """A product whose links could not be had, so that those in the store must stay."""

    @classmethod
    def of(cls, product: Product) -> Self:
        return cls(*(getattr(product, column.name) for column in fields(product)))


@dataclass(frozen=True, slots=True)
class Stored:
    """As much of a stored product as a crawl needs to remember."""

    url: str = ""
    categories: tuple[str, ...] = ()
    listing_rank: int | None = None
    filled: frozenset[str] = frozenset()


@dataclass
class Ledger:
    former: dict[str, Stored] = field(default_factory=dict)
    """The shop as the store had it when this process began."""
    identities: Identities = field(default_factory=Identities)
    """The run's products, including those from before an interruption."""
    resumed: int = 0
    expected: int = 0
    """How many product pages the crawl knows of."""
    unresolved: dict[str, Product] = field(default_factory=dict)
    """The links of each product that has some to a page of unknown id."""
    shelves: dict[str, list[str]] = field(default_factory=dict)
    """What each category lists, in order: ids or addresses."""
    shelved_only: set[str] = field(default_factory=set)
    """Products whose categories are to be the shelves that they stand on."""
    without_panel: set[str] = field(default_factory=set)
    """Products whose page shows no links, in a shop that may serve them elsewhere."""
    pages_show_links: bool = False
    withheld: bool = False
    """Whether robots.txt forbade asking for links."""
    drops: Counter[str] = field(default_factory=Counter)
    failed: list[str] = field(default_factory=list)
    """The ids or addresses of products that may well exist, but whose pages failed."""
    broken: int = 0
    """How many pages were asked for in vain."""
    gaps: dict[str, None] = field(default_factory=dict)
    """Each reason to think that the crawl has not seen the whole shop."""
    notes: dict[str, None] = field(default_factory=dict)

    def note_product(self, product: Product) -> Product:
        """The product, with as many of its links resolved as can be by now."""
        self.identities.note(product.id, product.title, product.url)
        if not product.categories:
            self.shelved_only.add(product.id)
        if any(map(is_address, product.related)):
            product = self.identities.resolved(product)
            self.note_links(product.id, product.related, product.related_kinds)
        return product

    def note_links(self, source: str, targets: tuple[str, ...], kinds: tuple[str, ...]) -> None:
        if any(map(is_address, targets)):
            self.unresolved[source] = Product(source, "", related=targets, related_kinds=kinds)

    def note_page_links(self, product: Product) -> Product:
        """For a product whose links would have to come from a service that cannot be asked."""
        if product.related:
            self.pages_show_links = True
            return product
        self.without_panel.add(product.id)
        return LinksUnknown.of(product)

    def drop(self, what: str, url: str, reason: Exception | str) -> None:
        self.drops[f"{what}: {reason}"] += 1
        logger.info("Dropped %s %r: %s", what, url, reason)

    def drop_product(self, url: str, problem: Dropped, product_id: str = "") -> None:
        self.drop("page", url, problem)
        if problem.cause is not Cause.GONE:
            self.failed.append(product_id or url)
        self.broken += problem.cause in (Cause.FAILED, Cause.REFUSED)
        if problem.cause is Cause.REFUSED:
            self.gaps[str(problem)] = None

    def drop_list(self, what: str, url: str, problem: Dropped | str) -> None:
        """For a page that would have named products."""
        self.drop(what, url, problem)
        self.gaps[f"a {what} was lost ({problem})"] = None
