"""A page that lists products, in any shop."""

from dataclasses import dataclass

from crawler.pages.breadcrumbs import breadcrumbs
from crawler.pages.embedded import first
from crawler.pages.headings import main_heading
from crawler.pages.markup import Page, attribute, text
from crawler.pages.schema_org import json_ld, of_type
from crawler.pages.urls import clean_url
from dataset.platforms.fields import dig

OUTSIDE_MENUS = "a[href]:not(:is(header, nav, footer, aside) *)"
_NEXT = "[rel~=next], a.next, .next > a, a[aria-label^=next i], a[class*=next i]"


@dataclass(frozen=True)
class Listing:
    path: tuple[str, ...]
    """The category's name after those of its parents."""
    entries: list[str]
    """What the page lists, in order: addresses, or ids where the shop states them."""
    next_page: str


def parse_listing(page: Page) -> Listing:
    """Its entries are all links outside the menus; which of them are products shows later."""
    items = json_ld(page)
    elements = dig(of_type(items, "ItemList"), "itemListElement")
    stated = (first(e, "url") or first(e, "item", "url") or first(e, "item") for e in elements)
    urls = [clean_url(url) for url in map(page.absolute, stated) if url]
    urls += map(page.destination, page.select(OUTSIDE_MENUS))
    heading = main_heading(page, [])
    name = text(heading) if heading else ""
    return Listing(
        path=(*breadcrumbs(page, items, name), name) if name else (),
        entries=list(dict.fromkeys(filter(None, urls))),
        next_page=next_page(page),
    )


def next_page(page: Page) -> str:
    return next(filter(None, (page.absolute(attribute(n, "href")) for n in page.select(_NEXT))), "")


def all_links(page: Page) -> list[str]:
    return list(dict.fromkeys(filter(None, map(page.destination, page.select("a[href]")))))
