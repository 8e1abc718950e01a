"""Product tiles: the picture, name and price by which a page links to another product."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, pairwise, takewhile

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.dom import (
    Node,
    Page,
    ancestors,
    attribute,
    fragments,
    links_in,
    names,
    raw_text,
    select,
)
from crawler.pages.urls import page_key

_BACKGROUND = ":is([style*=background-image], [data-bg], [data-bgset])"
_SIGN = vocabulary.CURRENCY.pattern
_PRICE = re.compile(rf"\d[.,](\d\d\b|-)|\d\s?{_SIGN}|{_SIGN}\s?\d")
_NOT_A_PRODUCT = re.compile(
    r"/(blogs?|news|tags?|product-(category|tag)|categor(y|ies)|brands?|search"
    r"|(product-|customer-)?reviews?)[/?]|/collections/[^/]+/?$"
    r"|[?&]\w*url=(%2F|/|http)"  # an advertisement's click counter
)
_SEE_ALL = re.compile(r"\W*(view|see|shop|show) (all|more)", re.IGNORECASE)
_OTHER_ROW = re.compile(
    r"^header|(?<![a-z])(nav|footer|(mini)?cart|drawer|modal|ads?|search|blog)(?![a-z])"
    r"|menu|recent|history|sponsor|swatch|variant|variation|best-?sell"
)
_ID_IN_PATH = re.compile(r"\d{5}")
_MAX_ROWS = 100


def tile_rows(page: Page, own_nodes: set[Node]) -> Iterator[tuple[Node, list[str]]]:
    """Each element whose children are other products' tiles, with those products' URLs."""
    pictured: dict[Node, set[Node]] = defaultdict(set)
    start = max(map(page.positions.__getitem__, own_nodes)) - EXTRACTION.panel_lead
    for picture in (image for image in page.select("img") if page.positions[image] > start):
        for child, parent in pairwise(chain([picture], picture.iterancestors())):
            if parent in own_nodes or child in pictured[parent]:
                break
            pictured[parent].add(child)
    rows = [row for row, children in pictured.items() if len(children) >= EXTRACTION.fewest_tiles]
    for row in sorted(rows, key=page.positions.__getitem__)[:_MAX_ROWS]:
        tags = {child.tag for child in pictured[row]}
        tiles = list(row.iterchildren(*tags))
        if len(tags) > 1 or _is_named_otherwise(row, own_nodes) or not _are_tiles(tiles):
            continue
        found = products_in(page, [tile for tile in tiles if not _is_sponsored(tile)])
        is_priced = 2 * sum(map(_shows_price, tiles)) > len(tiles)
        is_sure = is_priced or all(_is_like_own_url(url, page) for url in found)
        if (
            is_sure
            and len(found) >= EXTRACTION.fewest_tiles
            and not _is_headed_otherwise(row, own_nodes)
        ):
            yield row, found


def _are_tiles(tiles: list[Node]) -> bool:
    """Unlike sections, they are short; unlike swatches or a gallery's pictures, they have names."""
    named = 0
    for tile in tiles:
        if not 0 < len(targets(tile)) <= EXTRACTION.tile_targets:
            continue
        said = " ".join(fragments(tile))
        if len(said) > EXTRACTION.tile_characters:
            return False
        named += len(re.findall(r"[^\W\d]{2,}", said)) > 1
    return 2 * named > len(tiles)


def _holders(row: Node, own_nodes: set[Node]) -> Iterator[Node]:
    return takewhile(lambda node: node not in own_nodes, chain([row], ancestors(row)))


def _is_named_otherwise(row: Node, own_nodes: set[Node]) -> bool:
    return any(_OTHER_ROW.search(f"{n.tag} {names(n)}") for n in _holders(row, own_nodes))


def _is_headed_otherwise(row: Node, own_nodes: set[Node]) -> bool:
    """By the last words before it, apart from those on a carousel's earlier slides."""
    earlier = (
        sibling
        for node in _holders(row, own_nodes)
        for sibling in node.itersiblings(preceding=True)
        if not select(sibling, "a img") or sibling.tag != node.tag
    )
    said = (part.lower() for node in earlier for part in reversed(fragments(node)))
    phrases = (part for part in said if re.search(r"[^\W\d]{2}", part) and not _SEE_ALL.match(part))
    headings = islice(phrases, EXTRACTION.heading_fragments)
    return any(
        vocabulary.NOT_RELATED.search(phrase[: EXTRACTION.heading_characters])
        for phrase in headings
    )


def _is_sponsored(tile: Node) -> bool:
    return any(vocabulary.SPONSORED.match(part.lower()) for part in fragments(tile))


def _shows_price(node: Node) -> bool:
    return bool(_PRICE.search(" ".join(fragments(node))))


def _is_like_own_url(url: str, page: Page) -> bool:
    are_numbered = all(_ID_IN_PATH.search(_steps(u)[-1]) for u in (url, page.canonical_url))
    return page.has_url and _has_similar_path(url, page) and (_has_sections(url) or are_numbered)


def products_in(page: Page, parts: list[Node]) -> list[str]:
    """Links with a picture; failing those, links beside one; failing those, a plain list."""
    links: dict[str, list[Node]] = defaultdict(list)
    urls: dict[str, str] = {}
    for link in (link for part in parts for link in links_in(part)):
        url = page.destination(link)
        if url and _may_be_product(url, page) and _is_tiles_own(link):
            links[urls.setdefault(page_key(url), url)].append(link)
    alike = [url for url in links if _has_similar_path(url, page)]
    pictured = [url for url, nodes in links.items() if any(map(has_picture, nodes))]
    tiled = pictured or [url for url, nodes in links.items() if any(map(_stands_in_tile, nodes))]
    in_section = [url for url in tiled or alike if url in alike and _has_sections(url)]
    if 2 * len(in_section) > len(tiled):
        return in_section
    if not tiled:
        return alike if len(alike) == len(links) else []
    # Banners and menus have pictures too, but neither prices nor products' URLs.
    is_priced = any(map(_shows_price, parts))
    return tiled if is_priced or 2 * len(set(alike) & set(tiled)) > len(tiled) else []


def has_picture(node: Node) -> bool:
    tagged = next(node.iter("img", "picture", "figure"), None)
    return tagged is not None or bool(select(node, _BACKGROUND))


def targets(node: Node) -> set[str]:
    hrefs = (attribute(link, "href") for link in links_in(node))
    return {href.split("?")[0] for href in hrefs if not href.startswith(("#", "javascript:"))}


def _may_be_product(url: str, page: Page) -> bool:
    """Some shops do keep their products under `/category/` or `/brands/`."""
    sign = _NOT_A_PRODUCT.search(url)
    is_usual_here = sign and sign[0] in page.url and _has_similar_path(url, page)
    return page_key(url) != "/" and (not sign or bool(is_usual_here))


def _is_tiles_own(link: Node) -> bool:
    marks = [attribute(link, "rel"), *map(names, (link, *islice(link.iterancestors(), 1)))]
    is_other = re.search("sponsored|menu", "".join(marks))
    return not is_other and not _SEE_ALL.match(raw_text(link))


def _stands_in_tile(link: Node) -> bool:
    """Beside a picture or a price that belongs to no other product."""
    for tile in (link, *islice(ancestors(link), EXTRACTION.link_depth)):
        if len(targets(tile)) > EXTRACTION.link_targets:
            return False
        if has_picture(tile) or _shows_price(tile):
            return True
    return False


def _has_similar_path(url: str, page: Page) -> bool:
    """As deep as the page's own URL, and in the same section if that has sections."""
    if not page.has_url:
        return True
    theirs, ours = _steps(url), _steps(page.canonical_url)
    return len(theirs) == len(ours) and (theirs[0] == ours[0] or not _has_sections(url))


def _has_sections(url: str) -> bool:
    steps = _steps(url)
    return len(steps) > 1 and bool(re.fullmatch(r"products?|produkt|produit|p|item|itm", steps[0]))


def _steps(url: str) -> list[str]:
    return page_key(url).split("?")[0].split("/")[1:]
