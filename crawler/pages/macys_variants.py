"""The colours and sizes of a Macy's product, each of which has a UPC."""

import re
from dataclasses import replace
from typing import Any

from crawler.pages.dom import Page
from crawler.pages.offers import Prices
from crawler.pages.structured_data import first, json_values
from crawler.pages.variants import cheapest_first
from dataset.normalize.availability import find_availability
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.numbers import find_price
from dataset.normalize.options import variant_with
from dataset.platforms.fields import code, dig
from dataset.product import Variant

_UPC_LIST = re.compile(r"MACYS\.pdp\.upcmap\[.(\d+).\]\s*=\s*(\[.*\])")


def variants_in_json(product: Any) -> tuple[Variant, ...]:
    """From the product as the JSON endpoint gives it, and pages since 2018 embed it."""
    colours = {code(c, "id"): c for c in _records(product, "traits", "colors", "colorMap")}
    sizes = {code(s, "id"): s for s in _records(product, "traits", "sizes", "sizeMap")}

    def variant(upc: Any) -> Variant:
        colour = colours.get(code(upc, "traits", "colors", "selectedColor"))
        size = sizes.get(code(upc, "traits", "sizes", "selectedSize"))
        options = {"Color": first(colour, "name"), "Size": first(size, "name")}
        options |= {first(a, "name").title(): first(a, "value") for a in dig(upc, "attributes")}
        prices = next((p for p in map(tiered_prices, (upc, colour, product)) if p.price), Prices())
        stock = code(upc, "availability", "available")
        return _variant(options, first(upc, "identifier", "upcNumber"), prices, stock)

    return cheapest_first(map(variant, _records(product, "relationships", "upcs")))


def tiered_prices(priced: Any) -> Prices:
    """The regular price and each markdown are tiers, and a tier may be a range."""
    tiers = dig(priced, "pricing", "price", "tieredPrice")
    amounts = [find_price(first(tier, "values", "value")) for tier in tiers]
    known = sorted(filter(None, amounts))
    return Prices.of(known[0], known[-1]) if known else Prices()


def variants_in_scripts(page: Page, product_id: str, price: float | None) -> tuple[Variant, ...]:
    """From the UPC maps of 2015, which leave the price to the page, and of 2017."""
    upcs = []
    for script in page.scripts:
        if script.get("id") == "productMainData":
            upcs += _records(json_values(script.text or ""), "upcMap")
        for listed_id, listed in _UPC_LIST.findall(script.text or ""):
            if listed_id == product_id:
                upcs += [upc for value in json_values(listed) for upc in dig(value)]

    def variant(upc: Any) -> Variant:
        options = {name: first(upc, name.lower()) for name in ("Color", "Size", "Type")}
        now, before = (find_price(first(upc, key)) for key in ("retailPrice", "originalPrice"))
        prices = Prices.of(now or price, before)
        return _variant(options, first(upc, "upc"), prices, code(upc, "isAvailable"))

    return cheapest_first(map(variant, upcs))


def _variant(options: dict[str, str], upc: str, prices: Prices, stock: str) -> Variant:
    return replace(
        variant_with(options.items()),
        gtin=find_gtin(upc),
        **prices._asdict(),
        available=find_availability(stock),
    )


def _records(value: Any, *keys: str) -> list[Any]:
    """Macy's gives them in a list, or in a map by their ids."""
    found = [part for part in dig(value, *keys) if isinstance(part, dict)]
    is_map = len(found) == 1 and all(isinstance(part, dict) for part in found[0].values())
    return list(found[0].values()) if is_map else found
