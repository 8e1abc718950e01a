"""The products that a panel's tiles lead to. A tile has other links too, such as its brand's."""

import re
from collections import defaultdict
from itertools import islice

from crawler.pages.markup import Node, Page, ancestors, attribute, names
from crawler.pages.urls import page_key

PICTURE = "img, picture, figure, [style*=background-image], [data-bg], [data-bgset]"
_PRICE = re.compile(r"[$€£¥₹₽]\s?\d|\d\s?[$€£₽]|\d[.,](\d\d\b|-)")
_NOT_A_PRODUCT = re.compile(
    r"/(blogs?|news|tags?|product-(category|tag)|categor(y|ies)|brands?|search"
    r"|(product-|customer-)?reviews?)[/?]|/collections/[^/]+/?$"
    r"|[?&]\w*url=(%2F|/|http)"  # an advertisement's click counter
)
_SEE_ALL = re.compile(r"\W*(view|see|shop|show) (all|more)", re.IGNORECASE)


def products_in(page: Page, parts: list[Node]) -> list[str]:
    """Links with a picture; failing those, links beside one; failing those, a plain list."""
    links: dict[str, list[Node]] = defaultdict(list)
    urls: dict[str, str] = {}
    for link in (link for part in parts for link in part.css("a[href]")):
        url = page.destination(link)
        if url and _may_be_product(url, page) and _is_tiles_own(link):
            links[urls.setdefault(page_key(url), url)].append(link)
    alike = [url for url in links if _is_addressed_like(url, page)]
    pictured = [url for url, nodes in links.items() if any(n.css_first(PICTURE) for n in nodes)]
    tiled = pictured or [url for url, nodes in links.items() if any(map(_stands_in_tile, nodes))]
    in_section = [url for url in tiled or alike if url in alike and _has_sections(url)]
    if 2 * len(in_section) > len(tiled):
        return in_section
    if not tiled:
        return alike if len(alike) == len(links) else []
    # Banners and menus have pictures too, but neither prices nor products' addresses.
    is_priced = any(_PRICE.search(part.text()) for part in parts)
    return tiled if is_priced or 2 * len(set(alike) & set(tiled)) > len(tiled) else []


def targets(node: Node) -> set[str]:
    hrefs = (attribute(link, "href") for link in node.css("a[href]"))
    return {href.split("?")[0] for href in hrefs if not href.startswith(("#", "javascript:"))}


def _may_be_product(url: str, page: Page) -> bool:
    """Some shops do keep their products under `/category/` or `/brands/`."""
    sign = _NOT_A_PRODUCT.search(url)
    is_usual_here = sign and sign[0] in page.url and _is_addressed_like(url, page)
    return page_key(url) != "/" and (not sign or bool(is_usual_here))


def _is_tiles_own(link: Node) -> bool:
    is_paid_for = "sponsored" in attribute(link, "rel") + names(link) + names(link.parent or link)
    return not is_paid_for and not _SEE_ALL.match(link.text())


def _stands_in_tile(link: Node) -> bool:
    """Beside a picture or a price that belongs to no other product."""
    for tile in (link, *islice(ancestors(link), 4)):
        if len(targets(tile)) > 2:
            return False
        if tile.css_first(PICTURE) or _PRICE.search(tile.text()):
            return True
    return False


def _is_addressed_like(url: str, page: Page) -> bool:
    """As deep as the page's own address, and in the same section if that has sections."""
    if not page.is_located:
        return True
    theirs, ours = _steps(url), _steps(page.canonical_url)
    return len(theirs) == len(ours) and (theirs[0] == ours[0] or not _has_sections(url))


def _has_sections(url: str) -> bool:
    steps = _steps(url)
    return len(steps) > 1 and bool(re.fullmatch(r"products?|produkt|produit|p|item|itm", steps[0]))


def _steps(url: str) -> list[str]:
    return page_key(url).split("?")[0].split("/")[1:]
