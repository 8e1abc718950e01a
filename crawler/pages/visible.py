"""What a page shows people about its product: for pages that tell machines little or nothing."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, pairwise

from crawler.pages import numbers, vocabulary
from crawler.pages.headings import words
from crawler.pages.markup import attribute, lines, text
from crawler.pages.shown_price import shown_price
from crawler.pages.surroundings import Surroundings
from crawler.pages.urls import page_key

_BRANDS = (
    "[class*=brand i], [id*=brand i], [class*=vendor i], [class*=manufacturer i], "
    "[itemprop=brand], [data-brand]"
)
_DESCRIPTIONS = "[itemprop=description], [id*=description i], [class*=description i]"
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
_NEAR_LINES = 25
_MAX_LABELS = 10


class Display(Surroundings):
    """The part of a page from its main heading on."""

    def offers_something(self) -> bool:
        return bool(self.price_text or self.can_be_bought or self._is_sold_out or self.code("sku"))

    @cached_property
    def price_text(self) -> str:
        return shown_price(self)

    @cached_property
    def can_be_bought(self) -> bool:
        for node in self.nearby("button, input[type=submit], a[class*=button i], a[class*=btn i]"):
            label = (text(node) or attribute(node, "value")).lower()
            if len(label) < 40 and vocabulary.BUY.search(label) and not self.in_tile(node):
                return True
        return False

    def available(self) -> bool | None:
        """Unknown where the page says both, as it does when only some sizes are sold out."""
        return None if self.can_be_bought == self._is_sold_out else self.can_be_bought

    def rating(self) -> float | None:
        stars = self._said(_STARS)
        return numbers.rating(stars[1]) if stars else None

    def review_count(self) -> int | None:
        reviews = self._said(_REVIEWS)
        return numbers.count(reviews[1]) if reviews else None

    def description(self) -> str:
        for node in self.nearby(_DESCRIPTIONS):
            is_prose = node.tag not in ("a", "li", "button") and len(node.text().split()) > 2
            if is_prose and not self.in_tile(node):
                return "\n".join(lines(node))
        return ""

    def labelled(self, field: str) -> Iterator[str]:
        """Values that follow a label, such as "Brand:", in running text or a table."""
        for match in islice(_LABELLED[field].finditer(self._lower), _MAX_LABELS):
            value = self._text[match.start("value") : match.end("value")].strip("\u200e\u200f :")
            if self.is_own(value) or self.is_own(self._text[match.start() : match.start("value")]):
                yield value

    def code(self, field: str) -> str:
        return next(filter(_CODE.fullmatch, self.labelled(field)), "")

    def marked_sku(self) -> str:
        codes = (text(node) for node in self.nearby(".sku, [itemprop=sku], [class*=product-sku]"))
        return next(filter(_CODE.fullmatch, codes), "")

    def brand(self, title: str) -> str:
        """A name with a label, or else one that the title bears out."""
        marked = (
            attribute(node, "data-brand") or attribute(node, "data-brand-name") or text(node)
            for node in self.nearby(_BRANDS)
            if not self.in_tile(node)
        )
        in_title = (name for name in marked if words(name) < words(title))
        return next(
            filter(_is_name, chain(self.labelled("brand"), in_title, self._leads(title))), ""
        )

    def _leads(self, title: str) -> Iterator[str]:
        """A title tends to start with the brand, and the page to link to that brand's products."""
        starts = (title.casefold(), self.page.title.casefold())
        for link in self.page.select("a[href]"):
            name = link.text().strip()
            leads = any(start.startswith(f"{name.casefold()} ") for start in starts)
            is_short = leads and len(name.split()) <= 3 and name != title
            if is_short and page_key(self.page.destination(link)) != "/":
                yield name

    def _said(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """In the first lines after the heading."""
        lines = self._text.split("\n", _NEAR_LINES)[:_NEAR_LINES]
        for line, following in pairwise([*lines, ""]):
            match = pattern.search(f"{line} {following}".lower()) if len(line) < 60 else None
            if match and match.start() < len(line) and self.is_own(line):
                return match
        return None

    @cached_property
    def _is_sold_out(self) -> bool:
        return bool(self._said(vocabulary.SOLD_OUT))

    @cached_property
    def _text(self) -> str:
        body = self.page.body
        whole = body.text(separator="\n", strip=True, skip_empty=True) if body else ""
        opening = (
            self.heading.text(separator="\n", strip=True, skip_empty=True) if self.heading else ""
        )
        return f"\n{whole[max(whole.find(opening), 0) :]}\n".replace("\xa0", " ").replace("İ", "I")

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()


def _is_name(written: str) -> bool:
    return 1 < len(written) <= 40 and len(written.split()) <= 5 and any(map(str.isalpha, written))
