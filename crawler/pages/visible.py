"""A product's fields from the visible text, for pages with little or no metadata."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, islice, pairwise, takewhile

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.dom import (
    Node,
    Page,
    ancestors,
    attribute,
    fragments,
    lines,
    links_in,
    raw_text,
    select,
    text,
    text_nodes,
    text_parent,
)
from crawler.pages.tiles import has_picture, targets
from dataset.normalize.numbers import find_count, find_rating

_MAX_CANDIDATES = 150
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
_MAX_SIBLINGS = 10
_BUTTON_CLASSES = "button|btn"


class VisibleProduct:
    """The part of a page from its main heading on."""

    def __init__(self, page: Page, heading: Node | None) -> None:
        self.page = page
        self.heading = [] if heading is None else [heading]
        self.around = [*self.heading, *chain(*map(ancestors, self.heading))]

    def nearby(self, *css: str, **patterns: str) -> list[Node]:
        """The matches after the heading, and then those just before it in the same block."""
        return self._nearest(self.page.select(*css, **patterns))

    def _nearest(self, found: list[Node]) -> list[Node]:
        position = self.page.positions.__getitem__
        start = bisect_left(found, position(self.heading[0]), key=position) if self.heading else 0
        block = set(self.around[1 : 1 + EXTRACTION.heading_depth])
        before = takewhile(lambda n: not block.isdisjoint(ancestors(n)), reversed(found[:start]))
        candidates = [
            *found[start : start + _MAX_CANDIDATES],
            *islice(before, EXTRACTION.candidates_before),
        ]
        return [node for node in candidates if node not in self.around]

    def is_own(self, phrase: str) -> bool:
        """Whether the page says it anywhere but on other products' tiles."""
        longest = max(phrase.split(), key=len, default="")
        numbers = [n for n, part in enumerate(self._text_nodes, 1) if longest in part]
        holders = (text_parent(self.page.root, n) for n in numbers[:_MAX_CANDIDATES])
        return not (longest and numbers) or not all(map(self.in_tile, holders))

    def in_tile(self, node: Node) -> bool:
        for holder in islice(ancestors(node), EXTRACTION.tile_depth):
            characters = sum(map(len, fragments(holder)))
            if holder in self.around or characters > EXTRACTION.tile_characters:
                return False
            if any(map(self.page.destination, self._tile_links(holder, node))):
                return True
        return False

    def _tile_links(self, holder: Node, node: Node) -> list[Node]:
        """A tile pictures or names its product first. Later links may be badges or small print."""
        links, position = links_in(holder), self.page.positions.__getitem__
        is_item = holder.tag in ("a", "li", "article") or _is_repeated(holder)
        if is_item and len(targets(holder)) <= EXTRACTION.link_targets and has_picture(holder):
            return links
        earlier = [link for link in links if position(link) <= position(node)]
        if is_item or holder.tag == "tr" or not earlier:
            return earlier
        opens = raw_text(holder).strip().startswith(raw_text(earlier[0]).strip())
        named = select(holder, "a[href]:has(img, h2, h3, h4), :is(h2, h3, h4) > a[href]")
        first = earlier[:1] if opens and holder is node.getparent() else []
        return first + [link for link in named if link in earlier]

    def is_by_heading(self, node: Node) -> bool:
        distances = (self.page.positions[node] - self.page.positions[h] for h in self.heading)
        return any(abs(distance) <= EXTRACTION.heading_block for distance in distances)

    def offers_something(self) -> bool:
        return bool(self.can_be_bought or self._is_sold_out or self.code("sku"))

    @cached_property
    def can_be_bought(self) -> bool:
        controls = self.page.select("button", "input", class_=_BUTTON_CLASSES)
        for node in self._nearest(list(filter(_is_button, controls))):
            label = (text(node) or attribute(node, "value")).lower()
            if (
                len(label) < EXTRACTION.label_characters
                and vocabulary.BUY.search(label)
                and not self.in_tile(node)
            ):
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
            is_prose = (
                node.tag not in ("a", "li", "button")
                and len(raw_text(node).split()) >= EXTRACTION.description_words
            )
            if is_prose and not self.in_tile(node):
                return "\n".join(lines(node))
        return ""

    def labelled(self, field: str, is_valid: Callable[[str], object]) -> str:
        """The first value that follows a label, such as "Brand:", in running text or a table."""
        for label, value in self._labelled(field, self._start, len(self.text)):
            if is_valid(value) and (self.is_own(value) or self.is_own(label)):
                return value
        return ""

    def labelled_earlier(self, field: str) -> Iterator[str]:
        """The values before the heading, where filters and menus have such labels too."""
        return (value for _, value in self._labelled(field, 0, self._start + 1))

    def _labelled(self, field: str, start: int, end: int) -> Iterator[tuple[str, str]]:
        for match in islice(_LABELLED[field].finditer(self._lower, start, end), _MAX_LABELS):
            value = self.text[match.start("value") : match.end("value")].strip("\u200e\u200f :")
            yield self.text[match.start() : match.start("value")], value

    def code(self, field: str) -> str:
        return self.labelled(field, _CODE.fullmatch)

    def marked_sku(self) -> str:
        codes = map(text, self.nearby(itemprop="^sku$", class_=r"(?<!\S)sku(?!\S)|product-sku"))
        return next(filter(_CODE.fullmatch, codes), "")

    def _search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """In the first lines after the heading."""
        lines = self.text[self._start :].split("\n", EXTRACTION.nearby_lines)[
            : EXTRACTION.nearby_lines
        ]
        for line, following in pairwise([*lines, ""]):
            match = (
                pattern.search(f"{line} {following}".lower())
                if len(line) < EXTRACTION.line_characters
                else None
            )
            if match and match.start() < len(line) and self.is_own(line):
                return match
        return None

    @cached_property
    def _is_sold_out(self) -> bool:
        return bool(self._search(vocabulary.SOLD_OUT))

    @cached_property
    def text(self) -> str:
        """The whole page, a line for each fragment."""
        return _as_lines(["", *filter(None, map(str.strip, self._text_nodes)), ""])

    @cached_property
    def _text_nodes(self) -> list[str]:
        return text_nodes(self.page.root)

    @cached_property
    def _start(self) -> int:
        """Where the heading stands in `text`."""
        return max(self.text.find(_as_lines(["", *chain(*map(fragments, self.heading))])), 0)

    @cached_property
    def _lower(self) -> str:
        return self.text.lower()


def _as_lines(parts: list[str]) -> str:
    """Of one length in either case, which only "İ" would not be."""
    return "\n".join(parts).replace("\xa0", " ").replace("İ", "I")


def _is_button(node: Node) -> bool:
    return node.tag in ("button", "a") or node.get("type") == "submit"


def _is_repeated(node: Node) -> bool:
    kind, parent = attribute(node, "class"), node.getparent()
    siblings = islice(parent, _MAX_SIBLINGS) if kind and parent is not None else ()
    twins = (s for s in siblings if s is not node and s.tag == node.tag)
    return any(attribute(twin, "class") == kind for twin in twins)
