"""Text, links and embedded data out of any HTML page."""

import html
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

import chompjs
import html_text
from parsel import Selector


def visible_text(page: Selector, css: str) -> list[str]:
    """The text of each element that matches and has any."""
    texts = (html_text.extract_text(node.root, guess_layout=False) for node in page.css(css))
    return [text for text in texts if text]


def first_text(page: Selector, css: str) -> str:
    return next(iter(visible_text(page, css)), "")


def plain(value: Any) -> str:
    """A value from embedded data as text. Shops leave markup and entities in there."""
    if not isinstance(value, str | int | float):
        return ""
    text = str(value)
    return html_text.extract_text(text, guess_layout=False) if "<" in text else _unescaped(text)


def web_url(base: str, href: Any) -> str:
    """`href` made absolute; empty unless it is an http or https address."""
    if not isinstance(href, str) or not href.strip():
        return ""
    try:
        url = urljoin(base, href.strip())
        return url if urlsplit(url).scheme in ("http", "https") else ""
    except ValueError:
        return ""


def js_object(source: str) -> Any:
    """The first object or array in JavaScript or sloppy JSON; None if there is none."""
    try:
        return chompjs.parse_js_object(source, loader_kwargs={"strict": False})
    except (ValueError, RecursionError):
        return None


def json_ld(page: Selector, kind: str) -> dict[str, Any]:
    """The page's first JSON-LD item of a schema.org type; empty if it has none."""
    scripts = page.css('script[type="application/ld+json"]::text, script#productMktData::text')
    for script in scripts.getall():
        for item in each(js_object(script)):
            if isinstance(item, dict) and kind in each(item.get("@type")):
                return item
    return {}


def each(value: Any) -> Iterator[Any]:
    """Embedded data gives none, one or a list of most things."""
    if isinstance(value, list):
        yield from value
    elif value is not None:
        yield value


def dig(value: Any, *keys: str) -> list[Any]:
    """Everything at the end of a path of keys, through any lists on the way."""
    found = list(each(value))
    for key in keys:
        found = [part for item in found if isinstance(item, dict) for part in each(item.get(key))]
    return found


def _unescaped(text: str) -> str:
    return " ".join(html.unescape(text).split())
