"""Macy's URLs, category pages, product pages and JSON, in every layout since 2014."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import chompjs
from parsel import Selector
from w3lib.url import url_query_cleaner, url_query_parameter

from crawler.pages.breadcrumbs import schema_crumbs
from crawler.pages.dom import UNKNOWN_HOST, Page, attribute, text
from crawler.pages.guards import UnreadableError, cpu_time_limit
from crawler.pages.listing import OUTSIDE_MENUS, Listing
from crawler.pages.macys_variants import tiered_prices, variants_in_json, variants_in_scripts
from crawler.pages.metadata import from_schema
from crawler.pages.structured_data import (
    Item,
    first,
    json_ld,
    json_values,
    lines_of,
    of_type,
    plain,
)
from crawler.pages.variants import variant_fields
from dataset.platforms.fields import dig
from dataset.product import ALSO_SHOPPED, CATEGORY_SEPARATOR, Product
from dataset.shallow_json import ShallowDecoder

_ALSO_SHOPPED_ZONE = re.compile(r"~zPDP_ZONE_A~.*?~zPos(\d+)")
_STATE = re.compile(r"__INITIAL_STATE__\s*=\s*(\{.*)", re.DOTALL)
_BULLETS = "ul#bullets li, div.long-description li"
_ZONE_A = "MCOM-NAVAPP-PDP_ZONE_A"
_OWN_MARKUP = (
    "script#productMktData, div.cmioProductThumbnail, a[href*=zMCOM-NAVAPP], "
    "#longDescription ~ ul#bullets"
)


def product_id(url: str) -> str:
    return _digits(url, "ID") if urlsplit(url).path.startswith("/shop/product") else ""


def product_url(url: str) -> str:
    return url_query_cleaner(url, ["ID"])


def category_id(url: str) -> str:
    return _digits(url, "id")


def is_unfiltered(url: str) -> bool:
    """A category as such. Filters, sorting and paging add capitalised steps to its path."""
    return urlsplit(url).path.islower() and bool(category_id(url))


def is_subcategory(url: str, parent_url: str) -> bool:
    parent = urlsplit(parent_url).path.rstrip("/")
    return urlsplit(url).path.startswith(f"{parent}/") and is_unfiltered(url)


def _digits(url: str, parameter: str) -> str:
    value = url_query_parameter(url, parameter) or ""
    return value if value.isdecimal() else ""


@cpu_time_limit()
def parse_category(selector: Selector, url: str) -> Listing:
    page = Page(selector, url)
    states = [_initial_state(script.text or "") for script in page.scripts]
    zones = dig(states, "pageData", "body", "canvas", "rows", "rowSortableGrid", "zones")
    hrefs = _hrefs(page, "a[href]") + dig(zones, "categoryTree", "groups", "header", "url")
    next_hrefs = _hrefs(page, "[rel=next]")
    next_hrefs += dig(zones, "sortableGrid", "model", "pagination", "nextURL")
    links = map(page.absolute, hrefs)
    # Without embedded state, links must do. The menus promote other departments' products.
    products = _grid(page, zones) if zones else _by_id(page, _hrefs(page, OUTSIDE_MENUS))
    # The breadcrumb starts with the shop's name, and stops short of the page's own.
    parents = (name for name, _ in schema_crumbs(json_ld(page)) if name and name != "Macy's")
    return Listing(
        path=(*parents, page.first_text("h1") or f"Category {category_id(url)}"),
        entries=list(products.values()),
        next_page=page.absolute(next(iter(next_hrefs), None)),
        subcategories=tuple(link for link in links if is_subcategory(link, url)),
    )


def _initial_state(script: str) -> Any:
    """It is JavaScript, not JSON: it holds a bare `undefined`."""
    with suppress(ValueError, RecursionError):
        if assignment := _STATE.search(script):
            return chompjs.parse_js_object(
                assignment[1], loader_kwargs={"cls": ShallowDecoder, "strict": False}
            )
    return None


def _grid(page: Page, zones: list[Any]) -> dict[str, str]:
    """The tiles include sponsored products, so membership comes from the list of ids."""
    tile_hrefs = dig(zones, "sortableGrid", "collection", "product", "identifier", "productUrl")
    tiles = _by_id(page, tile_hrefs)
    ids = filter(str.isdecimal, map(plain, dig(zones, "facets", "meta", "productIds")))
    return {i: tiles.get(i) or page.absolute(f"/shop/product/?ID={i}") for i in ids}


def _hrefs(page: Page, css: str) -> list[str]:
    return [attribute(link, "href") for link in page.select(css)]


def _by_id(page: Page, hrefs: list[Any]) -> dict[str, str]:
    links = map(page.absolute, hrefs)
    return {product_id(link): product_url(link) for link in links if product_id(link)}


def is_macys(selector: Selector, url: str) -> bool:
    if url.startswith(UNKNOWN_HOST):
        return bool(selector.css(_OWN_MARKUP))
    return bool(product_id(url)) or f".{urlsplit(url).hostname}".endswith(".macys.com")


@cpu_time_limit()
def parse_product(selector: Selector, url: str) -> Product | None:
    """None for a page that shows no product."""
    page = Page(selector, url)
    items = [*of_type(json_ld(page), "Product")[:1], _loose_microdata(page)]
    fields = from_schema(page, items)
    fields["title"] = fields["title"] or page.first_text("h1.product-title span, h1#productTitle")
    if not fields["title"]:
        return None
    own_id = product_id(page.url) or first(items, "productID") or _web_id(page)
    related = tuple(target for target in _also_shopped(page) if target != own_id)
    fields["id"] = own_id
    fields |= variant_fields(
        variants_in_json(_embedded_product(page))
        or variants_in_scripts(page, own_id, fields["price"])
    )
    fields["description"] = _description(page, fields["description"])
    fields["brand"] = fields["brand"] or page.first_text("h1.product-title a, a.brandNameLink")
    fields["image"] = fields["image"] or page.absolute(page.metas.get("og:image"))
    return Product(
        **fields,
        categories=_categories(page),
        related=related,
        related_kinds=(ALSO_SHOPPED,) * len(related),
        url=product_url(page.url),
    )


def parse_product_json(answer: Any, url: str) -> Product | None:
    """From `/xapi/digital/v1/product/<id>`, for a page that is an empty shell."""
    product = dig(answer, "product")[:1]
    detail = dig(product, "detail")
    if not first(detail, "name"):
        return None
    crumbs = dig(product, "relationships", "taxonomy", "categories", "name")
    written = dig(detail, "description") + dig(detail, "bulletText")
    fields = tiered_prices(product)._asdict() | variant_fields(variants_in_json(product))
    return Product(
        **fields,
        id=first(product, "id"),
        title=first(detail, "name"),
        description=_joined([line for part in written for line in lines_of(part)]),
        brand=first(detail, "brand", "name"),
        categories=_path(map(plain, crumbs)),
        url=product_url(url),
    )


def parse_recommendations(answer: Any) -> dict[str, str]:
    """Zone A's links, from either form of the recommendations endpoint's answer."""
    if first(answer, "status").upper() not in ("", "SUCCESS", "OK") or not isinstance(answer, dict):
        raise UnreadableError("the recommendations service reported a failure")
    zone = dig(answer, "recommendationsOnAllZones", _ZONE_A, "recommendationVBList")
    ids = dig(answer, "recommendedItems", "productId") or dig(zone, "recommendedItemId")
    return dict.fromkeys(filter(str.isdecimal, map(plain, ids)), ALSO_SHOPPED)


def _embedded_product(page: Page) -> list[Any]:
    """Older layouts hold it as JSON within a string."""
    states = [_initial_state(script.text or "") for script in page.scripts]
    quoted = [json_values(str(source)) for source in dig(states, "_PDP_BOOTSTRAP_DATA")]
    found = dig(states, "pageData", "product", "product")
    return (found + [product for data in quoted for product in dig(data, "product")])[:1]


def _loose_microdata(page: Page) -> Item:
    """The older pages scatter their properties without the scopes that should hold them."""
    values: Item = {}
    for node in page.select("[itemprop]:is([content], [href])"):
        value = attribute(node, "content") or attribute(node, "href")
        values.setdefault(attribute(node, "itemprop"), value)
    return values | {"offers": values, "aggregateRating": values}


def _web_id(page: Page) -> str:
    ids = (re.fullmatch(r"Web ID:? *(\d+)", text(node)) for node in page.select(_BULLETS))
    return next((match[1] for match in ids if match), "")


def _description(page: Page, declared: str) -> str:
    prose = [text(node) for node in page.select("#longDescription, div.long-description p")]
    bullets = [text(node) for node in page.select(_BULLETS)]
    return _joined((prose if any(prose) else [declared]) + bullets)


def _joined(lines: list[str]) -> str:
    return "\n".join(line for line in lines if line and not line.startswith("Web ID"))


def _categories(page: Page) -> tuple[str, ...]:
    for joined in page.select("meta[itemprop=breadcrumb]"):
        return _path(attribute(joined, "content").split(" - "))
    return _path(map(text, page.select("li.p-menuitem > a")))


def _path(crumbs: Iterable[str]) -> tuple[str, ...]:
    path = CATEGORY_SEPARATOR.join(crumb for crumb in crumbs if crumb and crumb != "Macy's")
    return (path,) if path else ()


def _also_shopped(page: Page) -> list[str]:
    """From 2014's thumbnails, or from the tracking codes on a rendered panel's links."""
    thumbnails = [attribute(node, "id") for node in page.select("div.cmioProductThumbnail")]
    links = map(page.absolute, _hrefs(page, 'a[href*="tdp="]'))
    codes = ((_ALSO_SHOPPED_ZONE.search(url_query_parameter(u, "tdp") or ""), u) for u in links)
    panel = sorted((int(position[1]), product_id(link)) for position, link in codes if position)
    return list(dict.fromkeys(filter(None, [*thumbnails, *(target for _, target in panel)])))
