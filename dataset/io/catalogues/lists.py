"""The columns that hold a list for each product: its categories and its links."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import Columns
from dataset.io import cells
from dataset.io.cells import join_list
from dataset.io.table import Table
from dataset.normalize.text import (
    category_path,
    composed,
    unescaped,
)
from dataset.product import ALSO_SHOPPED

_LIST_LITERAL = r"^\[(?:['\"\d].*)?\]$"
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+""")


def text_lists(lists: Iterable[Iterable[str]]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(map(list, lists), cells.TEXT_LIST)])


def category_lists(table: Table, lists: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each path in one spelling, and once."""

    def spelled(path: str) -> str:
        clean = path if table.layout.is_clean else composed(unescaped(unescaped(path)))
        return category_path([clean])

    lists = cells.map_items(lists, lambda paths: cells.map_distinct(paths, spelled, cells.TEXT))
    lengths, paths = _lengths(lists), pc.list_flatten(lists).combine_chunks()
    rows = np.repeat(np.arange(len(lists)), lengths)
    pairs = rows * (len(paths) + 1) + paths.dictionary_encode().indices.to_numpy()
    is_first = np.zeros(len(paths), dtype=bool)
    is_first[np.unique(pairs, return_index=True)[1]] = True
    return _kept(paths, lengths, is_first & np.asarray(pc.not_equal(paths, "")))


def first_categories(table: Table, *columns: str) -> Columns:
    """From the first of the columns that has any. Google's may hold a bare number instead."""

    def names_a_category(paths: Sequence[str]) -> bool:
        return bool(paths) and not paths[0].isdecimal() and paths[0] != "Uncategorized"

    choices = [table.lists(column).to_pylist() for column in columns if column in table]
    first = (next(filter(names_a_category, row), ()) for row in zip(*choices, strict=True))
    return {"categories": category_lists(table, text_lists(first))} if choices else {}


def link_columns(links: Iterable[Iterable[tuple[str, str]]]) -> Columns:
    """From each product's targets, with their kinds."""
    pairs = list(map(list, links))
    return {
        "related": text_lists((target for target, _ in row) for row in pairs),
        "related_kinds": text_lists((kind for _, kind in row) for row in pairs),
    }


def links_by_kind(
    table: Table, kinds: dict[str, str], split: Callable[[str], list[str]]
) -> Columns:
    """From one column for each kind."""
    if table.columns.keys().isdisjoint(kinds):
        return {}
    rows = zip(*(table.text(column).to_pylist() for column in kinds), strict=True)
    return link_columns(
        [(t, kind) for cell, kind in zip(row, kinds.values(), strict=True) for t in split(cell)]
        for row in rows
    )


def related_columns(table: Table, ids: pa.ChunkedArray) -> Columns:
    related, stated_kinds = lists_in(table, "related"), lists_in(table, "related_kinds")
    if not table.layout.is_clean:
        related = _split_further(related, ids)
    lengths, kind_lengths = _lengths(related), _lengths(stated_kinds)
    for record in np.flatnonzero((kind_lengths > 0) & (kind_lengths != lengths))[:1]:
        problem = f"{kind_lengths[record]} related_kinds for {lengths[record]} related ids"
        raise table.error(int(record), problem)
    targets = pc.list_flatten(related).combine_chunks()
    kinds = pa.repeat(ALSO_SHOPPED, len(targets))
    if kind_lengths.any():
        stated = pc.list_flatten(stated_kinds).combine_chunks()
        stated = pc.if_else(pc.equal(stated, ""), ALSO_SHOPPED, stated)
        kinds = pc.replace_with_mask(kinds, np.repeat(kind_lengths > 0, lengths), stated)
    named = np.asarray(pc.not_equal(targets, ""))
    return {
        "related": _kept(targets, lengths, named),
        "related_kinds": _kept(kinds, lengths, named),
    }


def lists_in(table: Table, column: str) -> pa.ChunkedArray:
    if table.layout.is_clean or table.is_list(column):
        return table.lists(column)
    return cells.as_lists(cells.map_matching(table.text(column), _LIST_LITERAL, _from_list_literal))


def _from_list_literal(literal: str) -> str:
    """A list as pandas or JSON spell it in a cell, ['a', 'b'], as a|b."""
    with suppress(ValueError, SyntaxError):
        items = _QUOTED.findall(literal[1:-1])
        return join_list(ast.literal_eval(item) if item[0] in "'\"" else item for item in items)
    return literal


def _split_further(related: pa.ChunkedArray, ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """People also separate ids by commas, semicolons or spaces, unless ids hold them."""

    items = pc.list_flatten(related)
    marks = "".join(m for m in ",;\n " if cells.any_match(items, m) and not cells.any_match(ids, m))
    if not marks:
        return related
    split = re.compile(f"[{marks}]").split
    return text_lists(
        (p.strip() for item in row for p in split(item)) for row in related.to_pylist()
    )


def _lengths(lists: pa.ChunkedArray) -> np.ndarray:
    return pc.list_value_length(lists).to_numpy()


def _kept(items: pa.Array, lengths: np.ndarray, keep: np.ndarray) -> pa.ChunkedArray:
    """Lists of the given lengths, less the items that are not to be kept."""
    if not keep.all():
        rows = np.repeat(np.arange(len(lengths)), lengths)
        items, lengths = items.filter(keep), np.bincount(rows[keep], minlength=len(lengths))
    return pa.chunked_array([cells.lists_of(items, lengths)])
