"""Which of the amounts on a page is what a shopper pays, and which is the price before."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice, takewhile

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.amounts import Amount, amounts_around
from crawler.pages.dom import Node, ancestors, attribute, is_hidden, levels_apart
from crawler.pages.offers import Prices
from crawler.pages.visible import VisibleProduct
from dataset.normalize.numbers import currency_code, currency_of, decimal_mark, find_price


class Role(Enum):
    PRICE = auto()
    FORMER = auto()
    """Struck out, or called an earlier or a recommended price."""
    NAMED_FORMER = auto()
    """So by its class alone, which some themes also give to a product's only price."""
    PARTIAL = auto()
    """Without tax, or for a unit of weight: the price only where there is no other."""
    MEMBER = auto()
    OTHER = auto()
    """Postage, a saving, an instalment, hidden text."""


_ROLE_BY_CLASS = {
    Role.OTHER: r"sav(e|ings?|ed)|\w?shipping|ship ?cost|delivery|install?ments?|monthly|financ\w+"
    r"|mini ?cart|filter|coupon|cashback|bonus|points|warranty|addon|subtotal|deposit|converted"
    r"|recos?|recommend\w*|related|sponsored",
    Role.MEMBER: r"members?|membership|loyalty|club|vip|subscri(be|ption)",
    Role.PARTIAL: r"unit ?price|price (per )?unit|per|ppu|(ex|excl\w*|without) ?(vat|tax)",
    Role.FORMER: r"strike\w*|line through|cross(ed)? ?out|crossed|rrp|msrp|uvp|was(price)?|barred?",
    Role.NAMED_FORMER: r"old\w*|compare|original|before|previous|list ?price|price del|mrp",
}
_CLASS_PATTERNS = {role: re.compile(rf"\b(?:{words})\b") for role, words in _ROLE_BY_CLASS.items()}
_PRICE_CLASS = re.compile(r"pri[cj][es]|preis|prix|pre[cz]z?i?o|\bprc|\bcena|amount|money")
_WORD_BREAK = re.compile(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])")
_STATE_CLASS = re.compile(r"\S*(?:(?<![a-z])(?:has|no|not|with|show)[-_]|:)\S*")
_ADDEND = re.compile(r"(^|\s)[-–−+~≈]$|\d ?[x×]( de)?$")  # or the top of a range, or "12 x"
_PERCENT = re.compile(r"(\d\d?) ?%")


@dataclass(frozen=True)
class _Candidate:
    amount: Amount
    value: float
    role: Role
    is_marked: bool
    """Its element's name or its label says that it is a price."""

    @property
    def cost(self) -> float:
        """The distance from the heading, stretched by each reason for doubt."""
        offset = self.amount.offset
        doubts = [offset < 0, not self.is_marked, not self.amount.sign, self.role != Role.PRICE]
        return (abs(offset) + EXTRACTION.price_slack) * EXTRACTION.price_doubt ** sum(doubts)


class ShownPrice:
    def __init__(self, visible: VisibleProduct, currency: str, reach: int) -> None:
        self._visible = visible
        self._currency = currency
        self._own = set(visible.around)
        self._amounts = amounts_around(visible.page, next(iter(visible.heading), None), reach)
        self._mark = decimal_mark({a.number for a in self._amounts if a.sign}, False)
        self._candidates: dict[Amount, _Candidate] = {}

    @cached_property
    def prices(self) -> Prices:
        chosen = self._chosen
        if chosen is None:
            return Prices()
        beside = self._beside(chosen)
        former = [
            other.value
            for other in beside
            if other.role in (Role.FORMER, Role.NAMED_FORMER) or _is_markdown(other, chosen)
        ]
        return Prices.of(chosen.value, *former)

    @property
    def currency(self) -> str:
        return currency_of(self._chosen.amount.sign) if self._chosen else ""

    def corrected(self, declared: Prices) -> Prices:
        """Metadata stands, unless the page shows its price as something other than the price."""
        if self._chosen is None or declared.price is None:
            return declared
        shown = self.prices
        roles = {c.role for c in self._beside(self._chosen) if c.value == declared.price}
        is_outdated = shown.list_price == declared.price
        is_conditional = roles & {Role.MEMBER, Role.PARTIAL} and self._chosen.value > declared.price
        # In cents, or with a thousands separator that reads as a decimal point.
        is_misscaled = round(self._chosen.value / declared.price, 6) in (0.01, 1000)
        if shown.price == declared.price:
            return Prices.of(shown.price, declared.list_price or shown.list_price)
        code = currency_code(self._chosen.amount.sign)
        is_sure = self._chosen.role == Role.PRICE and code in ("", self._currency or code)
        return shown if is_sure and (is_outdated or is_conditional or is_misscaled) else declared

    @cached_property
    def _chosen(self) -> _Candidate | None:
        best, limit = None, EXTRACTION.price_reach
        for amount in sorted(self._amounts, key=lambda amount: abs(amount.offset)):
            if abs(amount.offset) + EXTRACTION.price_slack >= limit:
                break
            found = self._candidate(amount)
            may_be_price = found.role in (Role.PRICE, Role.NAMED_FORMER, Role.PARTIAL)
            if may_be_price and found.cost < limit and self._is_own(amount.node):
                best, limit = found, found.cost
        return self._after_markdown(best) if best else None

    def _after_markdown(self, first: _Candidate) -> _Candidate:
        """A style sheet, which is not read, may be all that strikes out the higher price."""
        rivals = [other for other in self._beside(first) if other.role == Role.PRICE]
        if first.role != Role.PRICE:
            return next(iter(rivals), first)
        lower = (
            other
            for other in rivals
            if first.value * EXTRACTION.deepest_markdown <= other.value < first.value
            and (_is_markdown(first, other) or _stands_alone(first, other))
        )
        return next(lower, first)

    def _beside(self, one: _Candidate) -> list[_Candidate]:
        """The others in its block and currency, nearest first."""

        def distance(amount: Amount) -> int:
            return abs(amount.offset - one.amount.offset)

        return [
            self._candidate(amount)
            for amount in sorted(self._amounts, key=distance)
            if amount is not one.amount
            and distance(amount) <= EXTRACTION.price_block
            and currency_code(amount.sign) in ("", currency_code(one.amount.sign))
            and (amount.sign or not one.amount.sign)
            and levels_apart(amount.node, one.amount.node) <= EXTRACTION.price_block_depth
            and self._is_own(amount.node)
        ]

    def _is_own(self, node: Node) -> bool:
        return node in self._own or not self._visible.in_tile(node)

    def _candidate(self, amount: Amount) -> _Candidate:
        if amount not in self._candidates:
            outwards = (amount.node, *ancestors(amount.node))
            holders = list(takewhile(lambda node: node not in self._own, outwards))
            classes = [_class_words(node) for node in holders[: EXTRACTION.price_depth]]
            is_marked = any(map(_PRICE_CLASS.search, classes)) or bool(
                vocabulary.PRICE_LABEL.search(amount.label)
            )
            value = find_price(
                amount.number, self._currency or currency_code(amount.sign), self._mark or ""
            )
            in_heading = not {amount.node, *islice(outwards, 3)}.isdisjoint(self._visible.heading)
            is_prose = not is_marked and _is_in_prose(amount, in_heading)
            if not value or is_prose or any(map(is_hidden, holders)):
                role = Role.OTHER
            elif any(map(_is_struck, holders[: EXTRACTION.price_block_depth])):
                role = Role.FORMER
            else:
                role = _role_by_words(amount) or _role_by_class(classes) or Role.PRICE
            self._candidates[amount] = _Candidate(amount, value or 0, role, is_marked)
        return self._candidates[amount]


def _class_words(node: Node) -> str:
    """`old price` for `oldPrice`. Classes of state, such as `has-old-price`, are left out."""
    given = " ".join(attribute(node, key) for key in ("id", "class", "itemprop", "data-testid"))
    return _WORD_BREAK.sub(" ", _STATE_CLASS.sub("", given)).lower()


def _role_by_class(classes: list[str]) -> Role | None:
    found = (
        role for words in classes for role, named in _CLASS_PATTERNS.items() if named.search(words)
    )
    return next(found, None)


def _role_by_words(amount: Amount) -> Role | None:
    before, after = amount.label, amount.after
    # What follows may instead be the label of the next amount.
    suffix = after or ("" if amount.following.endswith(":") else amount.following)
    signs = {
        Role.MEMBER: vocabulary.MEMBER_PRICE.search(f"{before} {after}"),
        Role.FORMER: vocabulary.FORMER_PRICE.search(before),
        Role.OTHER: _ADDEND.search(amount.before)
        or before == "+"
        or vocabulary.NOT_A_PRICE_BEFORE.search(before)
        or vocabulary.NOT_A_PRICE_AFTER.match(after)
        or vocabulary.INSTALMENT.match(suffix),
        Role.PARTIAL: vocabulary.NET_PRICE.match(suffix.lstrip("( "))
        or (vocabulary.NET_PRICE.search(before) and (amount.before or before.endswith(":")))
        or vocabulary.PER_UNIT.match(suffix),
    }
    return next((role for role, sign in signs.items() if sign), None)


def _is_in_prose(amount: Amount, in_heading: bool) -> bool:
    """Classified advertisements put the price at either end of the heading."""
    before, after = (len(re.findall(r"\w+", words)) for words in (amount.before, amount.after))
    if vocabulary.GROSS_PRICE.match(amount.after):
        return False
    if in_heading:
        return before > 0 and after > 0
    return before > EXTRACTION.words_before_price or after > EXTRACTION.words_after_price


def _is_struck(node: Node) -> bool:
    return (
        node.tag in ("del", "s", "strike")
        or "line-through" in attribute(node, "style")
        or any("strike" in key and value != "false" for key, value in node.items())
    )


def _is_markdown(higher: _Candidate, lower: _Candidate) -> bool:
    """Whether the page says so, by a label or by the percentage between them."""
    if higher.role != Role.PRICE or higher.value <= lower.value:
        return False
    a, b = higher.amount, lower.amount
    words = f"{a.previous} {a.after} {a.following} {b.previous} {b.after} {b.following}"
    depth = 100 * (1 - lower.value / higher.value)
    return any(abs(int(percent) - depth) <= 1 for percent in _PERCENT.findall(words)) or bool(
        vocabulary.REGULAR_PRICE.search(a.label)
        or re.search(r"\b(regular|normal)", _class_words(a.node))
    )


def _stands_alone(higher: _Candidate, lower: _Candidate) -> bool:
    """Two amounts side by side, with no word that makes the second anything but the price."""
    label = lower.amount.label
    is_next = abs(higher.amount.offset - lower.amount.offset) <= EXTRACTION.price_pair
    is_bare = not label or bool(_PERCENT.search(label) or vocabulary.SALE_PRICE.search(label))
    return is_next and is_bare and not re.search(r"\w", lower.amount.after)
