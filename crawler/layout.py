"""Noticing that a shop's layout has changed, before empty fields replace good ones."""

from collections import Counter
from collections.abc import Collection

from crawler.ledger import LinksUnknown
from dataset.product import Product

WATCHED = (
    "title", "description", "brand", "price", "image", "sku", "gtin", "rating", "review_count",
    "related",
)  # fmt: skip
_EMPTIED = 0.8
_LEAST_EVIDENCE = 2
_ENOUGH_EVIDENCE = 30


class LayoutWatch:
    """Counts, for each field, the products that should have it and those of them that do not."""

    def __init__(self, columns: Collection[str], always: Collection[str]) -> None:
        self._columns = [name for name in WATCHED if name in columns]
        self._always = always
        self._expected: Counter[str] = Counter()
        self._empty: Counter[str] = Counter()

    def observe(self, product: Product, had: Collection[str]) -> None:
        for name in self._columns:
            is_unknown = name == "related" and isinstance(product, LinksUnknown)
            if (name in had or name in self._always) and not is_unknown:
                self._expected[name] += 1
                self._empty[name] += getattr(product, name) in ("", None, ())

    @property
    def emptied(self) -> list[str]:
        return [name for name in self._suspects if self._empty[name] >= _LEAST_EVIDENCE]

    @property
    def is_undecided(self) -> bool:
        """A field looks emptied, but on too few products to say."""
        return any(self._expected[name] < _ENOUGH_EVIDENCE for name in self._suspects)

    def explain(self) -> str:
        return ", ".join(
            f"{name} is empty on {self._empty[name]:,} of {self._expected[name]:,} products"
            for name in self.emptied
        )

    @property
    def _suspects(self) -> list[str]:
        return [name for name, n in self._expected.items() if self._empty[name] >= _EMPTIED * n]
