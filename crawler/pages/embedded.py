"""The data that pages carry in their scripts, whose shape no shop can be trusted to keep."""

import json
import re
from contextlib import suppress
from typing import Any

import chompjs
import json_repair

from crawler.pages.markup import markup_lines
from dataset.normalize.text import unescaped
from dataset.platforms.fields import dig, each

_ESCAPED_MARKUP = re.compile(r"&(amp;#?\w+;|lt;/?\w)")
_WRAPPING = re.compile(r"(//|/\*)?\s?(<!\[CDATA\[|\]\]>)\s?(\*/)?|<!--|-->")
_MAX_REPAIRED = 200_000
_NOTHING_TO_CLEAN = re.compile(r"[\w.:/-]+")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LONE_SURROGATE_OR_NUL = re.compile("[\0\ud800-\udfff]")


def json_values(source: str) -> list[Any]:
    """The objects and arrays in JSON that may have debris around it, or mistakes in it."""
    with suppress(ValueError, RecursionError):
        return [json.loads(source, strict=False)]
    source = _WRAPPING.sub("", source if '"' in source else unescaped(source))
    with suppress(ValueError, RecursionError):
        return list(each(json_repair.loads(source[:_MAX_REPAIRED], skip_json_loads=True)))
    return []


def first_js_value(source: str) -> Any:
    with suppress(ValueError, RecursionError):
        return chompjs.parse_js_object(source, loader_kwargs={"strict": False})
    return None


def first(value: Any, *keys: str) -> str:
    """The first text at the end of a path of keys."""
    return next(filter(None, map(plain, dig(value, *keys))), "")


def plain(value: Any) -> str:
    return " ".join(plain_lines(value))


def plain_lines(value: Any) -> list[str]:
    """A value as text. Shops leave markup and entities in there, often escaped twice."""
    if isinstance(value, dict):
        value = value.get("@value")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return []
    if _NOTHING_TO_CLEAN.fullmatch(source := str(value)):
        return [source]
    source = _LONE_SURROGATE_OR_NUL.sub("", source)
    if _ESCAPED_MARKUP.search(source):
        source = unescaped(source)
    if _TAG.search(source):
        return markup_lines(source)
    return [line for raw in unescaped(source).splitlines() if (line := " ".join(raw.split()))]
