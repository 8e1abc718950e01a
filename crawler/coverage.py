"""Field coverage: notices a changed layout before empty fields replace good ones."""

from collections import Counter
from collections.abc import Collection

from crawler.config import CRAWL
from dataset.product import Product

MONITORED = (
    "title", "description", "brand", "price", "image", "sku", "gtin", "rating", "review_count",
    "related",
)  # fmt: skip


def is_empty(product: Product, column: str) -> bool:
    """In the product and in all of its variants."""
    owners = (product, *product.variants)
    return all(getattr(owner, column, None) in ("", None, ()) for owner in owners)


class CoverageMonitor:
    """Counts, for each field, the products that should have it and those of them that do not."""

    def __init__(self, columns: Collection[str]) -> None:
        self._columns = [name for name in MONITORED if name in columns]
        self._expected: Counter[str] = Counter()
        self._empty: Counter[str] = Counter()

    def observe(self, product: Product, expected: Collection[str]) -> None:
        for name in self._columns:
            if name in expected:
                self._expected[name] += 1
                self._empty[name] += is_empty(product, name)

    @property
    def emptied(self) -> list[str]:
        return [name for name in self._suspects if self._empty[name] >= CRAWL.min_empty]

    @property
    def is_undecided(self) -> bool:
        """A field looks emptied, but on too few products to say."""
        return any(self._expected[name] < CRAWL.coverage_sample for name in self._suspects)

    def explain(self) -> str:
        return ", ".join(
            f"{name} is empty on {self._empty[name]:,} of {self._expected[name]:,} products"
            for name in self.emptied
        )

    @property
    def _suspects(self) -> list[str]:
        return [
            name for name, n in self._expected.items() if self._empty[name] >= CRAWL.empty_share * n
        ]
