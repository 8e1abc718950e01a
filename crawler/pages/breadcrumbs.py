"""Where a page says that it stands in the shop."""

import re

from crawler.pages import numbers, vocabulary
from crawler.pages.embedded import first
from crawler.pages.headings import words
from crawler.pages.markup import Page, attribute, text
from crawler.pages.schema_org import Item, of_type
from crawler.pages.urls import page_key
from dataset.platforms.fields import dig

_TRAILS = "[class*=breadcrumb i], [id*=breadcrumb i], [aria-label*=breadcrumb i]"


def breadcrumbs(page: Page, items: list[Item], title: str) -> tuple[str, ...]:
    """The steps between the home page and this one."""
    steps: list[str] = []
    for name, href in _stated(items) or _shown(page):
        url = page.absolute(href)
        is_home = vocabulary.HOME.fullmatch(name.lower()) or (url and page_key(url) == "/")
        is_this_page = (title and words(title) <= words(name)) or (url and page.is_at(url))
        if re.search(r"\w", name) and not (is_home and not steps) and not is_this_page:
            steps.append(name.replace(">", "›"))
    return tuple(dict.fromkeys(steps))


def _stated(items: list[Item]) -> list[tuple[str, str]]:
    crumbs = dig(of_type(items, "BreadcrumbList")[:1], "itemListElement")
    crumbs.sort(key=lambda crumb: numbers.count(first(crumb, "position")) or 0)
    return [
        (
            first(crumb, "name") or first(crumb, "item", "name"),
            first(crumb, "item") or first(crumb, "item", "@id"),
        )
        for crumb in crumbs
    ]


def _shown(page: Page) -> list[tuple[str, str]]:
    for trail in page.select(_TRAILS):
        links = trail.css("a[href]")
        if 0 < len(links) < 10 and trail.tag != "body":
            return [(text(link), attribute(link, "href")) for link in links]
    return []
