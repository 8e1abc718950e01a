"""What stands near a page's main heading, and what belongs to another product's tile."""

import re
from itertools import islice, takewhile

from crawler.pages.markup import Node, Page, ancestors, attribute, same, text

_MARK = "data-main-heading"
_MAX_CANDIDATES = 150


class Surroundings:
    def __init__(self, page: Page, heading: Node | None) -> None:
        self.page = page
        self.heading = heading
        self.around = {heading, *ancestors(heading)} if heading else set()
        if heading:
            heading.attrs[_MARK] = ""

    def nearby(self, css: str) -> list[Node]:
        """The matches after the heading, and then those just before it in the same block."""
        found = self.page.select(f"{css}, [{_MARK}]")
        start = next(
            (i for i, node in enumerate(found) if node in self.around and _MARK in node.attrs), 0
        )
        block = set(islice(ancestors(self.heading), 3)) if self.heading else set()
        before = takewhile(lambda n: not block.isdisjoint(ancestors(n)), reversed(found[:start]))
        candidates = [*found[start : start + _MAX_CANDIDATES], *islice(before, 5)]
        return [node for node in candidates if node not in self.around]

    def is_own(self, phrase: str) -> bool:
        """Whether the page says it anywhere but on other products' tiles."""
        longest = max(re.split(r'["\\\s]', phrase), key=len)
        holders = (
            self.page.select(f':lexbor-contains("{longest}")')[:_MAX_CANDIDATES] if longest else []
        )
        return not holders or not all(map(self.in_tile, holders))

    def in_tile(self, node: Node) -> bool:
        for holder in islice(ancestors(node), 6):
            if holder in self.around or len(holder.text(strip=True)) > 500:
                return False
            links = holder.css("a[href]:has(img, h2, h3, h4), :is(h2, h3, h4) > a[href]")
            if holder.tag in ("a", "li", "article", "tr") or _has_twin(holder):
                links = holder.css("a[href]")
            elif node.parent and same(holder, node.parent):
                links += [a for a in holder.css("a[href]")[:1] if text(holder).startswith(text(a))]
            if any(map(self.page.destination, links)):
                return True
        return False


def _has_twin(node: Node) -> bool:
    kind = attribute(node, "class")
    siblings = islice(node.parent.iter(), 10) if node.parent and kind else ()
    return any(
        not same(s, node) and s.tag == node.tag and attribute(s, "class") == kind for s in siblings
    )
