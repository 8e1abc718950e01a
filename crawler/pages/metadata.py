"""A product's fields from the page's metadata: schema.org and Open Graph."""

import re
from typing import Any

from crawler.config import EXTRACTION
from crawler.pages.dom import Page, select
from crawler.pages.headings import word_overlap
from crawler.pages.offers import Prices, any_available, lowest_prices, main_currency, offers_of
from crawler.pages.structured_data import Item, first, lines_of, of_type, plain
from crawler.pages.variants import (
    group_key,
    members_of,
    schema_gtin,
    schema_option,
    schema_variants,
    variant_fields,
)
from dataset.normalize.availability import find_availability
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.numbers import currency_code, find_count, find_price, find_rating
from dataset.platforms.fields import dig

Fields = dict[str, Any]
"""Some of `Product`'s fields."""

PRODUCT_TYPES = ("Product", "ProductGroup", "ProductModel", "IndividualProduct", "Vehicle", "Car")
_TILE_LINKS = "a[href]:has(img, [itemprop=name]), [itemprop=name] a, a[itemprop=name]"


def products_among(items: list[Item]) -> list[Item]:
    books = [book for book in of_type(items, "Book") if "offers" in book]
    offers = of_type(items, "Offer")
    lone_offer = [{"offers": offers}] if len(offers) == 1 else []
    return of_type(items, *PRODUCT_TYPES) + books or lone_offer


def own_items(page: Page, products: list[Item], heading: str) -> list[Item]:
    """Those that describe the page's own product, and not one that it lists or recommends."""
    alone = len({first(item, "name") for item in products} - {""}) <= 1

    def is_own(item: Item) -> bool:
        name = first(item, "name")
        url = page.absolute(first(item, "url") or first(item, "offers", "url"))
        alike = word_overlap(name, heading)
        if url and not page.is_at(url):
            return alike == 1 or (alone and (alike >= EXTRACTION.item_overlap or not heading))
        return bool(url) or alike >= EXTRACTION.item_overlap or (alone and not _is_tile(page, item))

    def rank(item: Item) -> tuple[bool, float]:
        return not of_type([item], "ProductGroup"), -word_overlap(first(item, "name"), heading)

    own = sorted(filter(is_own, products), key=rank)
    groups = set(map(group_key, own)) - {""}
    family = [item for item in products if group_key(item) in groups and not is_own(item)]
    return own + family


def from_schema(page: Page, items: list[Item]) -> Fields:
    """A product has the price and barcode of its cheapest variant, and is available if one is."""
    members = sorted(members_of(items), key=lambda member: first(member, "sku"))
    parents = dig(items, "isVariantOf")
    wholes = [item for item in items + parents if not any(item is member for member in members)]
    group = wholes + members
    offers = offers_of(group)
    coded = group + offers
    makers = dig(group, "brand") + dig(group, "manufacturer")
    scores = dig(group, "aggregateRating")
    images = dig(group, "image")
    image = first(images) or first(images, "url") or first(images, "contentUrl")
    descriptions = filter(None, map(lines_of, dig(group, "description")))
    currency = main_currency(coded, currency_code(page.metas.get("product:price:currency", "")))
    title = first(parents, "name") or first(group, "name")
    quoted = (lowest_prices([*offers_of(item), item], currency) for item in group)
    fields = {
        "id": first(group, "productGroupID")
        or first(group, "inProductGroupWithID")
        or first(wholes, "sku")
        or _product_id(wholes),
        "title": title,
        "description": "\n".join(next(descriptions, [])),
        "brand": next(filter(None, map(_name, makers)), ""),
        **next((prices for prices in quoted if prices.price), Prices())._asdict(),
        "currency": currency,
        "sku": first(coded, "sku"),
        "gtin": schema_gtin(coded),
        "model": first(coded, "mpn") or first(group, "model") or first(group, "model", "name"),
        "image": page.absolute(image),
        "rating": find_rating(first(scores, "ratingValue"), first(scores, "bestRating")),
        "review_count": find_count(first(scores, "reviewCount") or first(scores, "ratingCount")),
        "available": any_available(coded),
        "size": schema_option(group, "size"),
        "colour": schema_option(group, "color"),
    }
    variants = schema_variants(items, title, currency)
    if variants:
        fields["sku"] = first(wholes, "sku") or variants[0].sku
        fields["model"] = first(wholes, "mpn") or first(wholes, "model") or first(members, "mpn")
    return fields | variant_fields(variants)


def from_open_graph(page: Page) -> Fields:
    def meta(*names: str) -> str:
        return first([page.metas.get(f"{at}:{name}") for name in names for at in ("product", "og")])

    currency = currency_code(meta("sale_price:currency", "price:currency"))
    amounts = (
        "sale_price:amount",
        "price:amount",
        "original_price:amount",
        "price:standard_amount",
    )
    sale, regular, *earlier = (find_price(meta(name), currency) for name in amounts)
    return {
        "id": meta("item_group_id", "retailer_item_id"),
        "brand": meta("brand"),
        **Prices.of(sale or regular, regular, *earlier)._asdict(),
        "currency": currency,
        "gtin": find_gtin(meta("gtin", "ean", "upc", "isbn")),
        "model": meta("mfr_part_no"),
        "image": page.absolute(meta("image")),
        "available": find_availability(meta("availability")),
    }


def _is_tile(page: Page, item: Item) -> bool:
    node = item.get("@node")
    if node is None or select(node, "h1"):
        return False
    links = select(node, _TILE_LINKS)
    return any(map(page.destination, links))


def _product_id(items: list[Item]) -> str:
    """schema.org lets a prefix name the kind, as in `sku:123`."""
    return first(items, "productID").rpartition(":")[2]


def _name(maker: Any) -> str:
    name = (first(maker, "name") or plain(maker)).rpartition(": ")[2]
    return name if re.search(r"\w", name) else ""
