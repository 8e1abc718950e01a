"""The product on any shop's page. Each field comes from the first source that has it."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from parsel import Selector

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.brands import choose_brand
from crawler.pages.breadcrumbs import breadcrumbs
from crawler.pages.dom import Page, text
from crawler.pages.guards import cpu_time_limit
from crawler.pages.headings import main_heading, product_title
from crawler.pages.metadata import Fields, from_open_graph, from_schema, own_items, products_among
from crawler.pages.offers import Prices
from crawler.pages.panels import extract_panels, schema_links
from crawler.pages.platforms import platform_id
from crawler.pages.prices import ShownPrice
from crawler.pages.structured_data import first, json_ld, microdata, plain
from crawler.pages.visible import VisibleProduct
from dataset.normalize.barcodes import find_gtin
from dataset.product import CATEGORY_SEPARATOR, Product

_PLACEHOLDERS = {"", "0", "-", "n/a", "na", "none", "null", "undefined", "unknown", "default"}
_PRODUCT_TYPE = re.compile(r"(og:)?product(\.item)?")
_PRODUCT_URL = re.compile(r"/(products?|produkt|produit|p|pdp|dp|item|itm)/[^/]")
_CODE_IN_URL = re.compile(r"(?<![A-Za-z0-9])[a-z]?(\d{5,}|(?=[A-Z]*\d)[A-Z0-9]{8,})(?![A-Za-z0-9])")


def parse_product(selector: Selector, url: str) -> Product | None:
    """None for a page that has no product of its own. Links' targets are still URLs."""
    return extract_product(Page(selector, url, menus=False))


@cpu_time_limit()
def extract_product(page: Page, *, expected: bool = False) -> Product | None:
    """Uses the page up. Where a product is `expected`, a URL like a product's is proof of one."""
    items = json_ld(page)
    heading = main_heading(page, [first(item, "name") for item in products_among(items)])
    links = extract_panels(page, heading)
    items += microdata(page)
    headline = text(heading) if heading is not None else ""
    own = own_items(page, products_among(items), headline)
    tags, schema = _known(from_open_graph(page)), _known(from_schema(page, own))
    fields = tags | schema
    if "price" in fields:
        earlier = schema.get("list_price"), tags.get("list_price")
        fields |= Prices.of(fields["price"], *earlier)._asdict()
    visible = VisibleProduct(page, heading)
    title = product_title(page, heading, fields.get("title", ""))
    declared = [
        own,
        "price" in fields,
        _PRODUCT_TYPE.fullmatch(page.metas.get("og:type", "")),
        expected and page.has_url and _PRODUCT_URL.search(page.canonical_url),
    ]
    reach = EXTRACTION.fragments_checked if "price" in fields else EXTRACTION.fragments_after
    shown = ShownPrice(visible, fields.get("currency", ""), reach)
    is_offered = heading is not None and (
        any(declared) or shown.prices.price or visible.offers_something()
    )
    if not title or not (any(declared) or is_offered):
        return None
    if not own and vocabulary.NOT_FOUND.search(title.lower()):
        return None

    fields["title"] = title
    fields |= _price_fields(fields, shown)
    # The number that shoppers can quote outranks one that only machines see.
    fields |= _known({"sku": visible.code("sku")})
    for name, find in _fallbacks(page, visible, fields).items():
        if name not in fields:
            fields |= _known({name: find()})
    links = schema_links(page, own) | links
    path = breadcrumbs(page, items, title) or re.split(r"\s*>\s*", first(own, "category"))
    fields["brand"] = choose_brand(visible, fields.get("brand", ""), title, list(path))
    fields["id"] = platform_id(page) or fields.get("id") or page.canonical_url
    return Product(
        **fields,
        categories=tuple(filter(None, [CATEGORY_SEPARATOR.join(path)])),
        related=tuple(links),
        related_kinds=tuple(links.values()),
        url=page.canonical_url,
    )


def _known(fields: Fields) -> Fields:
    return {
        name: value
        for name, value in fields.items()
        if value is not None and not (isinstance(value, str) and value.lower() in _PLACEHOLDERS)
    }


def _price_fields(fields: Fields, shown: ShownPrice) -> Fields:
    declared = Prices(fields.get("price"), fields.get("list_price"))
    prices = shown.corrected(declared) if declared.price else shown.prices
    variants = (
        replace(variant, **prices._asdict()) if variant.price == declared.price else variant
        for variant in fields.get("variants", ())
    )
    currency = fields.get("currency") or shown.currency
    return prices._asdict() | {"currency": currency, "variants": tuple(variants)}


def _fallbacks(page: Page, visible: VisibleProduct, fields: Fields) -> dict[str, Callable[[], Any]]:
    """Reading what is shown is slow, so it is done only for the fields that are still missing."""
    return {
        "description": lambda: (
            visible.description()
            or plain(page.metas.get("og:description") or page.metas.get("description"))
        ),
        "sku": lambda: visible.marked_sku() or fields.get("id") or _code_in_url(page),
        "gtin": lambda: find_gtin(visible.code("gtin")),
        "model": lambda: visible.code("model"),
        "rating": visible.rating,
        "review_count": visible.review_count,
        "available": visible.available,
    }


def _code_in_url(page: Page) -> str:
    """A shop that shows no article number has usually put it in the URL."""
    url = urlsplit(page.canonical_url if page.has_url else "")
    return next(reversed(_CODE_IN_URL.findall(f"{url.path}?{url.query}")), "")
