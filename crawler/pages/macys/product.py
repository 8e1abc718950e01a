"""A Macy's product page, and the JSON that stands behind it."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from crawler.pages.embedded import first, plain, plain_lines
from crawler.pages.macys.urls import also_shopped_position, product_id, product_url
from crawler.pages.markup import Page, UnreadableError, attribute, text
from crawler.pages.patience import limited_time
from crawler.pages.schema_org import Item, json_ld, of_type
from crawler.pages.stated import from_schema
from dataset.platforms.fields import dig
from dataset.product import ALSO_SHOPPED, CATEGORY_SEPARATOR, Product

_BULLETS = "ul#bullets li, div.long-description li"
_ZONE_A = "MCOM-NAVAPP-PDP_ZONE_A"
_OWN_MARKUP = "div.cmioProductThumbnail, a[href*=zMCOM-NAVAPP], #longDescription ~ ul#bullets"


def is_macys(page: Page) -> bool:
    if page.is_located:
        host = f".{urlsplit(page.url).hostname}"
        return bool(product_id(page.url)) or host.endswith(".macys.com")
    return any(s.id == "productMktData" for s in page.scripts) or bool(page.select(_OWN_MARKUP))


@limited_time()
def parse_product(page: Page) -> Product | None:
    """None for a page that shows no product."""
    items = [*of_type(json_ld(page), "Product")[:1], _loose_microdata(page)]
    fields = from_schema(page, items)
    fields["title"] = fields["title"] or page.first_text("h1.product-title span, h1#productTitle")
    if not fields["title"]:
        return None
    own_id = product_id(page.url) or first(items, "productID") or _web_id(page)
    related = tuple(target for target in _also_shopped(page) if target != own_id)
    fields["id"] = own_id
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
    written = dig(detail, "description") + dig(detail, "bulletText")
    return Product(
        id=first(product, "id"),
        title=first(detail, "name"),
        description=_joined([line for part in written for line in plain_lines(part)]),
        brand=first(detail, "brand", "name"),
        categories=_path(
            map(plain, dig(product, "relationships", "taxonomy", "categories", "name"))
        ),
        url=product_url(url),
    )


def parse_recommendations(answer: Any) -> list[str]:
    """Zone A's ids, from either form of the recommendations endpoint's answer."""
    if first(answer, "status").upper() not in ("", "SUCCESS", "OK") or not isinstance(answer, dict):
        raise UnreadableError("the recommendations service reported a failure")
    zone = dig(answer, "recommendationsOnAllZones", _ZONE_A, "recommendationVBList")
    ids = dig(answer, "recommendedItems", "productId") or dig(zone, "recommendedItemId")
    return list(dict.fromkeys(filter(str.isdecimal, map(plain, ids))))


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


def _description(page: Page, stated: str) -> str:
    prose = [text(node) for node in page.select("#longDescription, div.long-description p")]
    bullets = [text(node) for node in page.select(_BULLETS)]
    return _joined((prose if any(prose) else [stated]) + bullets)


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
    links = (page.absolute(attribute(link, "href")) for link in page.select('a[href*="tdp="]'))
    panel = sorted(
        (position, product_id(link))
        for link in links
        if (position := also_shopped_position(link)) is not None
    )
    return list(dict.fromkeys(filter(None, [*thumbnails, *(target for _, target in panel)])))
