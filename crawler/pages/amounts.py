"""The amounts of money that a page shows around its main heading, and the words beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

from crawler.config import EXTRACTION
from crawler.pages import vocabulary
from crawler.pages.dom import Node, Page, levels_apart, names

_SIGN = vocabulary.CURRENCY.pattern
_NUMBER = r"\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d(?:[\d.,]*\d)?"
_CODE = vocabulary.CURRENCY_CODE.pattern
_MONEY = re.compile(
    rf"(?P<prefix>{_SIGN}) ?(?P<number>{_NUMBER})(?: ?(?P<code>{_CODE})\b(?! ?\d))?"
    rf"|(?P<leading>{_NUMBER})(?:[.,:][-–])? ?(?P<suffix>{_SIGN})(?! ?\d+[.,]\d\d(?![\d ]*{_SIGN}))"
    r"(?P<cents>\d\d(?![\d.,]))?"
)
_POINT = re.compile("[.,]")
_BARE_NUMBER = re.compile(rf"({_NUMBER})(?:[.,:][-–]?)?\*?")
_RANGE_WITH_ONE_SIGN = re.compile(rf"^({_NUMBER}) ?[-–] ?(?:{_NUMBER})")
_WHOLE = re.compile(
    rf"(?P<whole>(?:\D*{_SIGN} ?)?\d+(?:[., ]\d{{3}})*) ?(?:(?P<mark>[.,])|(?P<sign>{_SIGN}))?"
)
_CENTS = re.compile(rf"(?:[.,]|(?P<before>€))?(?P<cents>\d\d)(?: ?(?P<after>{_SIGN}))?\*?")
_WORD = re.compile(rf"(?!{_SIGN})[^\W\d]+")
_SIGN_AT_END = re.compile(rf"(\D*?)({_SIGN})")
_SIGN_AT_START = re.compile(rf"({_SIGN})(?! ?\d)(.*)")
_DIGIT = re.compile(r"\d")
_UNREAD = {"nav", "footer", "textarea", "noscript"}
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202c\u2060]")
_MAX_FRAGMENT = 150


class Fragment(NamedTuple):
    """A piece of text between two tags."""

    node: Node
    text: str


@dataclass(frozen=True, eq=False)
class Amount:
    node: Node
    offset: int
    """In fragments of text after the heading; negative before it."""
    number: str
    sign: str
    """The currency as it is written; empty for a bare number in an element named as a price."""
    before: str
    """The words that lead up to it in its own fragment, in lower case like the three below."""
    after: str
    previous: str
    """The fragment before, if it is close enough to be a label and has no amount itself."""
    following: str

    @property
    def label(self) -> str:
        return self.before or self.previous


def amounts_around(page: Page, heading: Node | None, reach: int) -> list[Amount]:
    """Up to `reach` fragments after the heading, and a few before it."""
    fragments, origin = _fragments_around(page, heading, reach)
    amounts: list[Amount] = []
    taken = 0
    for at, (node, text) in enumerate(fragments):
        if at < taken or len(text) > _MAX_FRAGMENT or not _DIGIT.search(text):
            continue
        start, end, joined = _joined(fragments, at, taken)
        if found := _amounts_in(_RANGE_WITH_ONE_SIGN.sub(r"\1", joined), node):
            previous = _label(fragments, at, start - 1) if start > taken else ""
            labels = previous, _label(fragments, at, end)
            amounts += [Amount(node, at - origin, *parts, *labels) for parts in found]
            taken = end
    return amounts


def _amounts_in(text: str, node: Node) -> list[tuple[str, str, str, str]]:
    """Each one's number and sign, and the words before and after it."""
    if _BARE_NUMBER.fullmatch(text):
        return [(text, "", "", "")] if "price" in names(node) else []
    matches = list(_MONEY.finditer(text))
    edges = [0, *chain(*(match.span() for match in matches)), len(text)]
    gaps = [text[a:b].strip().lower() for a, b in zip(edges[::2], edges[1::2], strict=True)]
    return [
        (
            _with_cents(match["number"] or match["leading"], match["cents"]),
            match["code"] or match["prefix"] or match["suffix"],
            *around,
        )
        for match, around in zip(matches, pairwise(gaps), strict=True)
    ]


def _joined(fragments: list[Fragment], at: int, taken: int) -> tuple[int, int, str]:
    """The span and text of an amount whose sign or cents have elements of their own."""
    end, text = _joined_with_cents(fragments, at)
    if not _BARE_NUMBER.fullmatch(text):
        return at, end, text
    if at > taken and (prefix := _part(fragments, at, at - 1, _SIGN_AT_END)):
        return at - 1, end, f"{prefix[0]} {text}"
    suffix = _part(fragments, at, end, _SIGN_AT_START)
    has_rival = suffix and _part(fragments, end, end + 1, _BARE_NUMBER)
    if not suffix or (has_rival and _gap(fragments, end, end + 1) < _gap(fragments, end, at)):
        return at, end, text
    return at, end + 1, f"{text} {suffix[0]}"


def _joined_with_cents(fragments: list[Fragment], at: int) -> tuple[int, str]:
    text = fragments[at].text
    whole = _WHOLE.fullmatch(text)
    has_point = bool(whole and _part(fragments, at, at + 1, _POINT))
    end = at + 1 + has_point
    cents = whole and _part(fragments, at, end, _CENTS)
    if not whole or not cents or (_MONEY.search(text) and _MONEY.search(cents[0])):
        return at + 1, text
    is_set_apart = has_point or whole["mark"] or fragments[end].node.tag == "sup"
    if cents[0].isdigit() and not is_set_apart and _part(fragments, at, end + 1, _WORD):
        return at + 1, text  # as in "$200" "12" "bids"
    sign = whole["sign"] or cents["before"] or cents["after"] or ""
    return end + 1, _with_cents(whole["whole"], cents["cents"]) + sign


def _part(
    fragments: list[Fragment], at: int, index: int, pattern: re.Pattern[str]
) -> re.Match[str] | None:
    """The fragment at `index`, if it fits and is close enough to belong to the one `at`."""
    found = pattern.fullmatch(fragments[index].text) if index < len(fragments) else None
    return found if found and _gap(fragments, at, index) <= EXTRACTION.amount_depth else None


def _with_cents(whole: str, cents: str | None) -> str:
    return f"{whole}{',' if '.' in whole else '.'}{cents}" if cents else whole


def _gap(fragments: list[Fragment], one: int, other: int) -> int:
    a, b = fragments[one].node, fragments[other].node
    return max(levels_apart(a, b), levels_apart(b, a))


def _label(fragments: list[Fragment], at: int, index: int) -> str:
    if not 0 <= index < len(fragments):
        return ""
    text = fragments[index].text
    is_close = (
        len(text) <= EXTRACTION.label_characters
        and _gap(fragments, at, index) <= EXTRACTION.price_depth
    )
    return text.lower() if is_close else ""


def _fragments_around(page: Page, heading: Node | None, reach: int) -> tuple[list[Fragment], int]:
    """And the place of the heading's first among them."""
    if heading is None:
        return list(islice(_fragments_from(page.root), reach)), 0
    earlier = page.nodes[max(page.positions[heading] - min(EXTRACTION.elements_before, reach), 0) :]
    start = next(filter(page.positions.__contains__, earlier))
    before = list(islice(_fragments_from(start, until=heading), reach))
    return [*before, *islice(_fragments_from(heading), reach)], len(before)


def _fragments_from(start: Node, until: Node | None = None) -> Iterator[Fragment]:
    """In the order of the page."""
    node: Node | None = start
    owner: Node | None
    is_entering = True
    while node is not None and node is not until:
        if is_entering:
            is_read = node.tag not in _UNREAD
            owner, text = node, node.text if is_read else None
            if is_read and len(node):
                node = node[0]
            else:
                is_entering = False
        else:
            owner, text, following = node.getparent(), node.tail, node.getnext()
            is_entering = following is not None
            node = following if is_entering else owner
        if text and owner is not None and (words := text.split()):
            yield Fragment(owner, _INVISIBLE.sub("", " ".join(words)))
