"""Panels such as "You may also like": where they are, their kind, and the products in them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from crawler.pages import vocabulary
from crawler.pages.embedded import first, plain
from crawler.pages.identities import Links
from crawler.pages.markup import Node, Page, ancestors, attribute, names, same
from crawler.pages.schema_org import Item
from crawler.pages.tiles import PICTURE, products_in, targets
from crawler.pages.urls import clean_url
from dataset.platforms.fields import dig
from dataset.product import FILLER, RELATED

MAX_LINKS = 100
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MARKERS = (
    "h1, h2, h3, h4, h5, h6, .h1, .h2, .h3, .h4, legend, [role=heading], a[href^='#'], "
    " [class*=title i], [class*=head i], "
    "[class*=related i], [id*=related i], [class*=sell i], [class*=recommend i], "
    "[class*=similar i], [class*=also i], [class*=together i], [class*=complementary i]"
)
_MAX_HEADING = 100
_MAX_MARKERS = 300
_REACH = 6


def cut_out_panels(page: Page, heading: Node | None) -> Links:
    """Read the panels and take them out of the page, so that only its own product is left."""
    around_own = {heading, *ancestors(heading)} if heading else set()
    panels: dict[Node, tuple[str, list[str]]] = {}
    marked = (
        (n, _kind_said(n) or _kind_named(n)) for n in page.select(_MARKERS) if n not in around_own
    )
    for node, kind in islice((pair for pair in marked if pair[1]), _MAX_MARKERS):
        if any(a in panels or a.tag in ("nav", "footer", "a") for a in ancestors(node)):
            continue
        for parts in _stretches(page, node, around_own):
            if found := products_in(page, parts):
                said = _kind_within(parts[0]) or kind
                panels |= dict.fromkeys(parts, (FILLER if _is_shuffle(node) else said, found))
                break
    links: Links = {}
    for part, (kind, found) in panels.items():
        part.decompose(recursive=False)
        for url in found:
            if links.get(url, FILLER) == FILLER:
                links[url] = kind
    return dict(islice(links.items(), MAX_LINKS))


def stated_links(page: Page, items: list[Item]) -> Links:
    """From schema.org's `isSimilarTo` and `isRelatedTo`: addresses, or failing that ids."""
    links: Links = {}
    for key, kind in (("isSimilarTo", vocabulary.SIMILAR), ("isRelatedTo", RELATED)):
        for other in dig(items, key):
            url = page.absolute(plain(other) or first(other, "url") or first(other, "@id"))
            if url and page.is_home_to(url) and not page.is_at(url):
                links.setdefault(clean_url(url), kind)
            elif not url and (sku := first(other, "sku") or first(other, "productID")):
                links.setdefault(sku, kind)
    return links


def _stretches(page: Page, marker: Node, around_own: set[Node]) -> Iterator[list[Node]]:
    """Ever wider guesses at the panel: what follows the marker, up to the next heading."""
    if not _kind_said(marker):
        yield [marker]
        return
    if tab := re.fullmatch(r"#([\w-]+)", attribute(marker, "href")):
        yield [pane for pane in page.select(f'[id="{tab[1]}"]') if pane not in around_own]
        return
    level = marker.tag if marker.tag in _HEADING_TAGS else "h2"
    peers = ", ".join(tag for tag in _HEADING_TAGS if tag <= (level or ""))
    for start in (marker, *islice(ancestors(marker), _REACH)):
        if start in around_own:
            return
        parts = [start]
        for sibling in _following(start):
            if sibling in around_own or _starts_section(sibling, peers):
                yield parts
                return
            parts.append(sibling)
        if len(parts) > 1:
            yield parts


def _following(node: Node) -> Iterator[Node]:
    sibling = node.next
    while sibling is not None:
        if sibling.is_element_node:
            yield sibling
        sibling = sibling.next


def _starts_section(node: Node, headings: str) -> bool:
    """A tile's own heading is a link, or stands beside one; a section's stands above several."""
    if node.tag in ("footer", "nav", "aside") or "footer" in names(node):
        return True
    heading = node.css_first(f":is({headings})")
    if heading is None or heading.css_first("a[href]"):
        return False
    for holder in (heading, *ancestors(heading)):
        if (linked := targets(holder)) or same(holder, node):
            return len(linked) != 1 or bool(_kind_said(heading)) or _is_other_panel(heading)
    return True


def _phrase(node: Node) -> str:
    written = node.text(separator=" ", strip=True, skip_empty=True)
    return written.lower().replace("’", "'").strip(".:…! ") if len(written) <= _MAX_HEADING else ""


def _is_other_panel(node: Node) -> bool:
    return bool(vocabulary.NOT_A_PANEL.search(_phrase(node)))


def _kind_said(node: Node) -> str:
    kind = _kind_of_phrase(_phrase(node))
    return "" if not kind or node.css_first(PICTURE) else kind


@lru_cache(maxsize=4096)
def _kind_of_phrase(phrase: str) -> str:
    phrase = " ".join(phrase.split())
    kind = next((k for k, said in vocabulary.PANEL_HEADINGS.items() if said.search(phrase)), "")
    return "" if kind and vocabulary.NOT_A_PANEL.search(phrase) else kind


@lru_cache(maxsize=4096)
def _kind_of_name(name: str) -> str:
    kind = next((k for k, named in vocabulary.PANEL_NAMES.items() if named.search(name)), "")
    return "" if kind and re.search(r"cart|drawer|recent|sponsor|post|blog|menu", name) else kind


def _kind_within(node: Node) -> str:
    heading = node.css_first(":is(h2, h3, h4)")
    return _kind_said(heading) if heading else ""


def _kind_named(node: Node) -> str:
    """For a panel whose heading is missing, or in words that are not known here."""
    kind = _kind_of_name(names(node))
    heading = node.css_first(":is(h2, h3, h4)") if kind else None
    return "" if heading and _is_other_panel(heading) else kind


def _is_shuffle(marker: Node) -> bool:
    """WooCommerce fills this panel at random from the same category."""
    holders = (marker, *islice(ancestors(marker), 2))
    return any({"related", "products"} <= set(names(node).split()) for node in holders)
