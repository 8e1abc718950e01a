"""A page's breadcrumbs, from schema.org or from its markup."""

import re

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.dom import Page, attribute, links_in, text
from crawler.pages.headings import words
from crawler.pages.structured_data import Item, first, of_type
from crawler.pages.urls import page_key
from dataset.normalize.numbers import find_count
from dataset.platforms.fields import dig


def breadcrumbs(page: Page, items: list[Item], title: str) -> tuple[str, ...]:
    """The steps between the home page and this one."""
    steps: list[str] = []
    for name, href in schema_crumbs(items) or _from_markup(page):
        url = page.absolute(href)
        is_home = vocabulary.HOME.fullmatch(name.lower()) or (url and page_key(url) == "/")
        is_this_page = (title and words(title) <= words(name)) or (url and page.is_at(url))
        if re.search(r"\w", name) and not (is_home and not steps) and not is_this_page:
            steps.append(name.replace(">", "›"))
    return tuple(dict.fromkeys(steps))


def schema_crumbs(items: list[Item]) -> list[tuple[str, str]]:
    crumbs = dig(of_type(items, "BreadcrumbList")[:1], "itemListElement")
    crumbs.sort(key=lambda crumb: find_count(first(crumb, "position")) or 0)
    names = (first(crumb, "name") or first(crumb, "item", "name") for crumb in crumbs)
    hrefs = (first(crumb, "item") or first(crumb, "item", "@id") for crumb in crumbs)
    return list(zip(names, hrefs, strict=True))


def _from_markup(page: Page) -> list[tuple[str, str]]:
    for trail in page.select(class_="breadcrumb", id="breadcrumb", aria_label="breadcrumb"):
        links = links_in(trail)
        if 0 < len(links) <= EXTRACTION.breadcrumb_links and trail.tag != "body":
            return [(text(link), attribute(link, "href")) for link in links]
    return []
