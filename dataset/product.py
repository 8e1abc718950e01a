"""The record that every spider and reader produces, and the kinds of link between products."""

import re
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
BOUGHT_ONCE = "bought_together_once"

_PURCHASE_KINDS = re.compile(r"bought|purchase|ordered|alsobuy|buytogether")
_ADD_ON_KINDS = re.compile(
    r"compl[ei]ment|cross+el|xsell|addon|accessor|requiredpart|partofset|bundle"
    r"|completethe|shopthelook|(goes|pairs?)(well)?with"
)
_SUBSTITUTE_KINDS = re.compile(r"view|similar|substitut|alternative|upsell|instead|differentbrand")

CATEGORY_SEPARATOR = " > "


def shows_add_ons(kind: str) -> bool:
    """Whether links of this kind, in any spelling, lead to what is bought with a product."""
    return shows_purchases(kind) or bool(_ADD_ON_KINDS.search(_letters(kind)))


def shows_purchases(kind: str) -> bool:
    """Whether they are counted from baskets, where other add-ons are set by the shop."""
    return bool(_PURCHASE_KINDS.search(_letters(kind))) and not shows_substitutes(kind)


def shows_substitutes(kind: str) -> bool:
    """Whether they lead to what is bought instead. `related` and `also_shopped` may be either."""
    return bool(_SUBSTITUTE_KINDS.search(_letters(kind)))


def _letters(kind: str) -> str:
    return re.sub(r"[^a-z]", "", kind.lower())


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
