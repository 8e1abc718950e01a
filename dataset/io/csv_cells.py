"""How lists and formula-like text are spelled in a CSV cell, in both directions."""

import re
from collections.abc import Iterable

FORMULA = r"^'*[=+\-@\t\r]"
"""Text that a spreadsheet would run, or that would be taken for such text behind its guard."""

GUARDED = r"""^(?:'+[=+\-@\t\r]|="[^"]*"$)"""
"""Cells that `unguard_formula` changes. Some programs write ="007" to keep the zeros."""

_BAR = re.compile(r"(?<!\\)(\\*+)\|")
_TRAILING_BACKSLASHES = re.compile(r"(?<!\\)\\++\Z")


def guard_formula(text: str) -> str:
    return f"'{text}"


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") else cell[2:-1]


def join_list(items: Iterable[str]) -> str:
    r"""Join with `|`. A bar in an item becomes `\|`, and backslashes before any bar are doubled."""
    *leading, last = [_BAR.sub(r"\1\1\\|", item) for item in items] or [""]
    return "|".join([*(_TRAILING_BACKSLASHES.sub(r"\g<0>\g<0>", item) for item in leading), last])


def split_list(cell: str) -> list[str]:
    first, *rest = _BAR.split(cell)
    items = [first]
    for backslashes, text in zip(rest[::2], rest[1::2], strict=True):
        kept, escaped = divmod(len(backslashes), 2)
        items[-1] += "\\" * kept
        if escaped:
            items[-1] += f"|{text}"
        else:
            items.append(text)
    return items
