"""Texts as numbers and flags. Each parser raises ValueError with what is wrong."""

import math
import re
import unicodedata
from collections.abc import Iterable

NO_VALUE = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"}
_YES = "true yes y t x 1 1.0 instock available limitedavailability wahr ja vrai oui sí verdadero"
_NO = "false no n f 0 0.0 outofstock soldout unavailable discontinued falsch nein faux non falso"
_ORDERABLE = "preorder backorder onbackorder"
_FLAGS = dict.fromkeys(f"{_YES} {_ORDERABLE}".split(), True) | dict.fromkeys(_NO.split(), False)
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩₽₺₪฿]|[A-Z]{3}|kr\.?|zł|Kč)"
_ORNAMENTS = re.compile(rf"^{_CURRENCY}|{_CURRENCY}$|(?<=\d)[\s'’](?=\d{{3}}(?!\d))|[.,]-$")
_NEGATIVE = re.compile(rf"({_CURRENCY}?\s?)[-−](.+)|()\((.+)\)|()(.*\d)-")
_NUMBER_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"\+?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_MAX_COUNT = 2**31 - 1
_MAX_NUMBER_LENGTH = 400


def parse_flag(text: str) -> bool | None:
    if text.casefold() in NO_VALUE:
        return None
    flag = _FLAGS.get(re.sub(r"^https?://schema\.org/|[\s_-]", "", text.casefold()))
    if flag is None:
        raise ValueError("is neither true nor false")
    return flag


def parse_decimal(text: str, mark: str | None, *, signed: bool = False) -> float | None:
    """`mark` decides a text such as 1,234 that reads two ways."""
    if text.casefold() in NO_VALUE:
        return None
    readings = _readings(text)
    if not readings or (not signed and min(readings.values()) < 0):
        raise ValueError("is not a number" if signed else "is not a number of zero or more")
    if mark in readings:
        return readings[mark]
    if len(set(readings.values())) > 1:
        low, high = sorted(readings.values())
        raise ValueError(f"could be {low:g} or {high:g}; write it without a thousands separator")
    return next(iter(readings.values()))


def parse_count(text: str) -> int | None:
    # A count has no decimals, so a mark before three digits separates thousands.
    number = parse_decimal(text, mark="," if "." in text else ".")
    if number is None:
        return None
    if not number.is_integer() or number > _MAX_COUNT:
        raise ValueError(f"is not a whole number up to {_MAX_COUNT:,}")
    return int(number)


def decimal_mark(texts: Iterable[str], point_by_default: bool) -> str | None:
    """The decimal mark that a column's own cells prove, if they do."""
    marked = [text for text in texts if "." in text or "," in text]
    proven = {next(iter(found)) for found in map(_readings, marked) if len(found) == 1}
    if proven:
        return proven.pop() if len(proven) == 1 else None
    return "." if point_by_default and not any("," in text for text in marked) else None


def _readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that makes sense of it."""
    if len(text) > _MAX_NUMBER_LENGTH:
        return {}
    text = unicodedata.normalize("NFKC", text)
    negative = _NEGATIVE.fullmatch(text)
    unsigned = "".join(negative.groups("")) if negative else text
    bare = _ORNAMENTS.sub("", unsigned).strip()
    readings = {}
    for mark, group in (".,", ",."):
        if _NUMBER_BY_DECIMAL_MARK[mark].fullmatch(bare) and re.match(r"\+?[.,]?\d", bare):
            value = float(bare.replace(group, "").replace(mark, "."))
            readings[mark] = -value if negative else value
    return {mark: value for mark, value in readings.items() if math.isfinite(value)}
