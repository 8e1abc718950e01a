"""A parser's working copy of a page, and functions on its elements.

They work on the lxml tree under a parsel selector, with parsel's CSS: a `Selector` for each of
the thousands of elements that are looked at is too slow.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cache, cached_property
from typing import Any

from lxml import etree
from parsel import Selector, css2xpath

from crawler.pages.guards import check_nesting
from crawler.pages.urls import clean_url, forwarded_to, is_browsable, is_within, page_key, web_url
from dataset.normalize.text import plain_lines

Node = etree._Element

UNKNOWN_HOST = "http://unknown.invalid"
"""Stands in for the host of a saved page that gives none, so that its links resolve."""

_TEXTS: Any = etree.XPath("descendant::text()", smart_strings=False, regexp=False)
_INDEXED = "class id role itemprop itemtype itemscope aria-label data-brand"
_ID_IN_QUERY = re.compile(r"\.(php|aspx?|jsp|cfm)\?|[?&](p|(products?|item)?_?id)=", re.I)


class Page:
    """All its text is for reading: scripts are apart.

    It is a copy, unless the caller has no further use for the selector and says `copy=False`.
    """

    def __init__(self, selector: Selector, url: str, *, copy: bool = True) -> None:
        check_nesting(selector)
        self.url = url
        self.has_url = not url.startswith(UNKNOWN_HOST)
        self.scripts: list[Node] = list(selector.root.iter("script"))
        self.root: Node = deepcopy(selector.root) if copy else selector.root
        unread = ("script", "style", "template", "svg", etree.Comment)
        etree.strip_elements(self.root, *unread, with_tail=False)
        self.positions: dict[Node, int] = {}
        self._index: dict[Any, Any] = {name: defaultdict(list) for name in _INDEXED.split()}
        for position, node in enumerate(self.root.iter()):
            self.positions[node] = position
            for key in node.keys():  # noqa: SIM118
                if key in self._index:
                    self._index[key][node.get(key)].append(node)
        titles = self.select("title")
        self.title = next(map(text, titles), "")
        self.remove(titles)
        self.metas: dict[str, str] = {}
        for meta in self.root.iter("meta"):
            name = attribute(meta, "property") or attribute(meta, "name")
            self.metas.setdefault(name.lower(), attribute(meta, "content"))
        self._links: dict[str, str] = {}
        for link in self.root.iter("link", "base"):
            self._links.setdefault(link.get("rel", link.tag).lower(), attribute(link, "href"))
        self._base = web_url(url, self._links.get("base")) or url
        self._destinations: dict[str, str] = {}

    def select(self, *css: str, **patterns: str) -> list[Node]:
        """What matches any CSS selector, or has a pattern in one of the indexed attributes.

        `class_="price|prix"` is `[class*=price i], [class*=prix i]`, which XPath is slow at.
        """
        tags = [query for query in css if query.isalnum()]
        found = set(self.root.iter(*tags) if tags else ())
        found.update(*(select(self.root, query) for query in css if query not in tags))
        for name, pattern in patterns.items():
            values = self._index[name.strip("_").replace("_", "-")]
            search = re.compile(pattern).search
            found.update(*(nodes for value, nodes in values.items() if search(value.lower())))
        return sorted(filter(self.positions.__contains__, found), key=self.positions.__getitem__)

    def remove(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            for inner in node.iter():
                self.positions.pop(inner, None)
            node.clear(keep_tail=True)  # type: ignore[call-arg]

    def first_text(self, *css: str) -> str:
        return next(filter(None, map(text, self.select(*css))), "")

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
        if url and not self.is_same_site(url):
            url = forwarded_to(url)
        is_other_page = url and self.is_same_site(url) and is_browsable(url) and not self.is_at(url)
        return clean_url(url) if is_other_page else ""

    def is_same_site(self, url: str) -> bool:
        return is_within(url, self.url) or not self.has_url

    def is_at(self, url: str) -> bool:
        return page_key(url) in (page_key(self.url), page_key(self.canonical_url))

    @cached_property
    def canonical_url(self) -> str:
        """Some themes name the home page, another site or a bare script as the original."""
        declared = self.absolute(self._links.get("canonical"))
        is_sound = declared and is_within(declared, self.url) and page_key(declared) != "/"
        has_lost_id = _ID_IN_QUERY.search(self.url) and declared == self.url.partition("?")[0]
        return clean_url(declared if is_sound and not has_lost_id else self.url)


def select(node: Node, css: str) -> list[Node]:
    """The matches among an element and its descendants."""
    return _compiled(css)(node)  # type: ignore[return-value]


@cache
def _compiled(css: str) -> etree.XPath:
    return etree.XPath(css2xpath(css), regexp=False)


def lines(node: Node) -> list[str]:
    """The text in an element, a line for each block."""
    if not len(node):
        return plain_lines(" ".join((node.text or "").split()))
    return plain_lines(etree.tostring(node, method="html", encoding="unicode", with_tail=False))


def text(node: Node) -> str:
    return " ".join(lines(node))


def raw_text(node: Node) -> str:
    """Much quicker than `text`, but blocks run together."""
    return etree.tostring(node, method="text", encoding="unicode", with_tail=False)


def fragments(node: Node) -> list[str]:
    """The pieces of text between the tags in an element."""
    return list(filter(None, map(str.strip, _TEXTS(node) if len(node) else [node.text or ""])))


def attribute(node: Node, name: str) -> str:
    return node.get(name, "").strip()


def names(node: Node) -> str:
    """An element's id and classes."""
    return f"{attribute(node, 'id')} {attribute(node, 'class')}".lower()


def ancestors(node: Node) -> Iterator[Node]:
    """From the parent outwards, short of the body."""
    return (parent for parent in node.iterancestors() if parent.tag not in ("body", "head", "html"))
