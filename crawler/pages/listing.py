"""A page that lists products, in any shop."""

import re
from dataclasses import dataclass

from parsel import Selector

from crawler.pages.breadcrumbs import breadcrumbs
from crawler.pages.dom import Page, text
from crawler.pages.guards import cpu_time_limit
from crawler.pages.headings import main_heading
from crawler.pages.structured_data import first, json_ld, of_type
from crawler.pages.urls import clean_url, is_within, page_key
from dataset.platforms.fields import dig

OUTSIDE_MENUS = "a[href]:not(:is(header, nav, footer, aside) *)"
_PAGE_IN_PATH = re.compile(r"/(page|seite|pagina)[/-]?\d+(\.html)?$")
_NAMES_A_PAGE = re.compile(r"(\w*_?id|route|path|c|cat\w*|cPath|product|item|sku|controller)=")
_OTHER_VIEW = re.compile(
    r"(/page[/-]?|[?&](page|paged|p|pg|start|offset)=)(?!0\b|1\b)\d+|[?&](sort|order|filter)"
)
_NEXT = ("[rel~=next]", "a.next", ".next > a", "a[aria-label^=next i]", "a[class*=next i]")


@dataclass(frozen=True)
class Listing:
    path: tuple[str, ...]
    """The category's name after those of its parents."""
    entries: list[str]
    """What the page lists, in order: URLs."""
    next_page: str
    subcategories: tuple[str, ...] = ()


@cpu_time_limit()
def parse_listing(selector: Selector, url: str) -> Listing:
    """Its entries are all links outside the menus; which of them are products shows later."""
    page = Page(selector, url)
    items = json_ld(page)
    elements = dig(of_type(items, "ItemList"), "itemListElement")
    declared = (first(e, "url") or first(e, "item", "url") or first(e, "item") for e in elements)
    urls = [clean_url(url) for url in map(page.absolute, declared) if url]
    urls += map(page.destination, page.select(OUTSIDE_MENUS))
    heading = main_heading(page, [])
    name = text(heading) if heading is not None else ""
    following = next(filter(None, (page.absolute(n.get("href")) for n in page.select(*_NEXT))), "")
    entries = (u for u in urls if u and u != following and not is_same_list(u, url))
    return Listing(
        path=(*breadcrumbs(page, items, name), name) if name else (),
        entries=list(dict.fromkeys(entries)),
        next_page=following if is_within(following, url) else "",
    )


def all_links(selector: Selector, url: str) -> list[str]:
    page = Page(selector, url)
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
