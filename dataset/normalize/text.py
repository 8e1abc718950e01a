"""Shops' HTML as plain text."""

import html
import re
import unicodedata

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
    """Without tags and entities, also where a feed has escaped them once more."""
    for _ in range(_TIMES_ESCAPED):
        if re.search(_TAG, text):
            text = _visible(text)
        elif re.search(_ENTITY, text):
            text = unescaped(text)
        else:
            break
    return " ".join(composed(text).replace("\0", "").encode(errors="replace").decode().split())


def _visible(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser  # most files hold no tags

    # Tags that hold nothing cannot nest, and the parser's time grows with the square of the depth.
    flat = _TAG_START.sub(lambda tag: "<wbr" if tag[1] else " <br", markup)
    page = LexborHTMLParser(flat.encode(errors="replace"))
    page.strip_tags(_HIDDEN, recursive=True)
    return page.body.text() if page.body else ""
