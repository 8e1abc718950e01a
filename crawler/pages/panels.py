"""Panels such as "You may also like": where they are, their kind, and the products in them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.deduplication import Links, distinct_links
from crawler.pages.dom import Node, Page, ancestors, attribute, fragments, names, raw_text, select
from crawler.pages.structured_data import Item, first, plain
from crawler.pages.urls import clean_url, page_key
from dataset.platforms.fields import dig
from dataset.product import FILLER, RELATED

MAX_LINKS = 100
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MARKER_CLASSES = r"h[1-4]\b|title|head|related|sell|recommend|similar|also|together|complementary"
_MAX_HEADING = 100
_MAX_MARKERS = 300
_PICTURE = ":is(img, picture, figure, [style*=background-image], [data-bg], [data-bgset])"
_PRICE = re.compile(r"[$€£¥₹₽]\s?\d|\d\s?[$€£₽]|\d[.,](\d\d\b|-)")
_NOT_A_PRODUCT = re.compile(
    r"/(blogs?|news|tags?|product-(category|tag)|categor(y|ies)|brands?|search"
    r"|(product-|customer-)?reviews?)[/?]|/collections/[^/]+/?$"
    r"|[?&]\w*url=(%2F|/|http)"  # an advertisement's click counter
)
_SEE_ALL = re.compile(r"\W*(view|see|shop|show) (all|more)", re.IGNORECASE)


def extract_panels(page: Page, heading: Node | None) -> Links:
    """Read the panels and remove them from the working copy, which leaves its own product."""
    own_nodes = {heading, *ancestors(heading)} if heading is not None else set()
    panels: dict[Node, tuple[str, list[str]]] = {}
    markers = page.select(
        *_HEADING_TAGS,
        "legend",
        "a[href^='#']",
        class_=_MARKER_CLASSES,
        id="related",
        role="^heading$",
    )
    marked = ((n, _kind_by_text(n) or _kind_by_class(n)) for n in markers if n not in own_nodes)
    for node, kind in islice((pair for pair in marked if pair[1]), _MAX_MARKERS):
        if any(a in panels or a.tag in ("nav", "footer", "a") for a in ancestors(node)):
            continue
        for parts in _candidate_regions(page, node, own_nodes):
            if found := _products_in(page, parts):
                kind = next(map(_kind_by_text, parts[0].iter("h2", "h3", "h4")), "") or kind
                panels |= dict.fromkeys(parts, (FILLER if _is_shuffle(node) else kind, found))
                break
    page.remove(panels)
    links = distinct_links((url, kind) for kind, found in panels.values() for url in found)
    return dict(islice(links.items(), MAX_LINKS))


def schema_links(page: Page, items: list[Item]) -> Links:
    """From schema.org's `isSimilarTo` and `isRelatedTo`: URLs, or failing that ids."""
    links: Links = {}
    for key, kind in (("isSimilarTo", vocabulary.SIMILAR), ("isRelatedTo", RELATED)):
        for other in dig(items, key):
            url = page.absolute(plain(other) or first(other, "url") or first(other, "@id"))
            if url and page.is_same_site(url) and not page.is_at(url):
                links.setdefault(clean_url(url), kind)
            elif not url and (sku := first(other, "sku") or first(other, "productID")):
                links.setdefault(sku, kind)
    return links


def _candidate_regions(page: Page, marker: Node, own_nodes: set[Node]) -> Iterator[list[Node]]:
    """Ever wider guesses at the panel: what follows the marker, up to the next heading."""
    if not _kind_by_text(marker):
        yield [marker]
        return
    if tab := re.fullmatch(r"#([\w-]+)", attribute(marker, "href")):
        yield [pane for pane in page.select(id=f"^{tab[1].lower()}$") if pane not in own_nodes]
        return
    level = marker.tag if marker.tag in _HEADING_TAGS else "h2"
    peers = ", ".join(tag for tag in _HEADING_TAGS if tag <= level)
    for start in (marker, *islice(ancestors(marker), EXTRACTION.panel_depth)):
        if start in own_nodes:
            return
        parts = [start]
        for sibling in start.itersiblings():
            if sibling in own_nodes or _starts_section(sibling, peers):
                yield parts
                return
            parts.append(sibling)
        if len(parts) > 1:
            yield parts


def _starts_section(node: Node, headings: str) -> bool:
    """A tile's own heading is a link, or stands beside one; a section's stands above several."""
    if node.tag in ("footer", "nav", "aside") or "footer" in names(node):
        return True
    heading = next(iter(select(node, headings)), None)
    if heading is None or select(heading, "a[href]"):
        return False
    for holder in (heading, *ancestors(heading)):
        if (linked := _targets(holder)) or holder is node:
            return len(linked) != 1 or bool(_kind_by_text(heading)) or _is_other_panel(heading)
    return True


def _phrase(node: Node) -> str:
    written = " ".join(fragments(node))
    return written.lower().replace("’", "'").strip(".:…! ") if len(written) <= _MAX_HEADING else ""


def _is_other_panel(node: Node) -> bool:
    return bool(vocabulary.NOT_A_PANEL.search(_phrase(node)))


def _kind_by_text(node: Node) -> str:
    kind = _kind_of_phrase(_phrase(node))
    return "" if not kind or select(node, _PICTURE) else kind


@lru_cache(maxsize=4096)
def _kind_of_phrase(phrase: str) -> str:
    phrase = " ".join(phrase.split())
    kind = next((k for k, text in vocabulary.PANEL_HEADINGS.items() if text.search(phrase)), "")
    return "" if kind and vocabulary.NOT_A_PANEL.search(phrase) else kind


@lru_cache(maxsize=4096)
def _kind_of_name(name: str) -> str:
    kind = next((k for k, named in vocabulary.PANEL_NAMES.items() if named.search(name)), "")
    return "" if kind and re.search(r"cart|drawer|recent|sponsor|post|blog|menu", name) else kind


def _kind_by_class(node: Node) -> str:
    """For a panel whose heading is missing, or in words that are not known here."""
    kind = _kind_of_name(names(node))
    is_other = kind and any(map(_is_other_panel, islice(node.iter("h2", "h3", "h4"), 1)))
    return "" if is_other else kind


def _is_shuffle(marker: Node) -> bool:
    """WooCommerce fills this panel at random from the same category."""
    holders = (marker, *islice(ancestors(marker), 2))
    return any({"related", "products"} <= set(names(node).split()) for node in holders)


def _products_in(page: Page, parts: list[Node]) -> list[str]:
    """Links with a picture; failing those, links beside one; failing those, a plain list."""
    links: dict[str, list[Node]] = defaultdict(list)
    urls: dict[str, str] = {}
    for link in (link for part in parts for link in select(part, "a[href]")):
        url = page.destination(link)
        if url and _may_be_product(url, page) and _is_tiles_own(link):
            links[urls.setdefault(page_key(url), url)].append(link)
    alike = [url for url in links if _has_similar_path(url, page)]
    pictured = [url for url, nodes in links.items() if any(select(n, _PICTURE) for n in nodes)]
    tiled = pictured or [url for url, nodes in links.items() if any(map(_stands_in_tile, nodes))]
    in_section = [url for url in tiled or alike if url in alike and _has_sections(url)]
    if 2 * len(in_section) > len(tiled):
        return in_section
    if not tiled:
        return alike if len(alike) == len(links) else []
    # Banners and menus have pictures too, but neither prices nor products' URLs.
    is_priced = any(_PRICE.search(raw_text(part)) for part in parts)
    return tiled if is_priced or 2 * len(set(alike) & set(tiled)) > len(tiled) else []


def _targets(node: Node) -> set[str]:
    hrefs = (attribute(link, "href") for link in select(node, "a[href]"))
    return {href.split("?")[0] for href in hrefs if not href.startswith(("#", "javascript:"))}


def _may_be_product(url: str, page: Page) -> bool:
    """Some shops do keep their products under `/category/` or `/brands/`."""
    sign = _NOT_A_PRODUCT.search(url)
    is_usual_here = sign and sign[0] in page.url and _has_similar_path(url, page)
    return page_key(url) != "/" and (not sign or bool(is_usual_here))


def _is_tiles_own(link: Node) -> bool:
    marks = [attribute(link, "rel"), *map(names, (link, *islice(link.iterancestors(), 1)))]
    is_paid_for = "sponsored" in "".join(marks)
    return not is_paid_for and not _SEE_ALL.match(raw_text(link))


def _stands_in_tile(link: Node) -> bool:
    """Beside a picture or a price that belongs to no other product."""
    for tile in (link, *islice(ancestors(link), 4)):
        if len(_targets(tile)) > 2:
            return False
        if select(tile, _PICTURE) or _PRICE.search(raw_text(tile)):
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
