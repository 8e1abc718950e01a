"""Shops' HTML as plain text."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from dataset.product import CATEGORY_SEPARATOR

_TAGS = (
    "a|b|i|u|p|br|hr|em|strong|span|div|ul|ol|li|dl|h[1-6]|img|table|tr|td|font|meta|sup|sub|small"
    "|script|style|iframe|section|article|blockquote|center|html|body|svg"
)
_TAG = rf"(?i:<(?:/[a-z][a-z0-9]*>|!--|(?:{_TAGS})(?:\s*/?>|\s+[a-z-]+\s*=)))"
_ENTITY = r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"
MARKUP = f"{_TAG}|{_ENTITY}"
"""What `plain_text` acts on. `R&D`, `a<b` and `Size <M>` are not markup."""

UNCOMPOSED = "[\xa0\u0300-\u036f\u3099\u309a]"
"""What `composed` usually acts on."""

_HIDDEN = ["script", "style", "noscript", "template", "iframe", "svg"]
_INLINE = "a|b|i|u|s|em|strong|span|font|sup|sub|small|mark|abbr|wbr"
_TAG_START = re.compile(rf"</?(?!(?:{'|'.join(_HIDDEN)})\b)(?:({_INLINE})\b|[a-z]\w*)", re.I)
_TIMES_ESCAPED = 3


def composed(text: str) -> str:
    """With accents joined to their letters and no-break spaces plain, which look no different."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def unescaped(text: str) -> str:
    """Only entities that end in a semicolon count, or `?a=1&copy=2` would gain a ©."""
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text)


def plain_text(text: str) -> str:
    return " ".join(plain_lines(text))


def plain_lines(text: str) -> list[str]:
    """A line for each block, without tags and entities, also where a feed escaped them again."""
    text = text.replace("\0", "").encode(errors="replace").decode()
    for _ in range(_TIMES_ESCAPED):
        if re.search(_TAG, text):
            text = _visible(text)
        elif re.search(_ENTITY, text):
            text = unescaped(text)
        else:
            break
    return [line for raw in composed(text).splitlines() if (line := " ".join(raw.split()))]


def category_path(levels: Iterable[str]) -> str:
    parts = (part.strip() for level in levels for part in level.split(">"))
    return CATEGORY_SEPARATOR.join(filter(None, parts))


def _visible(markup: str) -> str:
    from lxml import etree

    # Void tags cannot nest, so the parser's limit on depth cuts no text off.
    flat = _TAG_START.sub(lambda tag: "<img" if tag[1] else "\n<br", re.sub("[\r\n]", " ", markup))
    root = etree.HTML(f"<body>{flat}".encode(), _parser())
    etree.strip_elements(root, *_HIDDEN, with_tail=False)
    return etree.tostring(root, method="text", encoding="unicode")


@cache
def _parser() -> Any:
    from lxml import etree

    return etree.HTMLParser(encoding="utf-8", huge_tree=True)
