"""A Macy's product page, in any of its layouts since 2014."""

import re
from typing import Any

from parsel import Selector
from price_parser import Price

from crawler.pages.macys_urls import also_shopped_position, product_id, product_url
from crawler.pages.markup import dig, first_text, json_ld, plain, visible_text, web_url
from dataset.product import ALSO_SHOPPED, CATEGORY_SEPARATOR, Product


def parse_product(page: Selector, url: str) -> Product | None:
    """None for a page that shows no product."""
    data = json_ld(page, "Product")

    def stated(*path: str) -> str:
        """A value from the JSON-LD, or else from the microdata of the older pages."""
        microdata = page.css(f"[itemprop={path[-1]}]").xpath("@content | @href").getall()
        return next(filter(None, map(plain, dig(data, *path) + microdata)), "")

    title = stated("name") or first_text(page, "h1.product-title span, h1#productTitle")
    own_id = product_id(url) or stated("productID")
    if not title or not own_id:
        return None
    related = tuple(target for target in _also_shopped(page, url) if target != own_id)
    availability = stated("offers", "availability")
    review_count = re.sub(r"\D", "", stated("aggregateRating", "reviewCount"))
    return Product(
        id=own_id,
        title=title,
        description=_description(page, data),
        brand=_brand(page, data),
        categories=_categories(page),
        related=related,
        related_kinds=(ALSO_SHOPPED,) * len(related),
        price=Price.fromstring(stated("offers", "price"), decimal_separator=".").amount_float,
        currency=stated("offers", "priceCurrency"),
        url=product_url(url),
        image=web_url(
            url, stated("image") or page.css('[property="og:image"]::attr(content)').get()
        ),
        rating=Price.fromstring(stated("aggregateRating", "ratingValue"), None, ".").amount_float,
        review_count=int(review_count) if 0 < len(review_count) < 10 else None,
        available=availability.endswith("InStock") if availability else None,
    )


def _description(page: Selector, data: dict[str, Any]) -> str:
    prose = visible_text(page, "#longDescription, div.long-description p")
    bullets = visible_text(page, "ul#bullets li, div.long-description li")
    lines = (prose or [plain(data.get("description"))]) + bullets
    return "\n".join(line for line in lines if line and not line.startswith("Web ID"))


def _brand(page: Selector, data: dict[str, Any]) -> str:
    names = map(plain, dig(data, "brand", "name") + dig(data, "brand"))
    return next(filter(None, names), "") or first_text(page, "h1.product-title a, a.brandNameLink")


def _categories(page: Selector) -> tuple[str, ...]:
    joined = page.css("meta[itemprop=breadcrumb]::attr(content)").get()
    crumbs = joined.split(" - ") if joined else visible_text(page, "li.p-menuitem > a")
    path = CATEGORY_SEPARATOR.join(crumb for crumb in crumbs if crumb != "Macy's")
    return (path,) if path else ()


def _also_shopped(page: Selector, url: str) -> list[str]:
    """From 2014's thumbnails, or from the tracking codes on a rendered panel's links."""
    thumbnails = page.css("div.cmioProductThumbnail::attr(id)").getall()
    links = (web_url(url, href) for href in page.css('a[href*="tdp="]::attr(href)').getall())
    panel = sorted(
        (position, product_id(link))
        for link in links
        if (position := also_shopped_position(link)) is not None
    )
    return list(dict.fromkeys(filter(None, [*thumbnails, *(target for _, target in panel)])))
