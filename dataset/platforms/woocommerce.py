"""WooCommerce's Store API, /wp-json/wc/store/v1/products."""

import re
from typing import Any
from urllib.parse import unquote

from dataset.normalize.text import category_path
from dataset.platforms.fields import code, codes, count, dig, distinct, number, text, texts
from dataset.product import CROSS_SELL, UPSELL, Product

_LINK_KINDS = {"upsells": UPSELL, "cross_sells": CROSS_SELL}
_INCLUDED = re.compile(r"[?&]include(?:\[\d*\])?=([\d,]+)")
_MAX_MINOR_UNIT = 18


def is_woocommerce_product(record: dict[str, Any]) -> bool:
    return {"permalink", "prices"} <= record.keys()


def is_variation(record: dict[str, Any]) -> bool:
    return record.get("type") == "variation"


def woocommerce_product(record: dict[str, Any]) -> Product:
    """One product with its upsells and cross-sells. "Related" takes a request of its own."""
    links = [
        (target, kind)
        for key, kind in _LINK_KINDS.items()
        for address in codes(record, "_links", key, "href")
        for included in _INCLUDED.findall(unquote(address))
        for target in distinct(included.split(","))
    ]
    reviews = count(record.get("review_count"))
    in_stock = record.get("is_in_stock")
    return Product(
        id=code(record, "id"),
        title=text(record, "name"),
        description=describe(text(record, "short_description"), text(record, "description")),
        brand=_brand(record),
        categories=distinct(category_path([name]) for name in texts(record, "categories", "name")),
        related=tuple(target for target, _ in links),
        related_kinds=tuple(kind for _, kind in links),
        price=_price(record),
        currency=code(record, "prices", "currency_code"),
        sku=code(record, "sku"),
        url=code(record, "permalink"),
        image=code(record, "images", "src"),
        rating=number(record.get("average_rating")) if reviews else None,
        review_count=reviews,
        available=in_stock if isinstance(in_stock, bool) else None,
    )


def describe(short: str, long: str) -> str:
    """Both descriptions, unless the long one repeats the short one."""
    return long if short in long else f"{short} {long}".strip()


def _brand(record: dict[str, Any]) -> str:
    """Before WooCommerce 9.6 had brands, shops kept them in an attribute."""
    attributes = (a for a in dig(record, "attributes") if text(a, "name").casefold() == "brand")
    return text(record, "brands", "name") or text(list(attributes), "terms", "name")


def _price(record: dict[str, Any]) -> float | None:
    """The API counts in minor units, and gives 0 for a product that has no price."""
    amount = number(code(record, "prices", "price"))
    decimals = count(code(record, "prices", "currency_minor_unit") or 2) or 0
    return amount / 10 ** min(decimals, _MAX_MINOR_UNIT) if amount else None
