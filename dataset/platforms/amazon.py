"""The McAuley lab's Amazon metadata of 2014, 2018 and 2023."""

import re
from typing import Any

from dataset.normalize.text import category_path
from dataset.platforms.fields import code, codes, count, dig, distinct, number, text, texts
from dataset.product import Product

_OWN_FIELDS = {
    "salesRank",
    "imUrl",
    "also_view",
    "also_buy",
    "main_cat",
    "parent_asin",
    "imageURLHighRes",
    "tech1",
    "similar_item",
}
_LINK_KINDS = {
    "also_viewed": ("also_viewed", "also_view"),
    "also_bought": ("also_bought", "also_buy"),
    "bought_together": ("bought_together",),
    "bought_after_viewing": ("buy_after_viewing",),
}
_PRICE = re.compile(r"(?:from )?\$?(\d[\d,]*(?:\.\d+)?)(?: - \$[\d,.]+)?")
_BYLINE = re.compile(r"^(?:by |Brand: |Visit (?:Amazon's|the) (?=.* (?:Page|Store)$))")
_MARKUP_FRAGMENT = re.compile(r'^<\w+ |" ?/>$|^var \w+ =')


def is_amazon_product(record: dict[str, Any]) -> bool:
    is_review = not record.keys().isdisjoint({"reviewerID", "user_id"})
    if is_review or "id" in record or record.keys().isdisjoint({"asin", "parent_asin"}):
        return False
    has_paths = any(isinstance(path, list) for path in dig(record, "categories"))
    has_links = isinstance(record.get("related"), dict)
    is_sparse = "title" not in record or isinstance(record.get("category"), list)
    return has_paths or has_links or is_sparse or not _OWN_FIELDS.isdisjoint(record)


def amazon_product(record: dict[str, Any]) -> Product:
    holders = [record, record.get("related")]
    links = [
        (target, kind)
        for kind, keys in _LINK_KINDS.items()
        for key in keys
        for target in distinct(codes(holders, key))
    ]
    price = _PRICE.fullmatch(code(record, "price"))
    images = (code(record, key) for key in ("imUrl", "imageURLHighRes", "imageURL", "image"))
    return Product(
        id=code(record, "asin") or code(record, "parent_asin"),
        title="" if _MARKUP_FRAGMENT.search(code(record, "title")) else text(record, "title"),
        description=" ".join(
            part for key in ("description", "feature", "features") for part in texts(record, key)
        ),
        brand=_brand(record),
        categories=_categories(record),
        related=tuple(target for target, _ in links),
        related_kinds=tuple(kind for _, kind in links),
        price=number(price[1]) if price else None,
        currency="USD" if price else "",
        gtin=code(record, "details", "UPC"),
        model=code(record, "details", "Item model number"),
        image=next(filter(None, images), code(record, "images", "large")),
        rating=number(record.get("average_rating")),
        review_count=count(record.get("rating_number")),
    )


def _brand(record: dict[str, Any]) -> str:
    brand = text(record, "brand") or text(record, "details", "Brand") or text(record, "store")
    bare = _BYLINE.sub("", brand)
    return bare.rpartition(" ")[0] if brand.startswith("Visit ") and bare != brand else bare


def _categories(record: dict[str, Any]) -> tuple[str, ...]:
    """2014 gives a list of paths. Later years give one path, or only its first level."""
    listed = dig(record, "categories") or dig(record, "category")
    paths = listed if any(isinstance(path, list) for path in listed) else [listed]
    found = distinct(category_path(texts(path)) for path in paths)
    return found or distinct([text(record, "main_cat") or text(record, "main_category")])
