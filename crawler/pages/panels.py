"""Panels such as "You may also like": where they are, their kind, and the products in them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.deduplication import Links, distinct_links
from crawler.pages.dom import (
    Node,
    Page,
    ancestors,
    attribute,
    fragments,
    links_in,
    names,
    select,
)
from crawler.pages.structured_data import Item, first, plain
from crawler.pages.tiles import has_picture, products_in, targets, tile_rows
from crawler.pages.urls import clean_url
from dataset.platforms.fields import dig
from dataset.product import FILLER, RELATED

MAX_LINKS = 100
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HEADING_CLASSES = r"h[1-4]\b|title|head"
_PANEL_CLASSES = "related|sell|recommend|similar|also|together|complementary"
_MENU = re.compile(r"(?<!\S)(mega-?)?menu")
_MAX_MARKERS = 300


def extract_panels(page: Page, heading: Node | None) -> Links:
    """Read the panels and remove them from the working copy, which leaves its own product."""
    links = list(extract_named_panels(page, heading).items())
    if heading is not None:
        rows = dict(tile_rows(page, {heading, *ancestors(heading)}))
        for row, urls in rows.items():
            links += [(url, FILLER if _is_shuffle(row) else RELATED) for url in urls]
        page.remove(rows)
    return dict(islice(distinct_links(links).items(), MAX_LINKS))


def extract_named_panels(page: Page, heading: Node | None) -> Links:
    """The same for those alone that have a known heading or name."""
    own_nodes = {heading, *ancestors(heading)} if heading is not None else set()
    panels: dict[Node, tuple[str, list[str]]] = {}
    for node, kind in _markers(page, own_nodes):
        if any(a in panels or _is_navigation(a) for a in ancestors(node) if a not in own_nodes):
            continue
        for parts in _candidate_regions(page, node, own_nodes):
            if found := products_in(page, parts):
                kind = next(map(_kind_by_text, parts[0].iter("h2", "h3", "h4")), "") or kind
                panels |= dict.fromkeys(parts, (FILLER if _is_shuffle(node) else kind, found))
                break
    page.remove(panels)
    return distinct_links((url, kind) for kind, found in panels.values() for url in found)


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


def _markers(page: Page, own_nodes: set[Node]) -> list[tuple[Node, str]]:
    """The headings, tabs and named elements that tell of a panel, each with its kind."""
    tabs = [link for link in page.select("a") if link.get("href", "").startswith("#")]
    named = page.select(class_=_PANEL_CLASSES, id="related")
    headings = page.select(*_HEADING_TAGS, "legend", class_=_HEADING_CLASSES, role="^heading$")
    kinds = {node: _kind_by_text(node) for node in {*tabs, *headings} - own_nodes}
    kinds |= {node: _kind_by_text(node) or _kind_by_class(node) for node in set(named) - own_nodes}
    found = sorted(filter(kinds.get, kinds), key=page.positions.__getitem__)
    return [(node, kinds[node]) for node in found[:_MAX_MARKERS]]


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


def _is_navigation(node: Node) -> bool:
    return node.tag in ("nav", "footer", "a") or bool(_MENU.search(names(node)))


def _starts_section(node: Node, headings: str) -> bool:
    """A tile's own heading is a link, or stands beside one; a section's stands above several."""
    if node.tag in ("footer", "nav", "aside") or "footer" in names(node):
        return True
    heading = next(iter(select(node, headings)), None)
    if heading is None or links_in(heading):
        return False
    for holder in (heading, *ancestors(heading)):
        if (linked := targets(holder)) or holder is node:
            return len(linked) != 1 or bool(_kind_by_text(heading)) or _is_other_panel(heading)
    return True


def _phrase(node: Node) -> str:
    limit = EXTRACTION.heading_characters
    written = " ".join(fragments(node)) if len(node) <= EXTRACTION.heading_children else ""
    return written.lower().replace("’", "'").strip(".:…! ") if len(written) <= limit else ""


def _is_other_panel(node: Node) -> bool:
    return bool(vocabulary.NOT_A_PANEL.search(_phrase(node)))


def _kind_by_text(node: Node) -> str:
    parent = node.getparent()
    if parent is not None and parent.tag == "a":  # a tile's name or a menu's entry
        return ""
    kind = _kind_of_phrase(_phrase(node))
    return "" if not kind or has_picture(node) else kind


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
