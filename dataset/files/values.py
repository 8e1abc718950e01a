"""Raw cells as typed values. Each parser raises ValueError with what is wrong."""

import math
import re
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from dataset.files.csv_cells import split_list

_NO_VALUE = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"}
_FLAGS = {
    **dict.fromkeys(["true", "yes", "y", "1", "1.0", "in stock", "in_stock"], True),
    **dict.fromkeys(["false", "no", "n", "0", "0.0", "out of stock", "out_of_stock"], False),
}
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩₽₺₪฿]|[A-Z]{3}|kr\.?|zł|Kč)"
_ORNAMENTS = re.compile(rf"^{_CURRENCY}|{_CURRENCY}$|(?<=\d)[\s'’](?=\d{{3}}(?!\d))")
_NUMBER_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"\+?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_MAX_COUNT = 2**31 - 1


def parse_text(cell: Any) -> str:
    if isinstance(cell, str):
        # Neither a NUL nor half of a surrogate pair can be stored.
        return cell.replace("\0", "").encode(errors="replace").decode().strip()
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, dict | list | tuple | bytes | np.ndarray):
        raise ValueError("is not text")
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def parse_list(cell: Any) -> list[str]:
    if isinstance(cell, list | tuple | np.ndarray):
        return [parse_text(item) for item in cell]
    text = parse_text(cell)
    return [item.strip() for item in split_list(text)] if text else []


def parse_flag(cell: Any) -> bool | None:
    text = parse_text(cell).casefold()
    if text in _NO_VALUE:
        return None
    if text not in _FLAGS:
        raise ValueError("is neither true nor false")
    return _FLAGS[text]


def parse_decimal(cell: Any, mark: str | None) -> float | None:
    """A number that is not negative. `mark` decides a text such as 1,234 that reads two ways."""
    if isinstance(cell, Real):
        cell, mark = str(cell), "."
    text = parse_text(cell)
    if text.casefold() in _NO_VALUE:
        return None
    readings = _readings(text)
    if not readings:
        raise ValueError("is not a number of zero or more")
    if mark in readings:
        return readings[mark]
    if len(set(readings.values())) > 1:
        low, high = sorted(readings.values())
        raise ValueError(f"could be {low:g} or {high:g}; write it without a thousands separator")
    return next(iter(readings.values()))


def parse_count(cell: Any) -> int | None:
    # A count has no decimals, so a mark before three digits separates thousands.
    number = parse_decimal(cell, mark="," if "." in parse_text(cell) else ".")
    if number is None:
        return None
    if not number.is_integer() or number > _MAX_COUNT:
        raise ValueError(f"is not a whole number up to {_MAX_COUNT:,}")
    return int(number)


def decimal_mark(cells: Iterable[Any], point_by_default: bool) -> str | None:
    """The decimal mark that a column's own cells prove, if they do."""
    texts = {cell.strip() for cell in cells if isinstance(cell, str)}
    proven = {next(iter(found)) for found in map(_readings, texts) if len(found) == 1}
    if proven:
        return proven.pop() if len(proven) == 1 else None
    return "." if point_by_default and not any("," in text for text in texts) else None


def _readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that makes sense of it."""
    bare = _ORNAMENTS.sub("", text).strip()
    readings = {}
    for mark, group in (".,", ",."):
        if _NUMBER_BY_DECIMAL_MARK[mark].fullmatch(bare) and re.match(r"\+?[.,]?\d", bare):
            readings[mark] = float(bare.replace(group, "").replace(mark, "."))
    return {mark: value for mark, value in readings.items() if math.isfinite(value)}
