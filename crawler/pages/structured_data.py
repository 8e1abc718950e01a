"""A page's schema.org items. JSON-LD and microdata come out in one shape, JSON-LD's."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import json_repair

from crawler.pages.dom import Node, Page, ancestors, attribute, lines
from dataset.normalize.text import plain_lines, unescaped
from dataset.platforms.fields import dig, each
from dataset.shallow_json import ShallowDecoder

Item = dict[str, Any]

_WRAPPERS = ("@graph", "mainEntity", "breadcrumb", "object")
_REFERENCE_KEYS = {"@id", "@type", "@context", "name", "url"}
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "data": "value", "input": "value"}
_NAMED_BY_TEXT = {"name", "brand", "manufacturer", "category", "model"}
_WRAPPING = re.compile(r"(//|/\*)?\s?(<!\[CDATA\[|\]\]>)\s?(\*/)?|<!--|-->")
_MAX_REPAIRED = 200_000
_NOTHING_TO_CLEAN = re.compile(r"[\w.:/-]+")


def json_ld(page: Page) -> list[Item]:
    """The items that the page is about, with their references to each other filled in."""
    sources = (s.text or "" for s in page.scripts if _is_json_ld(s))
    items = [item for source in sources for item in _unwrapped(json_values(source))]
    _resolve_references(page, items)
    return items


def _resolve_references(page: Page, items: list[Item]) -> None:
    """In place and at any depth, so items may come to hold each other."""
    described: dict[str, Item] = {}
    mentions: list[tuple[str, Item]] = []
    parts: list[Any] = list(items)
    for part in parts:
        values = part.values() if isinstance(part, dict) else part
        parts += [value for value in values if isinstance(value, dict | list)]
        if _has_id(part):
            key = page.absolute(part["@id"]) if part["@id"].startswith("#") else part["@id"]
            described[key] = part | described.get(key, {})
            mentions.append((key, part))
    for key, part in mentions:
        # Shops also give one id to different things, so only a bare mention is a reference.
        if part.keys() <= _REFERENCE_KEYS:
            part.update(described[key] | part)


def microdata(page: Page) -> list[Item]:
    """The outermost items. Each has its element under `@node`."""
    items: dict[Node, Item] = {}
    outermost = []
    for node in page.select(itemscope="", itemtype="", itemprop=""):
        given = node.attrib
        properties = (given.get("itemprop") or "").split()
        owner = next((items[a] for a in ancestors(node) if a in items), None)
        value: Any
        if "itemscope" in given or "itemtype" in given:
            value = items[node] = {"@type": (given.get("itemtype") or "").split(), "@node": node}
            if owner is None or not properties or "mainEntity" in properties:
                outermost.append(value)
        elif owner is not None and "review" in map(term, owner["@type"]):
            continue  # no field comes from a review, and a page may have hundreds
        else:
            value = _value(node, properties)
        if owner is None and outermost and _spans_page(outermost[0]):
            owner = outermost[0]
        for name in properties if owner is not None and owner is not value else ():
            owner.setdefault(name, []).append(value)  # type: ignore[union-attr]
    return outermost


def of_type(items: list[Any], *types: str) -> list[Item]:
    wanted = {name.lower() for name in types}
    return [item for item in items if wanted.intersection(map(term, dig(item, "@type")))]


def term(value: Any) -> str:
    """`instock` for `https://schema.org/InStock` and its other spellings."""
    return re.split(r"[/:#]", str(value).rstrip("/"))[-1].lower()


def _is_json_ld(script: Node) -> bool:
    return "ld+json" in attribute(script, "type").lower() or script.get("id") == "productMktData"


def _has_id(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("@id"), str)


def _unwrapped(value: Any) -> Iterator[Item]:
    for part in each(value):
        if isinstance(part, list):
            yield from _unwrapped(part)
        elif isinstance(part, dict):
            yield part
            yield from _unwrapped([part.get(key) for key in _WRAPPERS if key in part])


def _spans_page(item: Item) -> bool:
    return item["@node"].tag in ("html", "body")


def _value(node: Node, properties: list[str]) -> str:
    if content := attribute(node, "content"):
        return content
    source = _VALUE_ATTRIBUTES.get(node.tag)
    if source and not (node.tag == "a" and _NAMED_BY_TEXT.intersection(properties)):
        return attribute(node, source)
    return "\n".join(lines(node))


def json_values(source: str) -> list[Any]:
    """The objects and arrays in JSON that may have debris around it, or mistakes in it."""
    with suppress(ValueError, RecursionError):
        return [json.loads(source, cls=ShallowDecoder, strict=False)]
    source = _WRAPPING.sub("", source if '"' in source else unescaped(source))
    with suppress(ValueError, RecursionError):
        return list(each(json_repair.loads(source[:_MAX_REPAIRED], skip_json_loads=True)))
    return []


def first(value: Any, *keys: str) -> str:
    """The first text at the end of a path of keys."""
    return next(filter(None, map(plain, dig(value, *keys))), "")


def plain(value: Any) -> str:
    return " ".join(lines_of(value))


def lines_of(value: Any) -> list[str]:
    """A value as text. Shops leave markup and entities in there, often escaped twice."""
    if isinstance(value, dict):
        value = value.get("@value")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return []
    source = str(value)
    return [source] if _NOTHING_TO_CLEAN.fullmatch(source) else plain_lines(source)
