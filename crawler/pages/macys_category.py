"""A Macy's department or category page."""

from dataclasses import dataclass
from typing import Any

from parsel import Selector

from crawler.pages.macys_urls import category_id, is_subcategory, product_id, product_url
from crawler.pages.markup import dig, first_text, js_object, json_ld, plain, web_url

_STATE = r"(?s)__INITIAL_STATE__\s*=\s*(\{.*)"


@dataclass(frozen=True)
class CategoryPage:
    name: str
    parents: tuple[str, ...]
    products: dict[str, str]
    """Each product's URL by its id, in the order of the listing."""
    subcategories: list[str]
    next_page: str


def parse_category(page: Selector, url: str) -> CategoryPage:
    scripts = page.css("script::text").re(_STATE, replace_entities=False)
    states = [js_object(script) for script in scripts]
    zones = dig(states, "pageData", "body", "canvas", "rows", "rowSortableGrid", "zones")
    hrefs = page.css("a::attr(href)").getall() + dig(
        zones, "categoryTree", "groups", "header", "url"
    )
    next_hrefs = page.css("[rel=next]::attr(href)").getall()
    next_hrefs += dig(zones, "sortableGrid", "model", "pagination", "nextURL")
    return CategoryPage(
        name=first_text(page, "h1") or f"Category {category_id(url)}",
        parents=_parents(page),
        products=_grid_products(zones, url) if states else _linked_products(page, url),
        subcategories=[link for href in hrefs if is_subcategory(link := web_url(url, href), url)],
        next_page=web_url(url, next(iter(next_hrefs), None)),
    )


def _parents(page: Selector) -> tuple[str, ...]:
    """The breadcrumb starts with the shop's name, and stops short of the page's own."""
    crumbs = dig(json_ld(page, "BreadcrumbList"), "itemListElement")
    names = (plain(name) for crumb in crumbs for name in dig([crumb, *dig(crumb, "item")], "name"))
    return tuple(name for name in names if name and name != "Macy's")


def _grid_products(zones: list[Any], url: str) -> dict[str, str]:
    """The tiles include sponsored products, so membership comes from the list of ids."""
    tile_hrefs = dig(zones, "sortableGrid", "collection", "product", "identifier", "productUrl")
    tiles = _by_id(tile_hrefs, url)
    ids = map(plain, dig(zones, "facets", "meta", "productIds"))
    return {i: tiles.get(i) or web_url(url, f"/shop/product/?ID={i}") for i in ids if i.isdecimal()}


def _linked_products(page: Selector, url: str) -> dict[str, str]:
    """For a page without embedded state. The menus promote products of other departments."""
    outside_menus = "//a[not(ancestor::header or ancestor::nav or ancestor::footer)]/@href"
    return _by_id(page.xpath(outside_menus).getall(), url)


def _by_id(hrefs: list[Any], url: str) -> dict[str, str]:
    links = (web_url(url, href) for href in hrefs)
    return {product_id(link): product_url(link) for link in links if product_id(link)}
