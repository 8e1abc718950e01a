"""The price that a shopper sees."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from price_parser import Price

from crawler.pages import numbers
from crawler.pages.markup import Node, ancestors, attribute, names, same
from crawler.pages.surroundings import Surroundings

_PRICES = "[class*=price i], [id*=price i], [itemprop=price], [class*=preis i], [class*=prix i]"
_NOT_THE_PRICE = re.compile(
    r"(?<![a-z])(old|was|compare|strike\w*|rrp|msrp|original|before|previous|cross(ed)?|line-through"
    r"|sav(e|ings?)|shipping|delivery|tax|unit|per|installments?|mini-?cart|filter|hidden|hide)(?![a-z])"
    r"|(old|list|was)[-_]?price|price[-_]?old"
)
_MONEY = re.compile(r"(?:[$€£¥₹]|USD|EUR|GBP) ?\d[\d.,]*|\d[\d., ]* ?(?:[€₽]|USD|EUR|zł|Kč|kr\b)")
_PRICE_LABEL = re.compile(
    r"\W*((our|sale|your) )?(price|now|from|only|preis|prix|pre[cç]i?o|usd)?\W*"
)


def shown_price(near: Surroundings) -> str:
    """The first amount that is neither struck out nor on another product's tile."""
    amounts = chain(_marked_amounts(near), _bare_amounts(near))
    own = (w for node, w in amounts if not _is_set_aside(near, node) and not near.in_tile(node))
    return next(own, "")


def _marked_amounts(near: Surroundings) -> Iterator[tuple[Node, str]]:
    for node in near.nearby(_PRICES):
        if not any(_is_amount(inner) for inner in node.css(_PRICES) if not same(inner, node)):
            written = _amount_shown(node)
            if numbers.price(written):
                yield node, written


def _bare_amounts(near: Surroundings) -> Iterator[tuple[Node, str]]:
    for node in near.nearby("p, span, b, strong, td, div, font"):
        written = node.text(deep=False).strip()
        money = _MONEY.search(written) if len(written) < 30 else None
        if money and _PRICE_LABEL.fullmatch(written.replace(money[0], "").lower()):
            yield node, money[0]


def _is_set_aside(near: Surroundings, node: Node) -> bool:
    holders = takewhile(lambda n: n not in near.around, (node, *islice(ancestors(node), 2)))
    return any(map(_is_struck, holders))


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
