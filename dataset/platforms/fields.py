"""Values out of JSON whose shape nobody guarantees."""

from collections.abc import Iterable, Iterator
from typing import Any

from dataset.normalize.numbers import MAX_COUNT, parse_decimal
from dataset.normalize.text import plain_text


def each(value: Any) -> Iterator[Any]:
    """JSON gives none, one or a list of most things."""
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


def codes(value: Any, *keys: str) -> list[str]:
    """The ids or addresses at the end of a path, as they are spelled."""
    found = (str(item).strip() for item in dig(value, *keys) if isinstance(item, str | int | float))
    return [item for item in found if item and item.isprintable()]


def code(value: Any, *keys: str) -> str:
    return next(iter(codes(value, *keys)), "")


def texts(value: Any, *keys: str) -> list[str]:
    """The texts at the end of a path, without their markup."""
    found = (item for item in dig(value, *keys) if isinstance(item, str | int | float))
    return [plain for item in found if (plain := plain_text(str(item)))]


def text(value: Any, *keys: str) -> str:
    return next(iter(texts(value, *keys)), "")


def number(value: Any) -> float | None:
    """A number of zero or more; None for anything else."""
    try:
        return parse_decimal(value.decode() if isinstance(value, bytes) else str(value), ".")
    except ValueError:
        return None


def count(value: Any) -> int | None:
    found = number(value)
    return int(found) if found is not None and found <= MAX_COUNT else None


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))
