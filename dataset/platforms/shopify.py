"""Shopify's /products.json."""

from typing import Any
from urllib.parse import quote, urljoin

from dataset.normalize.text import category_path
from dataset.platforms.fields import code, dig, distinct, number, text
from dataset.product import Product


def is_shopify_product(record: dict[str, Any]) -> bool:
    return {"handle", "variants"} <= record.keys()


def shopify_product(record: dict[str, Any], shop_url: str = "") -> Product:
    """One product with its variants folded in, at the lowest of their prices.

    Its id is its handle, which Shopify's CSV export and its pages' links use too.
    """
    handle = code(record, "handle")
    prices = map(number, dig(record, "variants", "price"))
    in_stock = dig(record, "variants", "available")
    return Product(
        id=handle,
        title=text(record, "title"),
        description=text(record, "body_html"),
        brand=text(record, "vendor"),
        categories=distinct([category_path([text(record, "product_type")])]),
        price=min((price for price in prices if price is not None), default=None),
        sku=code(record, "variants", "sku"),
        gtin=code(record, "variants", "barcode"),
        url=shop_url and urljoin(shop_url, f"/products/{quote(handle)}"),
        image=code(record, "images", "src"),
        available=any(in_stock) if in_stock else None,
    )
