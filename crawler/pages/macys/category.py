"""A Macy's department or category page."""

import re
from dataclasses import dataclass
from typing import Any

from crawler.pages.embedded import first, first_js_value, plain
from crawler.pages.listing import OUTSIDE_MENUS
from crawler.pages.macys.urls import category_id, is_subcategory, product_id, product_url
from crawler.pages.markup import Page, attribute
from crawler.pages.patience import limited_time
from crawler.pages.schema_org import json_ld, of_type
from dataset.platforms.fields import dig

_STATE = re.compile(r"__INITIAL_STATE__\s*=\s*(\{.*)", re.DOTALL)


@dataclass(frozen=True)
class CategoryPage:
    name: str
    parents: tuple[str, ...]
    products: dict[str, str]
    """Each product's URL by its id, in the order of the listing."""
    subcategories: list[str]
    next_page: str


@limited_time()
def parse_category(page: Page) -> CategoryPage:
    assignments = (_STATE.search(script.text()) for script in page.scripts)
    states = [first_js_value(assignment[1]) for assignment in assignments if assignment]
    zones = dig(states, "pageData", "body", "canvas", "rows", "rowSortableGrid", "zones")
    hrefs = _hrefs(page, "a[href]") + dig(zones, "categoryTree", "groups", "header", "url")
    next_hrefs = _hrefs(page, "[rel=next]")
    next_hrefs += dig(zones, "sortableGrid", "model", "pagination", "nextURL")
    links = map(page.absolute, hrefs)
    return CategoryPage(
        name=page.first_text("h1") or f"Category {category_id(page.url)}",
        parents=_parents(page),
        # Without embedded state, links must do. The menus promote other departments' products.
        products=_grid(page, zones) if zones else _by_id(page, _hrefs(page, OUTSIDE_MENUS)),
        subcategories=[link for link in links if is_subcategory(link, page.url)],
        next_page=page.absolute(next(iter(next_hrefs), None)),
    )


def _parents(page: Page) -> tuple[str, ...]:
    """The breadcrumb starts with the shop's name, and stops short of the page's own."""
    crumbs = dig(of_type(json_ld(page), "BreadcrumbList")[:1], "itemListElement")
    names = (first(crumb, "name") or first(crumb, "item", "name") for crumb in crumbs)
    return tuple(name for name in names if name and name != "Macy's")


def _grid(page: Page, zones: list[Any]) -> dict[str, str]:
    """The tiles include sponsored products, so membership comes from the list of ids."""
    tile_hrefs = dig(zones, "sortableGrid", "collection", "product", "identifier", "productUrl")
    tiles = _by_id(page, tile_hrefs)
    ids = map(plain, dig(zones, "facets", "meta", "productIds"))
    return {
        i: tiles.get(i) or page.absolute(f"/shop/product/?ID={i}") for i in ids if i.isdecimal()
    }


def _hrefs(page: Page, css: str) -> list[str]:
    return [attribute(link, "href") for link in page.select(css)]


def _by_id(page: Page, hrefs: list[Any]) -> dict[str, str]:
    links = map(page.absolute, hrefs)
    return {product_id(link): product_url(link) for link in links if product_id(link)}
