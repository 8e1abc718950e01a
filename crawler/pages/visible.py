"""What a page shows people about its product: for pages that tell machines little or nothing."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

from price_parser import Price

from crawler.pages import numbers, vocabulary
from crawler.pages.headings import words
from crawler.pages.markup import Node, Page, ancestors, attribute, lines, names, same, text

_PRICES = "[class*=price i], [id*=price i], [itemprop=price], [class*=preis i], [class*=prix i]"
_NOT_THE_PRICE = re.compile(
    r"(?<![a-z])(old|was|compare|strike\w*|rrp|msrp|original|before|previous|cross(ed)?|line-through"
    r"|sav(e|ings?)|shipping|delivery|tax|unit|per|installments?|mini-?cart|filter|hidden|hide)(?![a-z])"
    r"|(old|list|was)[-_]?price|price[-_]?old"
)
_BRANDS = (
    "[class*=brand i], [id*=brand i], [class*=vendor i], [class*=manufacturer i], "
    "[itemprop=brand], [data-brand]"
)
_AFTER_LABEL = r" ?[:#：]+\s*|\n[:\s]*|(?<=#)| (?=\S*\d\S*\n)"
_LABELLED = {
    field: re.compile(rf"\n(?:{label.pattern})(?:{_AFTER_LABEL})(?P<value>.{{1,60}})(?=\n)")
    for field, label in vocabulary.LABELS.items()
}
_CODE = re.compile(r"(?=.*\d)[\w./-]{3,40}")
_MONEY = re.compile(r"(?:[$€£¥₹]|USD|EUR|GBP) ?\d[\d.,]*|\d[\d., ]* ?(?:[€₽]|USD|EUR|zł|Kč|kr\b)")
_PRICE_LABEL = re.compile(
    r"\W*((our|sale|your) )?(price|now|from|only|preis|prix|pre[cç]i?o|usd)?\W*"
)
_STARS = re.compile(r"(\d(?:[.,]\d+)?) ?(?:out of|/|von|sur|de|su) ?5\b")
_REVIEWS = re.compile(
    r"(\d[\d,.]*) (?:customer )?(?:reviews?|ratings?|bewertungen|avis|opiniones)\b"
)
_MARK = "data-main-heading"
_MAX_CANDIDATES = 150
_NEAR_LINES = 25


class Display:
    """The part of a page from its main heading on."""

    def __init__(self, page: Page, heading: Node | None) -> None:
        self._page = page
        self._heading = heading
        self._around = {heading, *ancestors(heading)} if heading else set()
        if heading:
            heading.attrs[_MARK] = ""

    def offers_something(self) -> bool:
        return bool(self.price_text or self.can_be_bought or self._is_sold_out or self.code("sku"))

    @cached_property
    def price_text(self) -> str:
        """The first amount that is neither struck out nor on another product's tile."""
        amounts = chain(self._marked_amounts(), self._bare_amounts())
        own = (w for node, w in amounts if not self._is_set_aside(node) and not self._in_tile(node))
        return next(own, "")

    def _marked_amounts(self) -> Iterator[tuple[Node, str]]:
        for node in self._nearby(_PRICES):
            if not any(_is_amount(inner) for inner in node.css(_PRICES) if not same(inner, node)):
                written = _amount_shown(node)
                if numbers.price(written):
                    yield node, written

    def _bare_amounts(self) -> Iterator[tuple[Node, str]]:
        for node in self._nearby("p, span, b, strong, td, div, font"):
            written = node.text(deep=False).strip()
            money = _MONEY.search(written) if len(written) < 30 else None
            if money and _PRICE_LABEL.fullmatch(written.replace(money[0], "").lower()):
                yield node, money[0]

    @cached_property
    def can_be_bought(self) -> bool:
        for node in self._nearby("button, input[type=submit], a[class*=button i], a[class*=btn i]"):
            label = (text(node) or attribute(node, "value")).lower()
            if len(label) < 40 and vocabulary.BUY.search(label) and not self._in_tile(node):
                return True
        return False

    def available(self) -> bool | None:
        """Unknown where the page says both, as it does when only some sizes are sold out."""
        return None if self.can_be_bought == self._is_sold_out else self.can_be_bought

    def rating(self) -> float | None:
        stars = _STARS.search(" ".join(self._near).lower())
        return numbers.rating(stars[1]) if stars else None

    def review_count(self) -> int | None:
        reviews = _REVIEWS.search(" ".join(self._near).lower())
        return numbers.count(reviews[1]) if reviews else None

    def description(self) -> str:
        for node in self._nearby(
            "[itemprop=description], [id*=description i], [class*=description i]"
        ):
            if (
                node.tag not in ("a", "li", "button")
                and len(node.text().split()) > 2
                and not self._in_tile(node)
            ):
                return "\n".join(lines(node))
        return ""

    def labelled(self, field: str) -> Iterator[str]:
        """Values that follow a label, such as "Brand:", in running text or a table."""
        for match in _LABELLED[field].finditer(self._lower):
            yield self._text[match.start("value") : match.end("value")].strip("\u200e\u200f :")

    def code(self, field: str) -> str:
        return next(filter(_CODE.fullmatch, self.labelled(field)), "")

    def marked_sku(self) -> str:
        codes = (text(node) for node in self._nearby(".sku, [itemprop=sku], [class*=product-sku]"))
        return next(filter(_CODE.fullmatch, codes), "")

    def brand(self, title: str) -> str:
        """A name with a label, or else one that the title bears out."""
        marked = (
            attribute(node, "data-brand") or attribute(node, "data-brand-name") or text(node)
            for node in self._nearby(_BRANDS)
            if not self._in_tile(node)
        )
        in_title = (name for name in marked if words(name) < words(title))
        return next(
            filter(_is_name, chain(self.labelled("brand"), in_title, self._leads(title))), ""
        )

    def _leads(self, title: str) -> Iterator[str]:
        """A title tends to start with the brand, and the page to link to that brand's products."""
        starts = (title.casefold(), self._page.title.casefold())
        for link in self._page.select("a[href]"):
            name = link.text().strip()
            leads = any(start.startswith(f"{name.casefold()} ") for start in starts)
            if leads and len(name.split()) <= 3 and self._page.destination(link):
                yield name

    def _nearby(self, css: str) -> list[Node]:
        """The matches after the heading, and then those just before it in the same block."""
        found = self._page.select(f"{css}, [{_MARK}]")
        start = next(
            (i for i, node in enumerate(found) if node in self._around and _MARK in node.attrs), 0
        )
        block = set(islice(ancestors(self._heading), 3)) if self._heading else set()
        before = takewhile(lambda n: not block.isdisjoint(ancestors(n)), reversed(found[:start]))
        candidates = [*found[start : start + _MAX_CANDIDATES], *islice(before, 5)]
        return [node for node in candidates if node not in self._around]

    def _in_tile(self, node: Node) -> bool:
        for holder in islice(ancestors(node), 6):
            if holder in self._around or len(holder.text(strip=True)) > 500:
                return False
            links = holder.css("a[href]:has(img, h2, h3, h4), :is(h2, h3, h4) > a[href]")
            if holder.tag in ("a", "li", "article", "tr") or _has_twin(holder):
                links = holder.css("a[href]")
            if any(map(self._page.destination, links)):
                return True
        return False

    def _is_set_aside(self, node: Node) -> bool:
        holders = takewhile(lambda n: n not in self._around, (node, *islice(ancestors(node), 2)))
        return any(map(_is_struck, holders))

    @cached_property
    def _is_sold_out(self) -> bool:
        return any(
            len(line) < 40 and vocabulary.SOLD_OUT.search(line.lower()) for line in self._near
        )

    @cached_property
    def _text(self) -> str:
        body = self._page.body
        whole = body.text(separator="\n", strip=True, skip_empty=True) if body else ""
        opening = (
            self._heading.text(separator="\n", strip=True, skip_empty=True) if self._heading else ""
        )
        return f"\n{whole[max(whole.find(opening), 0) :]}\n".replace("\xa0", " ").replace("İ", "I")

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()

    @cached_property
    def _near(self) -> list[str]:
        return self._text.split("\n", _NEAR_LINES)[:_NEAR_LINES]


def _is_struck(node: Node) -> bool:
    style = attribute(node, "style").replace(" ", "")
    return (
        node.tag in ("del", "s", "strike")
        or "line-through" in style
        or "display:none" in style
        or bool(_NOT_THE_PRICE.search(names(node)))
    )


def _amount_shown(node: Node) -> str:
    """An element's text without what is struck out, and with raised cents set down."""
    pieces = []
    for part in node.traverse(include_text=True):
        written = part.text_content or ""
        if not written.strip():
            continue
        holders = list(takewhile(lambda holder: not same(holder, node), ancestors(part)))
        if not any(map(_is_struck, holders)):
            is_cents = holders and holders[0].tag == "sup" and re.fullmatch(r"\d\d", written)
            pieces.append(f".{written}" if is_cents else written)
    shown = " ".join("".join(pieces).split())
    return shown if len(shown) < 60 and "%" not in shown else ""


def _is_amount(node: Node) -> bool:
    found = Price.fromstring(node.text()[:100])
    return bool(found.amount and found.currency)


def _has_twin(node: Node) -> bool:
    kind = attribute(node, "class")
    siblings = islice(node.parent.iter(), 10) if node.parent and kind else ()
    return any(
        not same(s, node) and s.tag == node.tag and attribute(s, "class") == kind for s in siblings
    )


def _is_name(written: str) -> bool:
    return 1 < len(written) <= 40 and len(written.split()) <= 5 and any(map(str.isalpha, written))
