"""Numbers, money, counts and ratings, with either decimal mark."""

import math
import re
import unicodedata
from collections.abc import Iterable

from dataset.normalize.currency_signs import (
    CODE_BY_SIGN,
    SHARED_SIGNS,
    code_of_sign,
    is_currency_sign,
)

NO_VALUE = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"}
PLAIN_DECIMAL = r"[0-9]{1,15}(\.[0-9]+)?(e-[0-9]+)?"
"""Where the decimal mark is a point, any float parser reads this as `parse_decimal` does."""

_WITHOUT_CENTS = {"CLP", "COP", "HUF", "IDR", "ISK", "JPY", "KRW", "PYG", "VND"}
_WITH_THOUSANDTHS = {"BHD", "JOD", "KWD", "LYD", "OMR", "TND"}
_CURRENCY = r"(?:[^\d\s.,+−(-]{1,5}(?:(?<=\w)\.)?)"
_AMOUNT = re.compile(rf"({_CURRENCY}?)\s*(\+?[.,]?\d.*?)(?:[.,]-)?\s*({_CURRENCY}?)")
_GROUPING_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_FIRST_NUMBER = re.compile(rf"\d+(?:[.,]\d+|{_GROUPING_SPACE.pattern}\d+)*")
_RATING_SCALE = re.compile(r"\d\s*(?:(%)|(?:/|out of|of|von|sur|de|su|van|av|из)\s*(\d+))")
_NEGATIVE = re.compile(rf"({_CURRENCY}?\s?)[-−](.+)|()\((.+)\)|()(.*\d)-")
_NUMBER_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"\+?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
MAX_COUNT = 2**31 - 1
_MAX_PRICE = 1e12
_MAX_NUMBER_LENGTH = 400


class AmbiguousError(ValueError):
    """A text that reads two ways, which puts its whole column in doubt."""


def parse_decimal(text: str, mark: str | None, *, signed: bool = False) -> float | None:
    """`mark` decides a text such as 1,234 that reads two ways."""
    if text.casefold() in NO_VALUE:
        return None
    if mark == "." and re.fullmatch(PLAIN_DECIMAL, text):
        return float(text)
    readings = _readings(text)
    if not readings or (not signed and min(readings.values()) < 0):
        raise ValueError("is not a number" if signed else "is not a number of zero or more")
    if mark in readings:
        return readings[mark]
    if len(set(readings.values())) > 1:
        low, high = sorted(readings.values())
        raise AmbiguousError(
            f"could be {low:g} or {high:g}; write it without a thousands separator"
        )
    return next(iter(readings.values()))


def parse_count(text: str) -> int | None:
    # A count has no decimals, so a mark before three digits separates thousands.
    number = parse_decimal(text, mark="," if "." in text else ".")
    if number is None:
        return None
    if not number.is_integer() or number > MAX_COUNT:
        raise ValueError(f"is not a whole number up to {MAX_COUNT:,}")
    return int(number)


def decimal_mark(texts: Iterable[str], point_by_default: bool) -> str | None:
    """The decimal mark that a column's own cells prove, if they do."""
    marked = [text for text in texts if "." in text or "," in text]
    proven = {next(iter(found)) for found in map(_readings, marked) if len(found) == 1}
    if proven:
        return proven.pop() if len(proven) == 1 else None
    return "." if point_by_default and not any("," in text for text in marked) else None


def find_price(text: str, currency: str = "", mark: str | None = None) -> float | None:
    """The first amount in a text. None for zero too, which shops write when they will not say.

    An amount such as 1.299 reads two ways. The currency decides, or else the decimal `mark`
    that other amounts prove, which is empty if they prove none. Without it, a bare number is
    taken as written for machines.
    """
    from price_parser.parser import extract_price_text

    amount = (extract_price_text(text[:100]) or "").replace(" ", "").replace("€", ",")
    readings = _readings(amount)
    price = max(readings.values(), default=0)
    if len(set(readings.values())) > 1:
        currency = currency or currency_code(text)
        if currency in _WITH_THOUSANDTHS:
            price = min(readings.values())
        elif currency not in _WITHOUT_CENTS:
            is_for_machines = mark is None and re.fullmatch(PLAIN_DECIMAL, text)
            usual = "." if is_for_machines or currency == "GBP" else ""
            price = readings.get(mark or usual, price)
    return price if 0 < price < _MAX_PRICE else None


def find_count(text: str) -> int | None:
    count = max(_first_readings(text), default=math.inf)
    return int(count) if count <= MAX_COUNT else None


def find_rating(text: str, best: str = "") -> float | None:
    """Out of five, from a rating out of `best` or one with its own scale: "4 / 10", "80%"."""
    if own_scale := _RATING_SCALE.search(text):
        best = "100" if own_scale[1] else own_scale[2]
    stars, scale = (min(_first_readings(written), default=0) for written in (text, best))
    return round(stars * 5 / (scale or 5), 3) if 0 < stars <= (scale or 5) else None


def currency_code(text: str) -> str:
    """The ISO 4217 code that a price, sign or code names. Empty for a shared sign, such as `$`."""
    if text.casefold() in NO_VALUE or not text.strip("0123456789.,"):
        return ""
    if re.fullmatch("[A-Za-z]{3}", text):
        return CODE_BY_SIGN.get(text.lower(), text.upper())

    from price_parser.parser import extract_currency_symbol

    amount = _AMOUNT.fullmatch(text[:_MAX_NUMBER_LENGTH])
    signs = [*(amount.group(3, 1) if amount else ()), extract_currency_symbol(text, None) or ""]
    return next(filter(None, map(code_of_sign, signs)), "")


def currency_of(text: str) -> str:
    """`currency_code`, or else the sign that several currencies share."""
    amount = _AMOUNT.fullmatch(text[:_MAX_NUMBER_LENGTH])
    signs = amount.group(3, 1) if amount else [text]
    shared = (SHARED_SIGNS.get(sign.lower().rstrip("."), "") for sign in signs)
    return currency_code(text) or next(filter(None, shared), "")


def _first_readings(text: str) -> Iterable[float]:
    number = _FIRST_NUMBER.search(text)
    return _readings(number[0]).values() if number else ()


def _readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that makes sense of it."""
    if len(text) > _MAX_NUMBER_LENGTH:
        return {}
    text = unicodedata.normalize("NFKC", text)
    negative = _NEGATIVE.fullmatch(text)
    unsigned = "".join(negative.groups("")) if negative else text
    amount = _AMOUNT.fullmatch(unsigned.strip())
    if not amount or not all(map(is_currency_sign, amount.group(1, 3))):
        return {}
    bare = _GROUPING_SPACE.sub("", amount[2])
    readings = {}
    for mark, group in (".,", ",."):
        if _NUMBER_BY_DECIMAL_MARK[mark].fullmatch(bare):
            value = float(bare.replace(group, "").replace(mark, "."))
            readings[mark] = -value if negative else value
    return {mark: value for mark, value in readings.items() if math.isfinite(value)}
