"""The product on any shop's page. Each field comes from the first source that has it."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from crawler.pages import numbers, vocabulary
from crawler.pages.breadcrumbs import breadcrumbs
from crawler.pages.embedded import first, plain
from crawler.pages.headings import main_heading, product_title
from crawler.pages.markup import Page, text
from crawler.pages.patience import limited_time
from crawler.pages.platforms import platform_id
from crawler.pages.related import cut_out_panels, stated_links
from crawler.pages.schema_org import json_ld, microdata
from crawler.pages.stated import Fields, from_open_graph, from_schema, own_items, products_among
from crawler.pages.visible import Display
from dataset.product import CATEGORY_SEPARATOR, Product

_PLACEHOLDERS = {"", "0", "-", "n/a", "na", "none", "null", "undefined", "unknown", "default"}
_PRODUCT_TYPE = re.compile(r"(og:)?product(\.item)?")
_PRODUCT_ADDRESS = re.compile(r"/(products?|produkt|produit|p|pdp|dp|item|itm)/[^/]")
_CODE_IN_URL = re.compile(r"(?<![A-Za-z0-9])[a-z]?(\d{5,}|(?=[A-Z]*\d)[A-Z0-9]{8,})(?![A-Za-z0-9])")


@limited_time()
def parse_product(page: Page, *, expected: bool = False) -> Product | None:
    """None for a page that has no product of its own. Links' targets are still addresses.

    Where a product is `expected`, an address like a product's is proof enough of one.
    """
    items = json_ld(page)
    heading = main_heading(page, [first(item, "name") for item in products_among(items)])
    links = cut_out_panels(page, heading)
    items += microdata(page)
    headline = text(heading) if heading else ""
    own = own_items(page, products_among(items), headline)
    fields = _known(from_open_graph(page)) | _known(from_schema(page, own))
    display = Display(page, heading)
    title = product_title(page, heading, fields.get("title", ""))
    declared = [
        own,
        "price" in fields,
        _PRODUCT_TYPE.fullmatch(page.metas.get("og:type", "")),
        expected and page.is_located and _PRODUCT_ADDRESS.search(page.canonical_url),
    ]
    if not title or not (any(declared) or (heading and display.offers_something())):
        return None
    if not own and vocabulary.NOT_FOUND.search(title.lower()):
        return None

    fields["title"] = title
    # The number that shoppers can quote outranks one that only machines see.
    fields |= _known({"sku": display.code("sku")})
    for name, find in _fallbacks(page, display, fields).items():
        if name not in fields:
            fields |= _known({name: find()})
    links = stated_links(page, own) | links
    path = breadcrumbs(page, items, title) or re.split(r"\s*>\s*", first(own, "category"))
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


def _fallbacks(page: Page, display: Display, fields: Fields) -> dict[str, Callable[[], Any]]:
    """Reading what is shown is slow, so it is done only for the fields that are still missing."""
    return {
        "description": lambda: (
            display.description()
            or plain(page.metas.get("og:description") or page.metas.get("description"))
        ),
        "brand": lambda: display.brand(fields["title"]),
        "price": lambda: numbers.price(display.price_text),
        "currency": lambda: numbers.currency_code(display.price_text),
        "sku": lambda: display.marked_sku() or fields.get("id") or _code_in_url(page),
        "gtin": lambda: numbers.gtin(display.code("gtin")),
        "model": lambda: display.code("model"),
        "rating": display.rating,
        "review_count": display.review_count,
        "available": display.available,
    }


def _code_in_url(page: Page) -> str:
    """A shop that shows no article number has usually put it in the address."""
    address = urlsplit(page.canonical_url if page.is_located else "")
    return next(reversed(_CODE_IN_URL.findall(f"{address.path}?{address.query}")), "")
