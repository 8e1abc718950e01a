"""Cells of any type as Arrow text or lists of text, and how CSV spells lists and formulas."""

import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pa.large_string()
TEXT_LIST = pa.list_(pa.string())
_LISTS = (list, tuple, np.ndarray)
_NAMING_KEYS = ("id", "name", "url", "src")

FORMULA = r"^'*[=+\-@\t\r]"
"""Text that a spreadsheet would run, or that would be taken for such text behind its guard."""

GUARDED = r"""^(?:'+[=+\-@\t\r]|="[^"]*"$)"""
"""Cells that `unguard_formula` changes. Some programs write ="007" to keep the zeros."""

FORMULA_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!")

_BAR = re.compile(r"(?<!\\)(\\*+)\|")
_TRAILING_BACKSLASHES = re.compile(r"(?<!\\)\\++\Z")


def from_values(cells: Sequence[Any]) -> pa.Array:
    """Python values as text or, if any is a list, as lists of text."""
    types = set(map(type, cells)) - {type(None)}
    has_lists = any(issubclass(found, _LISTS) for found in types)
    if types <= {str} or types == {list}:
        try:
            return pa.array(cells, TEXT_LIST if has_lists else TEXT)
        except pa.ArrowException, UnicodeError:
            pass
    if has_lists:
        return pa.array(map(_items, cells), TEXT_LIST)
    return pa.array(map(text_of, cells), TEXT)


def as_json(cells: Sequence[Any]) -> pa.Array:
    """Lists of records as JSON text, in which nothing of a record is lost."""

    def spelled(cell: Any) -> Any:
        if not isinstance(cell, _LISTS):
            return cell
        return json.dumps(list(cell), default=text_of) if len(cell) else None

    return from_values(list(map(spelled, cells)))


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.encode(errors="replace").decode()  # half a surrogate pair cannot be stored
    if isinstance(cell, float):
        return "" if math.isnan(cell) else str(int(cell) if cell.is_integer() else cell)
    if isinstance(cell, dict):
        return next((text_of(cell[key]) for key in (*_NAMING_KEYS, *cell) if key in cell), "")
    if isinstance(cell, _LISTS):
        return " > ".join(map(text_of, cell))  # a list within a list is a category's path
    return "" if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)


def is_list(column: pa.Array | pa.ChunkedArray) -> bool:
    return hasattr(column.type, "value_field")


def any_match(texts: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without space around it, and empty where there is no value."""
    if pa.types.is_floating(column.type):
        # Ids in a column with gaps arrive as floats, which Arrow would spell 8.3e+12.
        return map_distinct(column.cast(TEXT).cast(pa.float64()), text_of, TEXT)
    if pa.types.is_struct(column.type):
        column = pa.chunked_array([from_values(column.to_pylist())])
    return pa.chunked_array([_trimmed(chunk.cast(TEXT)) for chunk in column.chunks], TEXT)


def as_lists(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not is_list(column):
        column = as_text(column)
        if any_match(column, r"\\\|"):
            column = map_distinct(column, _items, TEXT_LIST)
        else:
            column = pc.split_pattern(pc.if_else(pc.equal(column, ""), None, column), "|")
    elif pa.types.is_nested(column.type.value_type):
        column = pa.chunked_array([from_values(column.to_pylist())])
    return map_items(column, as_text)


def map_items(
    lists: pa.ChunkedArray, change: Callable[[pa.ChunkedArray], pa.ChunkedArray]
) -> pa.ChunkedArray:
    items = change(pc.list_flatten(lists)).combine_chunks()
    return pa.chunked_array([lists_of(items, pc.list_value_length(lists).fill_null(0).to_numpy())])


def lists_of(items: pa.Array, lengths: np.ndarray) -> pa.ListArray:
    ends = pa.array(np.concatenate([[0], lengths.cumsum()]), pa.int32())
    return pa.ListArray.from_arrays(ends, items.cast(pa.string()))


def map_distinct(
    column: pa.ChunkedArray, function: Callable[[Any], Any], result: pa.DataType
) -> pa.ChunkedArray:
    """A Python function of every cell, called once for each distinct one."""
    distinct = column.unique()
    results = pa.array(map(function, distinct.to_pylist()), result)
    return pc.take(results, pc.index_in(column, distinct))


def map_matching(
    texts: pa.ChunkedArray, pattern: str, function: Callable[[str], str]
) -> pa.ChunkedArray:
    """Only the texts that match go through Python; in most files that is none."""
    chunks = []
    for chunk in texts.chunks:
        matches = pc.match_substring_regex(chunk, pattern)
        if matches.true_count:
            changed = map_distinct(pa.chunked_array([chunk.filter(matches)]), function, chunk.type)
            chunk = pc.replace_with_mask(chunk, matches, changed.combine_chunks())
        chunks.append(chunk)
    return pa.chunked_array(chunks, texts.type)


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


def _trimmed(texts: pa.Array) -> pa.Array:
    texts = texts.fill_null("") if texts.null_count else texts
    characters = texts.buffers()[2]
    if characters and not np.frombuffer(characters, np.uint8).all():
        texts = pc.replace_substring(texts, "\0", "")  # PostgreSQL cannot store a NUL
    trimmed = pc.utf8_trim_whitespace(texts)
    return texts if trimmed.equals(texts) else trimmed  # sharing the buffer halves the memory


def _items(cell: Any) -> list[str]:
    if isinstance(cell, _LISTS):
        return list(map(text_of, cell))
    return split_list(text) if (text := text_of(cell)) else []
