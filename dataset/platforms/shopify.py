"""Shopify's /products.json."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote, urljoin

from dataset.normalize.availability import find_stock
from dataset.normalize.options import variant_with
from dataset.normalize.text import category_path
from dataset.platforms.fields import code, dig, distinct, number, text
from dataset.product import Product, Variant

NO_OPTION = ("default title", "default")
"""The option value of a product that has no options."""


def is_shopify_product(record: dict[str, Any]) -> bool:
    return {"handle", "variants"} <= record.keys()


def shopify_product(record: dict[str, Any], shop_url: str = "") -> Product:
    """Ids are those that Shopify's CSV export allows too: the handle, and the option values."""
    handle = code(record, "handle")
    names = [text(option, "name") or text(option) for option in dig(record, "options")]
    variants = [_variant(item, names) for item in dig(record, "variants") if isinstance(item, dict)]
    is_hidden = record.get("published_at", "") is None
    product = Product(
        id=handle,
        title=text(record, "title"),
        description=text(record, "body_html"),
        brand=text(record, "vendor"),
        categories=distinct([category_path([text(record, "product_type")])]),
        url=shop_url and urljoin(shop_url, f"/products/{quote(handle)}"),
        image=code(record, "images", "src"),
        published=not is_hidden and code(record, "status").lower() not in ("draft", "archived"),
    )
    return product.offered_as(variants)


def _variant(record: dict[str, Any], names: list[str]) -> Variant:
    values = [text(record, f"option{n}") for n in (1, 2, 3)]
    options = zip(
        [*names, "", "", ""], values if any(values) else [text(record, "title")], strict=False
    )
    variant = variant_with(option for option in options if option[1].lower() not in NO_OPTION)
    return replace(
        variant,
        id=variant.id or code(record, "sku"),
        sku=code(record, "sku"),
        gtin=code(record, "barcode"),
        price=number(record.get("price")),
        list_price=number(record.get("compare_at_price")),
        available=_is_available(record),
    )


def _is_available(variant: dict[str, Any]) -> bool | None:
    """The shop's own JSON says so; the Admin API's gives the stock and the rules, as CSV does."""
    if isinstance(in_stock := variant.get("available"), bool):
        return in_stock
    if "inventory_management" not in variant:
        return None
    if not variant["inventory_management"] or code(variant, "inventory_policy") == "continue":
        return True
    return find_stock(code(variant, "inventory_quantity"))
