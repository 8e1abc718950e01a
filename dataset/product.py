"""The record that every spider and reader produces."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

ALSO_SHOPPED = "also_shopped"
"""The kind of a link whose source does not state one."""

FILLER = "filler"
"""The kind of a link that only pads a panel, such as a shuffle of the product's category."""

RELATED = "related"
COMPLEMENTARY = "complementary"
UPSELL = "upsell"
CROSS_SELL = "cross_sell"

CATEGORY_SEPARATOR = " > "


@dataclass(frozen=True, slots=True)
class Variant:
    """What is put in the basket: one size or colour of a product."""

    id: str
    """Distinct within its product, and the same in every snapshot."""
    options: str = ""
    """As the shop names them: "Color: Red; Size: M"."""
    size: str = ""
    colour: str = ""
    pack_quantity: str = ""
    """The contents, such as "250 ml", if the options state them."""
    sku: str = ""
    gtin: str = ""
    price: float | None = None
    list_price: float | None = None
    """The price before a markdown."""
    available: bool | None = None
    published: bool = True


@dataclass(frozen=True, slots=True)
class Product:
    """One product. Its fields are the catalogue columns; unknown text is empty, never None.

    A simple product lists no `variants`. For any other, a `Catalogue` works out the price, stock,
    barcode, size and colour from them.
    """

    id: str
    title: str
    description: str = ""
    brand: str = ""
    categories: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    related_kinds: tuple[str, ...] = ()
    price: float | None = None
    currency: str = ""
    sku: str = ""
    gtin: str = ""
    model: str = ""
    url: str = ""
    image: str = ""
    rating: float | None = None
    review_count: int | None = None
    listing_rank: int | None = None
    available: bool | None = None
    size: str = ""
    colour: str = ""
    gender: str = ""
    list_price: float | None = None
    published: bool = True
    variants: tuple[Variant, ...] = ()

    def offered_as(self, variants: Sequence[Variant]) -> Self:
        """With these variants; but one alone that has no options is the product itself."""
        if len(variants) != 1 or variants[0].options:
            lowest = min((v.price for v in variants if v.price and v.published), default=self.price)
            return replace(self, price=lowest, variants=tuple(variants))
        (only,) = variants
        return replace(
            self,
            sku=only.sku,
            gtin=only.gtin,
            price=only.price or None,
            list_price=only.list_price,
            available=only.available,
        )
