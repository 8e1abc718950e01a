"""A parser's working copy of a page, and functions on its elements.

They work on the lxml tree under a parsel selector, with parsel's CSS: a `Selector` for each of
the thousands of elements that are looked at is too slow.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cache, cached_property
from itertools import accumulate, chain, count
from typing import Any

from lxml import etree
from parsel import Selector, css2xpath

from crawler.config import EXTRACTION
from crawler.pages.guards import check_nesting
from crawler.pages.urls import clean_url, forwarded_to, is_browsable, is_within, page_key, web_url
from dataset.normalize.text import plain_lines

Node = etree._Element

UNKNOWN_HOST = "http://unknown.invalid"
"""Stands in for the host of a saved page that gives none, so that its links resolve."""

_TEXTS: Any = etree.XPath("descendant::text()", smart_strings=False, regexp=False)
_IS_MENU: Any = etree.XPath(
    "ancestor::body and count(descendant::a) > $links and not(descendant::h1)"
    " and not(descendant::*[contains(@class, 'rumb')])",
    regexp=False,
)
_INDEXED = "class id role itemprop itemtype itemscope aria-label data-brand"
_HIDING_STYLE = re.compile(r"display: ?none|visibility: ?hidden")
_HIDING_CLASSES = {"hidden", "hide", "d-none", "is-hidden", "ng-hide", "invisible"}
_SHOWN_ON_SOME_SCREENS = re.compile(r"(:|d-\w\w-)(block|flex|inline|grid|table)")
_STREAMED = re.compile(r"S:\w+")  # React sends late parts hidden, and then moves them into place
_ID_IN_QUERY = re.compile(r"\.(php|aspx?|jsp|cfm)\?|[?&](p|(products?|item)?_?id)=", re.I)


class _ValueSearch:
    """The distinct values of one attribute, as lines of one text."""

    def __init__(self, nodes_by_value: dict[str, list[Node]]) -> None:
        values = [value.lower().replace("\n", " ") for value in nodes_by_value]
        self._nodes = list(nodes_by_value.values())
        self._text = "\n".join(values)
        self._ends = list(accumulate(len(value) + 1 for value in values))

    def matching(self, pattern: str) -> list[list[Node]]:
        if not pattern:
            return self._nodes
        # `re` finds each literal several times as fast as their alternation.
        found = (re.finditer(part, self._text, re.MULTILINE) for part in pattern.split("|"))
        return [self._nodes[bisect_right(self._ends, match.start())] for match in chain(*found)]


class Page:
    """All its text is for reading: scripts are apart.

    It is a copy, unless the caller has no further use for the selector and says `copy=False`.
    With `menus=False` its large menus, which can be most of a page, are set apart too.
    """

    def __init__(
        self, selector: Selector, url: str, *, copy: bool = True, menus: bool = True
    ) -> None:
        check_nesting(selector)
        self.url = url
        self.has_url = not url.startswith(UNKNOWN_HOST)
        self.scripts: list[Node] = list(selector.root.iter("script"))
        self.root: Node = deepcopy(selector.root) if copy else selector.root
        unread = ("script", "style", "template", "svg", "option", etree.Comment)
        etree.strip_elements(self.root, *unread, with_tail=False)
        self.menus = [] if menus else _detach_menus(self.root)
        self.nodes = list(self.root.iter())
        self.positions = dict(zip(self.nodes, count()))
        self._by_tag: dict[object, list[Node]] = defaultdict(list)
        index: dict[Any, Any] = {name: defaultdict(list) for name in _INDEXED.split()}
        by_tag = self._by_tag
        for node in self.nodes:
            by_tag[node.tag].append(node)
            for key in node.keys():  # noqa: SIM118
                if key in index:
                    index[key][node.get(key)].append(node)
        self._values = {name: _ValueSearch(nodes) for name, nodes in index.items()}
        titles = self.select("title")
        self.title = next(map(text, titles), "")
        self.remove(titles)
        self.metas: dict[str, str] = {}
        for meta in by_tag["meta"]:
            name = attribute(meta, "property") or attribute(meta, "name")
            self.metas.setdefault(name.lower(), attribute(meta, "content"))
        self._links: dict[str, str] = {}
        for link in by_tag["link"] + by_tag["base"]:
            self._links.setdefault(link.get("rel", link.tag).lower(), attribute(link, "href"))
        self._base = web_url(url, self._links.get("base")) or url
        self._destinations: dict[str, str] = {}

    def select(self, *css: str, **patterns: str) -> list[Node]:
        """What matches any CSS selector, or has a pattern in one of the indexed attributes.

        `class_="price|prix"` is `[class*=price i], [class*=prix i]`, which XPath is slow at.
        Bare tag names are indexed too. A pattern may have `|` at its top level only.
        """
        found: set[Node] = set()
        found.update(*(self._by_tag[q] if q.isalnum() else select(self.root, q) for q in css))
        for name, pattern in patterns.items():
            found.update(*self._values[name.strip("_").replace("_", "-")].matching(pattern))
        return sorted(filter(self.positions.__contains__, found), key=self.positions.__getitem__)

    def remove(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            for inner in node.iter():
                self.positions.pop(inner, None)
            node.clear(keep_tail=True)  # type: ignore[call-arg]

    def first_text(self, *css: str) -> str:
        return next(filter(None, map(text, self.select(*css))), "")

    def absolute(self, href: object) -> str:
        # Joining is slow, and most links need none.
        is_absolute = isinstance(href, str) and href.startswith(("http://", "https://"))
        return web_url("" if is_absolute else self._base, href)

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


def _detach_menus(root: Node) -> list[Node]:
    detached: list[Node] = []
    for menu in list(root.iter("nav", "header", "footer")):
        parent = menu.getparent()
        if parent is not None and _IS_MENU(menu, links=EXTRACTION.menu_links):
            detached.append(menu)
            parent.replace(menu, stand_in := etree.Element(menu.tag))
            stand_in.tail = menu.tail
    return detached


def select(node: Node, css: str) -> list[Node]:
    """The matches among an element and its descendants."""
    return _compiled(css)(node)  # type: ignore[return-value]


@cache
def _compiled(css: str) -> etree.XPath:
    return etree.XPath(css2xpath(css), regexp=False)


def links_in(node: Node) -> list[Node]:
    """`select(node, "a[href]")` in a third of the time."""
    return [link for link in node.iter("a") if link.get("href") is not None]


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
    return list(filter(None, map(str.strip, text_nodes(node))))


def text_nodes(node: Node) -> list[str]:
    return _TEXTS(node) if len(node) else [node.text or ""]


def text_parent(root: Node, number: int) -> Node:
    """The element of one of `text_nodes`, counted from 1. libxml2 stops early only at a literal."""
    parents: Any = root.xpath(f"descendant::text()[{number:d}]/..")
    return parents[0]


def attribute(node: Node, name: str) -> str:
    return node.get(name, "").strip()


def names(node: Node) -> str:
    """An element's id and classes."""
    return f"{node.get('id', '')} {node.get('class', '')}".lower()


def ancestors(node: Node) -> Iterator[Node]:
    """From the parent outwards, short of the body."""
    return (parent for parent in node.iterancestors() if parent.tag not in ("body", "head", "html"))


def levels_apart(node: Node, other: Node) -> int:
    """How many steps outwards from `node` the element is that holds both."""
    holders = {other, *other.iterancestors()}
    return next(
        n for n, holder in enumerate(chain([node], node.iterancestors())) if holder in holders
    )


def is_hidden(node: Node) -> bool:
    """By the element's own markup. Text for screen readers repeats what is shown, and is not."""
    classes = attribute(node, "class")
    return (
        (node.get("hidden") is not None and not _STREAMED.fullmatch(attribute(node, "id")))
        or bool(_HIDING_STYLE.search(attribute(node, "style")))
        or not (
            _HIDING_CLASSES.isdisjoint(classes.split()) or _SHOWN_ON_SOME_SCREENS.search(classes)
        )
    )
