"""WooCommerce's Store API, /wp-json/wc/store/v1/products."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from dataset.normalize.options import variant_with
from dataset.normalize.text import category_path
from dataset.platforms.fields import code, codes, count, dig, distinct, number, text, texts
from dataset.product import CROSS_SELL, UPSELL, Product, Variant

BRAND_ATTRIBUTE = ("brand", "marke", "marque", "marca", "merk", "marka", "бренд")
"""Before WooCommerce 9.6 had brands, shops kept them in an attribute."""

_LINK_KINDS = {"upsells": UPSELL, "cross_sells": CROSS_SELL}
_INCLUDED = re.compile(r"[?&]include(?:\[\d*\])?=([\d,]+)")
_MAX_MINOR_UNIT = 18


def is_woocommerce_product(record: dict[str, Any]) -> bool:
    return {"permalink", "prices"} <= record.keys()


def is_variation(record: dict[str, Any]) -> bool:
    return record.get("type") == "variation"


def woocommerce_product(
    record: dict[str, Any], variations: Iterable[dict[str, Any]] = ()
) -> Product:
    """One product with its upsells and cross-sells. "Related" takes a request of its own.

    So do its `variations`, the records of `?type=variation`, which have the prices and stock.
    """
    links = [
        (target, kind)
        for key, kind in _LINK_KINDS.items()
        for address in codes(record, "_links", key, "href")
        for included in _INCLUDED.findall(unquote(address))
        for target in distinct(included.split(","))
    ]
    reviews = count(record.get("review_count"))
    own = _offer(record, Variant(""))
    return Product(
        id=code(record, "id"),
        title=text(record, "name"),
        description=describe(text(record, "short_description"), text(record, "description")),
        brand=_brand(record),
        categories=distinct(category_path([name]) for name in texts(record, "categories", "name")),
        related=tuple(target for target, _ in links),
        related_kinds=tuple(kind for _, kind in links),
        price=own.price,
        list_price=own.list_price,
        currency=code(record, "prices", "currency_code"),
        sku=own.sku,
        url=code(record, "permalink"),
        image=code(record, "images", "src"),
        rating=number(record.get("average_rating")) if reviews else None,
        review_count=reviews,
        available=own.available,
        variants=_variants(record, own, variations),
    )


def describe(short: str, long: str) -> str:
    """Both descriptions, unless the long one repeats the short one."""
    return long if short in long else f"{short} {long}".strip()


def _variants(
    record: dict[str, Any], own: Variant, variations: Iterable[dict[str, Any]]
) -> tuple[Variant, ...]:
    """Without its own record, a variation has what is known to hold for all of them."""
    labels = {
        (text(attribute, "name"), code(term, "slug")): text(term, "name")
        for attribute in dig(record, "attributes")
        for term in dig(attribute, "terms")
    }
    has_one_price = not dig(record, "prices", "price_range")
    records = {code(variation, "id"): variation for variation in variations}
    listed = {code(item, "id"): dig(item, "attributes") for item in dig(record, "variations")}
    variants = []
    for variation_id in filter(None, listed | records):
        named = [(text(a, "name"), code(a, "value")) for a in listed.get(variation_id, ())]
        spelled = text(records.get(variation_id), "variation").split(", ")
        options = [(name, labels.get((name, slug)) or unquote(slug)) for name, slug in named]
        options = options or [option.rpartition(": ")[::2] for option in spelled]
        variant = replace(variant_with(options), id=variation_id)
        if variation_id in records:
            variant = _offer(records[variation_id], variant)
        elif has_one_price:
            variant = replace(variant, price=own.price, list_price=own.list_price)
        variants.append(replace(variant, available=False) if own.available is False else variant)
    return tuple(variants)


def _offer(record: dict[str, Any], variant: Variant) -> Variant:
    price, regular = _amount(record, "price"), _amount(record, "regular_price")
    in_stock = record.get("is_in_stock")
    return replace(
        variant,
        sku=code(record, "sku"),
        price=price,
        list_price=regular if price and regular and regular > price else None,
        available=in_stock if isinstance(in_stock, bool) else None,
    )


def _brand(record: dict[str, Any]) -> str:
    named = [a for a in dig(record, "attributes") if text(a, "name").lower() in BRAND_ATTRIBUTE]
    return text(record, "brands", "name") or text(named, "terms", "name")


def _amount(record: dict[str, Any], key: str) -> float | None:
    """The API counts in minor units, and gives 0 for a product that has no price."""
    amount = number(code(record, "prices", key))
    decimals = count(code(record, "prices", "currency_minor_unit") or 2) or 0
    return amount / 10 ** min(decimals, _MAX_MINOR_UNIT) if amount else None
