"""An HTML page as a browser would parse it, and the text in it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.pages.urls import clean_url, forwarded_to, is_browsable, is_within, page_key, web_url

Node = LexborNode

MAX_TAGS = 400_000
MAX_NESTING = 5000
NOWHERE = "http://unknown.invalid"
"""Stands in for the host of a saved page that states none, so that its links resolve."""

_ID_IN_QUERY = re.compile(r"\.(php|aspx?|jsp|cfm)\?|[?&](p|(products?|item)?_?id)=", re.I)
_FEW_TAGS = 20_000
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:img|br|hr|input|meta|link|source|option|li|p|t[dhr]|d[dt]|path|use)\b)[a-z]", re.I
)
_BLOCKS = frozenset(
    "address article aside blockquote br dd div dl dt figcaption footer form h1 h2 h3 h4 h5 h6 "  # noqa: SIM905
    "header hr li main nav ol option p pre section table td th tr ul".split()
)


class UnreadableError(ValueError):
    """A page or an answer that is not what it should be."""


class Page:
    """Scripts and styles are out of the tree, so all text in it is for reading."""

    def __init__(self, html: str, url: str = "", *, otherwise: str = NOWHERE) -> None:
        _check_size(html)
        self._tree = LexborHTMLParser(html)
        self.body = self._tree.body
        self.scripts: list[Node] = []
        self.metas: dict[str, str] = {}
        self._links: dict[str, str] = {}
        self._destinations: dict[str, str] = {}
        for node in self.select("script, style, meta, link[rel], base"):
            self._take(node)
        stated = (self._links.get("canonical"), self.metas.get("og:url"))
        self.url = url or next(filter(None, (web_url("", u) for u in stated)), otherwise)
        self.is_located = not self.url.startswith(NOWHERE)
        self._base = web_url(self.url, self._links.get("base")) or self.url

    def select(self, css: str) -> list[Node]:
        """In the order of the page, each once."""
        return self._tree.css(f":is({css})" if "," in css else css)

    def first_text(self, css: str) -> str:
        return next(filter(None, map(text, self.select(css))), "")

    def absolute(self, href: object) -> str:
        return web_url(self._base, href)

    def destination(self, link: Node) -> str:
        """The shop's other page to which a link leads; empty if it leads anywhere else."""
        href = attribute(link, "href")
        if href not in self._destinations:
            self._destinations[href] = self._destination(href)
        return self._destinations[href]

    def _destination(self, href: str) -> str:
        url = "" if href.startswith("#") else self.absolute(href)
        if url and not self.is_home_to(url):
            url = forwarded_to(url)
        is_other_page = url and self.is_home_to(url) and is_browsable(url) and not self.is_at(url)
        return clean_url(url) if is_other_page else ""

    def is_home_to(self, url: str) -> bool:
        return is_within(url, self.url) or not self.is_located

    def is_at(self, url: str) -> bool:
        return page_key(url) in (page_key(self.url), page_key(self.canonical_url))

    @cached_property
    def canonical_url(self) -> str:
        """Some themes name the home page, another site or a bare script as the original."""
        stated = self.absolute(self._links.get("canonical"))
        is_sound = stated and is_within(stated, self.url) and page_key(stated) != "/"
        has_lost_id = _ID_IN_QUERY.search(self.url) and stated == self.url.partition("?")[0]
        return clean_url(stated if is_sound and not has_lost_id else self.url)

    @cached_property
    def title(self) -> str:
        node = self._tree.css_first("title")
        return text(node) if node else ""

    def _take(self, node: Node) -> None:
        given = node.attributes
        if node.tag == "meta":
            name = given.get("property") or given.get("name") or ""
            self.metas.setdefault(name.lower(), (given.get("content") or "").strip())
        elif node.tag in ("link", "base"):
            self._links.setdefault((given.get("rel") or "base").lower(), given.get("href") or "")
        else:
            node.decompose(recursive=False)
            if node.tag == "script":
                self.scripts.append(node)


def lines(node: Node) -> list[str]:
    """The text in an element, a line for each block."""
    pieces = []
    for part in node.traverse(include_text=True):
        before = part.prev
        if part.tag in _BLOCKS or (before is not None and before.tag in _BLOCKS):
            pieces.append("\0")
        pieces.append(part.text_content or "")
    return [line for block in "".join(pieces).split("\0") if (line := " ".join(block.split()))]


def text(node: Node) -> str:
    return " ".join(lines(node))


def markup_lines(html: str) -> list[str]:
    body = Page(html).body
    return lines(body) if body else []


def attribute(node: Node, name: str) -> str:
    return (node.attrs.get(name) or "").strip()


def names(node: Node) -> str:
    """What the page's author calls an element."""
    return f"{attribute(node, 'id')} {attribute(node, 'class')}".lower()


def same(one: Node, other: Node) -> bool:
    """`==` would compare the markup of two elements, and slowly."""
    return one.mem_id == other.mem_id


def ancestors(node: Node) -> Iterator[Node]:
    """From the parent outwards, short of the body."""
    parent = node.parent
    while parent is not None and parent.is_element_node and parent.tag not in ("body", "html"):
        yield parent
        parent = parent.parent


def _check_size(html: str) -> None:
    """The HTML standard's parser takes time that grows with the square of the nesting."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise UnreadableError(f"more than {MAX_TAGS:,} tags")
    if tags > _FEW_TAGS:
        steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(html))
        if max(accumulate(steps), default=0) > MAX_NESTING:
            raise UnreadableError(f"tags nested more than {MAX_NESTING:,} deep")
