"""A product's variants, from schema.org's groups and offers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from crawler.pages.offers import any_available, lowest_prices, offers_of
from crawler.pages.structured_data import Item, first, of_type
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.options import Option, variant_with
from dataset.platforms.fields import dig
from dataset.product import Variant

_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn")
_OPTIONS = {"color", "size"}
_OPTION_IN_URL = re.compile(r"(?:attribute_(?:pa_)?(.+)|(colou?r|size))", re.IGNORECASE)
_VARIANT_IN_URL = re.compile(r"[?&](?:variant|variation|sku)(?:_?id)?=([\w-]+)", re.IGNORECASE)


def group_key(item: Item) -> str:
    """What the members of one product group have in common; empty if the item is in none."""
    groups = of_type([item], "ProductGroup") or dig(item, "isVariantOf")
    return (
        first(groups, "productGroupID")
        or first(item, "inProductGroupWithID")
        or first(groups, "@id")
        or first(groups, "name")
    )


def members_of(items: list[Item]) -> list[Item]:
    """The variants among and inside a page's own items."""
    groups = items + dig(items, "isVariantOf")
    members = [item for item in items if group_key(item) and not of_type([item], "ProductGroup")]
    return [member for member in dig(groups, "hasVariant") + members if isinstance(member, dict)]


def schema_variants(items: list[Item], title: str, currency: str) -> tuple[Variant, ...]:
    """The members of a group, or else the offers that tell themselves apart. Cheapest first."""
    keys = {*_OPTIONS, *(str(name).rpartition("/")[2] for name in dig(items, "variesBy"))}

    def variants(parts: Iterable[tuple[list[Item], list[Item]]]) -> tuple[Variant, ...]:
        offers: dict[Variant, list[Item]] = defaultdict(list)
        for described, own_offers in parts:
            offers[_unpriced(described, title, keys)] += own_offers
        return cheapest_first(
            replace(variant, **lowest_prices(own, currency)._asdict(), available=any_available(own))
            for variant, own in offers.items()
        )

    # A member that is only a URL stands for a variant on another page.
    members = [m for m in members_of(items) if m.keys() & {"offers", "sku", *keys, *_GTINS}]
    if found := variants(([member, *offers_of(member)], offers_of(member)) for member in members):
        return found
    for item in items:
        offers = [offer for offer in offers_of(item) if "offers" not in offer]
        found = variants(([*dig(offer, "itemOffered"), offer], [offer]) for offer in offers)
        if len(found) > 1 and len({first(offer, "seller", "name") for offer in offers}) == 1:
            return found
    found = variants(([item], offers_of(item)) for item in items if item.keys() & _OPTIONS)
    return found if len({(variant.size, variant.colour) for variant in found}) > 1 else ()


def cheapest_first(variants: Iterable[Variant]) -> tuple[Variant, ...]:
    """Named by their options, and by their codes where options are missing or shared."""
    found = list(dict.fromkeys(variants))
    uses = Counter(variant.id for variant in found)

    def named(variant: Variant) -> Variant:
        code = "" if variant.id and uses[variant.id] == 1 else variant.sku or variant.gtin
        return replace(variant, id=" / ".join(filter(None, [variant.id, code])))

    known = (variant for variant in map(named, found) if variant.id)
    return tuple(sorted(known, key=lambda v: (v.price is None, v.price or 0, v.id, v.gtin)))


def variant_fields(variants: tuple[Variant, ...]) -> dict[str, Any]:
    """What variants, of which the cheapest is the first, make of their product's fields."""
    if not variants:
        return {}
    cheapest = variants[0]
    stock = [variant.available for variant in variants if variant.available is not None]
    fields: dict[str, Any] = {"variants": variants, "size": "", "colour": ""}
    fields |= {"price": cheapest.price, "list_price": cheapest.list_price} if cheapest.price else {}
    fields |= {"gtin": cheapest.gtin} if any(variant.gtin for variant in variants) else {}
    return fields | ({"available": any(stock)} if stock else {})


def schema_gtin(items: list[Item]) -> str:
    return next(filter(None, (find_gtin(first(items, key)) for key in _GTINS)), "")


def schema_option(items: list[Item], key: str) -> str:
    """Empty if the item lists several, as a product does that comes in all of them."""
    values = {first(value) or first(value, "name") for value in dig(items, key)}
    return values.pop() if len(values) == 1 else ""


def _unpriced(described: list[Item], title: str, keys: set[str]) -> Variant:
    url, sku, gtin = first(described, "url"), first(described, "sku"), schema_gtin(described)
    stated = [
        (key.title(), value) for key in sorted(keys) if (value := schema_option(described, key))
    ]
    variant = variant_with(stated or _options_in_url(url) or _options_in_name(described, title))
    number = None if variant.id else _VARIANT_IN_URL.search(url)
    return replace(variant, id=number[1] if number else variant.id, sku=sku, gtin=gtin)


def _options_in_url(url: str) -> list[Option]:
    pairs = ((_OPTION_IN_URL.fullmatch(k), v) for k, v in sorted(parse_qsl(url.partition("?")[2])))
    return [((name[1] or name[2]).capitalize(), value) for name, value in pairs if name]


def _options_in_name(described: list[Item], title: str) -> list[Option]:
    """Shopify calls a variant "Oak Stool - Tall / Black"."""
    rest = first(described, "name").removeprefix(title).strip(" -–—,:|/")
    return [] if rest == "Default Title" else [("", value) for value in rest.split(" / ")]
