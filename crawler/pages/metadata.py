"""A product's fields from the page's metadata: schema.org and Open Graph."""

import re
from typing import Any

from crawler.config import EXTRACTION
from crawler.pages.dom import Page, select
from crawler.pages.headings import word_overlap
from crawler.pages.structured_data import Item, first, lines_of, of_type, plain, term
from dataset.normalize.availability import find_availability
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.numbers import currency_code, find_count, find_price, find_rating
from dataset.platforms.fields import dig

Fields = dict[str, Any]
"""Some of `Product`'s fields."""

PRODUCT_TYPES = ("Product", "ProductGroup", "ProductModel", "IndividualProduct", "Vehicle", "Car")
_TILE_LINKS = "a[href]:has(img, [itemprop=name]), [itemprop=name] a, a[itemprop=name]"
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn")
_NOT_A_NAME = re.compile(r"://|^\$[a-z{]|\{\{")  # a URL, or a template that was never filled in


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

    return sorted(filter(is_own, products), key=rank)


def from_schema(page: Page, items: list[Item]) -> Fields:
    """Variants fold into their product: it has their lowest price, and is available if one is."""
    group = [*items, *dig(items, "hasVariant")]
    offers = dig(group, "offers")
    offers += dig(offers, "offers")
    coded = group + offers
    parents = dig(items, "isVariantOf")
    makers = dig(group, "brand") + dig(group, "manufacturer")
    scores = dig(group, "aggregateRating")
    images = dig(group, "image")
    image = first(images) or first(images, "url") or first(images, "contentUrl")
    descriptions = filter(None, map(lines_of, dig(group, "description")))
    stock = [find_availability(plain(value)) for value in dig(offers + group, "availability")]
    currency = currency_code(
        first(coded, "priceCurrency") or first(offers, "priceSpecification", "priceCurrency")
    )
    return {
        "id": first(items + parents, "productGroupID")
        or first(items, "inProductGroupWithID")
        or first(items, "sku")
        or _product_id(items),
        "title": first(parents, "name") or first(items, "name"),
        "description": "\n".join(next(descriptions, [])),
        "brand": next(filter(None, map(_name, makers)), ""),
        "price": next(filter(None, (_lowest_price(item, currency) for item in items)), None),
        "currency": currency,
        "sku": first(coded, "sku"),
        "gtin": next(filter(None, (find_gtin(first(coded, key)) for key in _GTINS)), ""),
        "model": first(coded, "mpn") or first(group, "model") or first(group, "model", "name"),
        "image": page.absolute(image),
        "rating": find_rating(first(scores, "ratingValue"), first(scores, "bestRating")),
        "review_count": find_count(first(scores, "reviewCount") or first(scores, "ratingCount")),
        "available": max((state for state in stock if state is not None), default=None),
    }


def from_open_graph(page: Page) -> Fields:
    def meta(*names: str) -> str:
        return first([page.metas.get(f"{at}:{name}") for name in names for at in ("product", "og")])

    currency = currency_code(meta("sale_price:currency", "price:currency"))
    return {
        "id": meta("item_group_id", "retailer_item_id"),
        "brand": meta("brand"),
        "price": find_price(meta("sale_price:amount", "price:amount"), currency),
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
    return name if re.search(r"\w", name) and not _NOT_A_NAME.search(name) else ""


def _lowest_price(item: Item, currency: str) -> float | None:
    offers = dig([item, *dig(item, "hasVariant")], "offers")
    offers += [*dig(offers, "offers"), item]
    amounts = []
    for offer in offers:
        selling = [part for part in dig(offer, "priceSpecification") if not _is_list_price(part)]
        written = first(offer, "price") or first(offer, "lowPrice") or first(selling, "price")
        if currency_code(first(offer, "priceCurrency")) in ("", currency):
            amounts.append(find_price(written, currency))
    return min(filter(None, amounts), default=None)


def _is_list_price(specification: Any) -> bool:
    return term(first(specification, "priceType")) in ("listprice", "strikethroughprice", "msrp")
