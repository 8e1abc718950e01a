"""A product's fields from the visible text, for pages with little or no metadata."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, islice, pairwise, takewhile
from typing import Any

from lxml import etree
from price_parser import Price

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.dom import (
    Node,
    Page,
    ancestors,
    attribute,
    fragments,
    lines,
    names,
    raw_text,
    select,
    text,
)
from crawler.pages.headings import words
from crawler.pages.urls import page_key
from dataset.normalize.numbers import find_count, find_price, find_rating

_MAX_CANDIDATES = 150
_HOLDING: Any = etree.XPath("descendant::text()[contains(., $word)]/..")
_AFTER_LABEL = r" ?[:#：]+\s*|\n[:\s]*|(?<=#)| (?=\S*\d\S*\n)"
_LABELLED = {
    field: re.compile(rf"\n(?:{label.pattern})(?:{_AFTER_LABEL})(?P<value>.{{1,60}})(?=\n)")
    for field, label in vocabulary.LABELS.items()
}
_CODE = re.compile(r"(?=.*\d)[\w./-]{3,40}")
_STARS = re.compile(r"(\d(?:[.,]\d+)?) ?(?:out of|/|von|sur|de|su) ?5\b")
_REVIEWS = re.compile(
    r"(\d[\d,.]*) (?:customer )?(?:reviews?|ratings?|bewertungen|avis|opiniones)\b"
)
_MAX_LABELS = 10
_BUTTONS = ("button", "input[type=submit]", "a:is([class*=utton], [class*=btn], [class*=Btn])")
_PRICE_CLASSES = "price|preis|prix"
_NOT_THE_PRICE = re.compile(
    r"(?<![a-z])(old|was|compare|strike\w*|rrp|msrp|original|before|previous|cross(ed)?|line-through"
    r"|sav(e|ings?)|shipping|delivery|tax|unit|per|installments?|mini-?cart|filter|hidden|hide)(?![a-z])"
    r"|(old|list|was)[-_]?price|price[-_]?old"
)
_MONEY = re.compile(r"(?:[$€£¥₹]|USD|EUR|GBP) ?\d[\d.,]*|\d[\d., ]* ?(?:[€₽]|USD|EUR|zł|Kč|kr\b)")
_PRICE_LABEL = re.compile(
    r"\W*((our|sale|your) )?(price|now|from|only|preis|prix|pre[cç]i?o|usd)?\W*"
)


class VisibleProduct:
    """The part of a page from its main heading on."""

    def __init__(self, page: Page, heading: Node | None) -> None:
        self.page = page
        self.heading = [] if heading is None else [heading]
        self.around = [*self.heading, *chain(*map(ancestors, self.heading))]

    def nearby(self, *css: str, **patterns: str) -> list[Node]:
        """The matches after the heading, and then those just before it in the same block."""
        found, position = self.page.select(*css, **patterns), self.page.positions.__getitem__
        start = bisect_left(found, position(self.heading[0]), key=position) if self.heading else 0
        block = set(self.around[1:4])
        before = takewhile(lambda n: not block.isdisjoint(ancestors(n)), reversed(found[:start]))
        candidates = [*found[start : start + _MAX_CANDIDATES], *islice(before, 5)]
        return [node for node in candidates if node not in self.around]

    def is_own(self, phrase: str) -> bool:
        """Whether the page says it anywhere but on other products' tiles."""
        longest = max(re.split(r"[\s\x00-\x1f\ufffe\uffff]", phrase), key=len)
        holders = _HOLDING(self.page.root, word=longest)[:_MAX_CANDIDATES] if longest else []
        return not holders or not all(map(self.in_tile, holders))

    def in_tile(self, node: Node) -> bool:
        for holder in islice(ancestors(node), EXTRACTION.tile_depth):
            characters = sum(map(len, fragments(holder)))
            if holder in self.around or characters > EXTRACTION.tile_characters:
                return False
            links = select(holder, "a[href]")
            if holder.tag not in ("a", "li", "article", "tr") and not _is_repeated(holder):
                first = links[:1] if holder is node.getparent() else []
                links = select(holder, "a[href]:has(img, h2, h3, h4), :is(h2, h3, h4) > a[href]")
                links += [link for link in first if text(holder).startswith(text(link))]
            if any(map(self.page.destination, links)):
                return True
        return False

    def offers_something(self) -> bool:
        return bool(self.price_text or self.can_be_bought or self._is_sold_out or self.code("sku"))

    @cached_property
    def price_text(self) -> str:
        """The first amount that is neither struck out nor on another product's tile."""
        for node, written in chain(self._marked_amounts(), self._bare_amounts()):
            holders = takewhile(lambda n: n not in self.around, (node, *islice(ancestors(node), 2)))
            if not any(map(_is_struck, holders)) and not self.in_tile(node):
                return written
        return ""

    def _marked_amounts(self) -> Iterator[tuple[Node, str]]:
        prices = {"class_": _PRICE_CLASSES, "id": "price", "itemprop": "^price$"}
        marked = set(self.page.select(**prices))
        for node in self.nearby(**prices):
            has_inner = any(n in marked and _is_amount(n) for n in node.iterdescendants())
            if not has_inner and find_price(written := _amount_shown(node)):
                yield node, written

    def _bare_amounts(self) -> Iterator[tuple[Node, str]]:
        for node in self.nearby("p", "span", "b", "strong", "td", "div", "font"):
            written = "".join([node.text or "", *(child.tail or "" for child in node)]).strip()
            money = _MONEY.search(written) if len(written) < 30 else None
            if money and _PRICE_LABEL.fullmatch(written.replace(money[0], "").lower()):
                yield node, money[0]

    @cached_property
    def can_be_bought(self) -> bool:
        for node in self.nearby(*_BUTTONS):
            label = (text(node) or attribute(node, "value")).lower()
            if len(label) < 40 and vocabulary.BUY.search(label) and not self.in_tile(node):
                return True
        return False

    def available(self) -> bool | None:
        """Unknown where the page says both, as it does when only some sizes are sold out."""
        return None if self.can_be_bought == self._is_sold_out else self.can_be_bought

    def rating(self) -> float | None:
        stars = self._search(_STARS)
        return find_rating(stars[1]) if stars else None

    def review_count(self) -> int | None:
        reviews = self._search(_REVIEWS)
        return find_count(reviews[1]) if reviews else None

    def description(self) -> str:
        for node in self.nearby(itemprop="^description$", id="description", class_="description"):
            is_prose = node.tag not in ("a", "li", "button") and len(raw_text(node).split()) > 2
            if is_prose and not self.in_tile(node):
                return "\n".join(lines(node))
        return ""

    def labelled(self, field: str, is_valid: Callable[[str], object]) -> str:
        """The first value that follows a label, such as "Brand:", in running text or a table."""
        for match in islice(_LABELLED[field].finditer(self._lower), _MAX_LABELS):
            label = self._text[match.start() : match.start("value")]
            value = self._text[match.start("value") : match.end("value")].strip("\u200e\u200f :")
            if is_valid(value) and (self.is_own(value) or self.is_own(label)):
                return value
        return ""

    def code(self, field: str) -> str:
        return self.labelled(field, _CODE.fullmatch)

    def marked_sku(self) -> str:
        codes = map(text, self.nearby(itemprop="^sku$", class_=r"(?<!\S)sku(?!\S)|product-sku"))
        return next(filter(_CODE.fullmatch, codes), "")

    def brand(self, title: str) -> str:
        """A name with a label, or else one that the title confirms."""
        if name := self.labelled("brand", _is_name):
            return name
        nodes = self.nearby(
            data_brand="", class_="brand|vendor|manufacturer", id="brand", itemprop="^brand$"
        )
        marked = (
            attribute(node, "data-brand") or attribute(node, "data-brand-name") or text(node)
            for node in nodes
            if not self.in_tile(node)
        )
        in_title = (name for name in marked if words(name) < words(title))
        return next(filter(_is_name, chain(in_title, self._leads(title))), "")

    def _leads(self, title: str) -> Iterator[str]:
        """A title tends to start with the brand, and the page to link to that brand's products."""
        starts = (title.casefold(), self.page.title.casefold())
        for link in self.page.select("a[href]"):
            name = raw_text(link).strip()
            leads = any(start.startswith(f"{name.casefold()} ") for start in starts)
            is_short = leads and len(name.split()) <= 3 and name != title
            if is_short and page_key(self.page.destination(link)) != "/":
                yield name

    def _search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """In the first lines after the heading."""
        lines = self._text.split("\n", EXTRACTION.nearby_lines)[: EXTRACTION.nearby_lines]
        for line, following in pairwise([*lines, ""]):
            match = pattern.search(f"{line} {following}".lower()) if len(line) < 60 else None
            if match and match.start() < len(line) and self.is_own(line):
                return match
        return None

    @cached_property
    def _is_sold_out(self) -> bool:
        return bool(self._search(vocabulary.SOLD_OUT))

    @cached_property
    def _text(self) -> str:
        whole = "\n".join(fragments(self.page.root))
        opening = "\n".join(chain(*map(fragments, self.heading)))
        return f"\n{whole[max(whole.find(opening), 0) :]}\n".replace("\xa0", " ").replace("İ", "I")

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()


def _is_repeated(node: Node) -> bool:
    kind, parent = attribute(node, "class"), node.getparent()
    siblings = islice(parent, 10) if kind and parent is not None else ()
    twins = (s for s in siblings if s is not node and s.tag == node.tag)
    return any(attribute(twin, "class") == kind for twin in twins)


def _is_name(written: str) -> bool:
    return 1 < len(written) <= 40 and len(written.split()) <= 5 and any(map(str.isalpha, written))


def _is_struck(node: Node) -> bool:
    style = attribute(node, "style").replace(" ", "")
    return (
        node.tag in ("del", "s", "strike")
        or "line-through" in style
        or "display:none" in style
        or bool(_NOT_THE_PRICE.search(names(node)))
    )


def _amount_shown(node: Node) -> str:
    shown = " ".join("".join(filter(str.strip, _unstruck_text(node))).split())
    return shown if len(shown) < 60 and "%" not in shown else ""


def _unstruck_text(node: Node) -> Iterator[str]:
    """An element's text without what is struck out, and with raised cents set down."""
    walk = etree.iterwalk(node, events=("start", "end"))
    for event, part in walk:
        if event == "end":
            yield (part.tail or "") if part is not node else ""
        elif part is not node and _is_struck(part):
            walk.skip_subtree()
        else:
            is_cents = part.tag == "sup" and re.fullmatch(r"\d\d", part.text or "")
            yield ("." if is_cents else "") + (part.text or "")


def _is_amount(node: Node) -> bool:
    found = Price.fromstring(raw_text(node)[:100])
    return bool(found.amount and found.currency)
