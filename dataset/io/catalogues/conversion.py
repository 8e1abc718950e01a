"""A table's cells converted to the types of the catalogue columns."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from dataset import columns
from dataset.columns import COLUMNS, LINK_COLUMNS, Columns
from dataset.io import cells
from dataset.io.catalogues.layouts import split_unit
from dataset.io.cells import join_list
from dataset.io.headers import header_key
from dataset.io.table import Table
from dataset.normalize.availability import (
    UNPUBLISHED_STATUSES,
    find_availability,
    find_stock,
    parse_availability,
)
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.numbers import NO_VALUE, currency_code, currency_of
from dataset.normalize.options import MEASURE_UNITS, variant_with
from dataset.normalize.text import (
    MARKUP,
    UNCOMPOSED,
    category_path,
    composed,
    plain_text,
    unescaped,
)
from dataset.platforms.fields import distinct
from dataset.product import ALSO_SHOPPED
from dataset.variants import first_filled

_FREE_TEXT = ("title", "description", "brand")
_UNCLEAN = f"{MARKUP}|{UNCOMPOSED}"
_REFORMATTED_NUMBER = r"^\d+\.0$|^\d{1,3}([,.\x{a0}]\d{3})+$"
_LIST_LITERAL = r"^\[(?:['\"\d].*)?\]$"
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+""")


def typed_columns(table: Table, day: date, leave: Iterable[str] = ()) -> Columns:
    """The catalogue columns that the table has, except those that the caller will fill.

    Prices are those of `day`.
    """
    apart = {*leave, *LINK_COLUMNS, "variants"}
    typed = {
        name: typed_column(table, name) for name in COLUMNS if name in table and name not in apart
    }
    if not table.layout.is_clean:
        typed |= _prices(table, typed, day) | _currencies(table, typed) | _sizes(table)
    if "status" in table:
        is_hidden = is_any(table, "status", *UNPUBLISHED_STATUSES)
        typed["published"] = pc.and_not(typed.get("published", True), is_hidden)
    if "subcategory" in table and "categories" in typed:
        below = zip(
            typed["categories"].to_pylist(),
            free_text(table, "subcategory").to_pylist(),
            strict=True,
        )
        typed["categories"] = text_lists(
            distinct(category_path([path, level]) for path in paths or [""])
            for paths, level in below
        )
    if "related" in table and "related" not in leave:
        typed |= _links(table, typed["id"])
    return typed


def free_text(table: Table, column: str) -> pa.ChunkedArray:
    """Text without markup. What Shelfbridge wrote is text already, whatever it looks like."""

    def cleaned(text: str) -> str:
        return plain_text(text) if re.search(MARKUP, text) else composed(text)

    texts = table.text(column, joiner=" " if column == "description" else None)
    return texts if table.layout.is_clean else cells.map_matching(texts, _UNCLEAN, cleaned)


def text_lists(lists: Iterable[Iterable[str]]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(map(list, lists), cells.TEXT_LIST)])


def link_columns(links: Iterable[Iterable[tuple[str, str]]]) -> Columns:
    """From each product's targets, with their kinds."""
    pairs = list(map(list, links))
    return {
        "related": text_lists((target for target, _ in row) for row in pairs),
        "related_kinds": text_lists((kind for _, kind in row) for row in pairs),
    }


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


def typed_column(table: Table, column: str) -> pa.ChunkedArray:
    if column == "published":  # leniently, since a book's or a feed's is a date

        def is_published(text: str) -> bool:
            return find_availability(text) is not False and text.lower() not in UNPUBLISHED_STATUSES

        return cells.map_distinct(table.text(column), is_published, pa.bool_())
    match COLUMNS.get(column):
        case columns.TEXT_LIST:
            return category_lists(table, _lists(table, column))
        case columns.DECIMAL:
            return table.decimals(column)
        case columns.COUNT:
            return table.counts(column)
        case columns.FLAG:
            return table.parsed(column, parse_availability, pa.bool_())
    if column in ("image", "gtin") and table.is_list(column):
        return cells.as_text(pc.binary_join(pc.list_slice(table.lists(column), 0, 1), ""))
    if column == "currency" and not table.layout.is_clean:
        return table.parsed(column, lambda text: currency_code(text) or text, cells.TEXT)
    if column == "gtin":
        unclean = _REFORMATTED_NUMBER if table.layout.is_clean else "[^0-9]"
        return cells.map_matching(table.text(column), unclean, _barcode)
    if column in ("size", "colour", "gender"):
        texts = table.text(column, joiner=", ")
        return texts if table.layout.is_clean else cells.map_matching(texts, UNCOMPOSED, composed)
    return free_text(table, column) if column in _FREE_TEXT else table.text(column)


def is_any(table: Table, column: str, *words: str) -> pa.ChunkedArray:
    return pc.is_in(pc.utf8_lower(table.text(column)), pa.array(words))


def stock_column(table: Table) -> Columns:
    """For a table without `available`: from its stock, or else a status such as "Sold out"."""
    flags = pa.chunked_array([pa.nulls(len(table), pa.bool_())])
    for column, find in [("stock", find_stock), ("status", _stock_of_status)]:
        if column in table:
            found = cells.map_distinct(table.text(column, joiner=" "), find, pa.bool_())
            flags = pc.coalesce(flags, found)
    return {"available": flags} if flags.null_count < len(flags) else {}


def _stock_of_status(text: str) -> bool | None:
    """A status of 1 or "yes" says that a product is enabled, and nothing of its stock."""
    return find_availability(text) if re.search("(?i)stock|sold|available|order", text) else None


def option_columns(
    rows: int, options: Sequence[tuple[str | pa.ChunkedArray, pa.ChunkedArray]]
) -> Columns:
    """What each row's option names and values state; `variant_id` is made of the values."""
    parts = [pa.scalar(p, cells.TEXT) if isinstance(p, str) else p for o in options for p in o]
    blank = pa.chunked_array([pa.repeat(pa.scalar("", cells.TEXT), rows)])
    # No cell holds a NUL.
    joined = pc.binary_join_element_wise(*parts, blank, pa.scalar("\0", cells.TEXT))
    combinations = joined.unique()
    split = (combination.split("\0") for combination in combinations.to_pylist())
    variants = [variant_with(zip(texts[:-1:2], texts[1::2], strict=True)) for texts in split]
    index = pc.index_in(joined, combinations)

    def column(field: str) -> pa.ChunkedArray:
        return pc.take(pa.array([getattr(v, field) for v in variants], cells.TEXT), index)

    stated = {name: column(name) for name in ("options", "size", "colour", "pack_quantity")}
    return stated | {"variant_id": column("id")}


def first_categories(table: Table, *columns: str) -> Columns:
    """From the first of the columns that has any. Google's may hold a bare number instead."""

    def names_a_category(paths: Sequence[str]) -> bool:
        return bool(paths) and not paths[0].isdecimal() and paths[0] != "Uncategorized"

    choices = [table.lists(column).to_pylist() for column in columns if column in table]
    first = (next(filter(names_a_category, row), ()) for row in zip(*choices, strict=True))
    return {"categories": category_lists(table, text_lists(first))} if choices else {}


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


def _prices(table: Table, typed: Columns, day: date) -> Columns:
    """While a sale lasts, its price is the price, and the regular one is the list price."""

    def is_apart(column: str) -> bool:
        return column in table and table.headers.get(column) != table.headers.get("price")

    if "price" not in typed or table.columns.keys().isdisjoint({"list_price", "sale_price"}):
        return {}
    price = typed["price"]
    listed = typed["list_price"] if is_apart("list_price") else pc.if_else(False, price, None)
    if not is_apart("sale_price"):
        return {"list_price": listed}
    sale = table.decimals("sale_price")
    is_on = pc.and_(pc.greater(sale, 0), pc.less(sale, price).fill_null(True)).fill_null(False)
    for column, is_outside in [("sale_starts", pc.greater), ("sale_ends", pc.less)]:
        if column in table:
            days = table.parsed(column, partial(_day, _is_day_first(table)), pa.date32())
            is_unbound = pc.equal(table.text(column), "")
            is_on = pc.and_(is_on, pc.coalesce(pc.invert(is_outside(days, day)), is_unbound))
    return {
        "price": pc.if_else(is_on, sale, price),
        "list_price": pc.coalesce(listed, pc.if_else(is_on, price, None)),
    }


def _barcode(text: str) -> str:
    """Also where a spreadsheet took it for a number, and gave it decimals or separators."""
    return find_gtin(re.sub(r"[.,]00?$|[.,'](?=\d{3})", "", text)) or text


def _is_day_first(table: Table) -> bool:
    """Whether a spreadsheet has respelled the sales' dates so, as 03.02.2027 or 25/12/2027 show."""
    proof = r"^(?:\d\d?\.|(?:1[3-9]|[23]\d)[/-])\d"
    return any(cells.any_match(table.text(c), proof) for c in ("sale_starts", "sale_ends"))


def _day(is_day_first: bool, text: str) -> date | None:
    if text.casefold() in NO_VALUE:
        return None
    try:
        if text[4:5] == "-" and text[:4].isdecimal():
            return date.fromisoformat(text[:10])
        is_day_first &= not text[:4].isdecimal()
        return parser.parse(text, dayfirst=is_day_first, ignoretz=True).date()
    except (ValueError, OverflowError):
        raise ValueError("is not a date") from None


def _currencies(table: Table, typed: Columns) -> Columns:
    """From the column, else a code in the price, else its header, else a sign such as `$`."""
    if "price" not in table:
        return {}
    stated = typed.get("currency", table.text("currency"))
    if pc.all(pc.not_equal(stated, "")).as_py():
        return {}
    in_header = currency_of(split_unit(table.headers["price"])[1])

    def currency(price: str) -> str:
        if price and not any(map(str.isdigit, price)):  # such as POA
            return in_header
        return currency_code(price) or in_header or currency_of(price)

    prices = table.text("price")
    if not in_header and not cells.any_match(prices, "[^0-9.,]"):
        return {}
    currencies = first_filled(stated, cells.map_distinct(prices, currency, cells.TEXT))
    return {"currency": currencies} if cells.any_match(currencies, ".") else {}


def _sizes(table: Table) -> Columns:
    """The size, or else the weight. A bare number takes the unit of its header or its row."""
    sizes = []
    for column in filter(table.__contains__, ("size", "weight")):
        texts, header = table.text(column, joiner=", "), table.headers[column]
        is_count = header_key(header) == "packquantity"
        is_bare = pc.match_substring_regex(texts, r"^[\d.,]+$")
        if unit := split_unit(header)[1] or "pack" * is_count:
            texts = pc.replace_substring_regex(texts, r"^([\d.,]+)$", rf"\1 {unit}")
        else:
            units = table.text("unit", joiner=" ")
            is_measure = pc.is_in(pc.utf8_lower(units), pa.array(MEASURE_UNITS))
            measured = pc.binary_join_element_wise(texts, units, pa.scalar(" ", cells.TEXT))
            if column == "weight":  # without a unit it says nothing
                texts = pc.if_else(is_bare, "", texts)
            texts = pc.if_else(pc.and_(is_bare, is_measure), measured, texts)
        sizes.append(texts)
    return {"size": first_filled(*sizes)} if sizes else {}


def _lists(table: Table, column: str) -> pa.ChunkedArray:
    if table.layout.is_clean or table.is_list(column):
        return table.lists(column)
    return cells.as_lists(cells.map_matching(table.text(column), _LIST_LITERAL, _from_list_literal))


def _from_list_literal(literal: str) -> str:
    """A list as pandas or JSON spell it in a cell, ['a', 'b'], as a|b."""
    with suppress(ValueError, SyntaxError):
        items = _QUOTED.findall(literal[1:-1])
        return join_list(ast.literal_eval(item) if item[0] in "'\"" else item for item in items)
    return literal


def _links(table: Table, ids: pa.ChunkedArray) -> Columns:
    related, stated_kinds = _lists(table, "related"), _lists(table, "related_kinds")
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
