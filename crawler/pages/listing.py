"""A page that lists products, in any shop."""

import re
from dataclasses import dataclass

from crawler.pages.breadcrumbs import breadcrumbs
from crawler.pages.embedded import first
from crawler.pages.headings import main_heading
from crawler.pages.markup import Page, attribute, text
from crawler.pages.patience import limited_time
from crawler.pages.schema_org import json_ld, of_type
from crawler.pages.urls import clean_url, page_key
from dataset.platforms.fields import dig

OUTSIDE_MENUS = "a[href]:not(:is(header, nav, footer, aside) *)"
_PAGE_IN_PATH = re.compile(r"/(page|seite|pagina)[/-]?\d+(\.html)?$")
_NAMES_A_PAGE = re.compile(r"(\w*_?id|route|path|c|cat\w*|cPath|product|item|sku|controller)=")
_OTHER_VIEW = re.compile(
    r"(/page[/-]?|[?&](page|paged|p|pg|start|offset)=)(?!0\b|1\b)\d+|[?&](sort|order|filter)"
)
_NEXT = "[rel~=next], a.next, .next > a, a[aria-label^=next i], a[class*=next i]"


@dataclass(frozen=True)
class Listing:
    path: tuple[str, ...]
    """The category's name after those of its parents."""
    entries: list[str]
    """What the page lists, in order: addresses, or ids where the shop states them."""
    next_page: str


@limited_time()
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


def list_key(url: str) -> str:
    """Equal for all pages of one list, however it is sorted or filtered."""
    path, _, query = page_key(url).partition("?")
    naming = [pair for pair in query.split("&") if _NAMES_A_PAGE.match(pair)]
    return "&".join([_PAGE_IN_PATH.sub("", path), *naming])


def is_same_list(url: str, other: str) -> bool:
    return list_key(url) == list_key(other)


def is_later_page(url: str) -> bool:
    """Or any other view of a list in which positions are not the shop's own."""
    return bool(_OTHER_VIEW.search(url))
