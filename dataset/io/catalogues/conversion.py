"""A table's cells converted to the types of the catalogue columns."""

import re
from collections.abc import Iterable
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from dataset import columns
from dataset.columns import COLUMNS, LINK_COLUMNS, Columns
from dataset.io import cells
from dataset.io.catalogues.lists import category_lists, lists_in, related_columns, text_lists
from dataset.io.catalogues.options import size_column
from dataset.io.catalogues.prices import currency_column, sale_columns
from dataset.io.table import Table
from dataset.normalize.availability import (
    UNPUBLISHED_STATUSES,
    find_availability,
    find_stock,
    parse_availability,
)
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.numbers import currency_code
from dataset.normalize.text import (
    MARKUP,
    UNCOMPOSED,
    category_path,
    composed,
    plain_text,
)
from dataset.platforms.fields import distinct

_FREE_TEXT = ("title", "description", "brand")
_UNCLEAN = f"{MARKUP}|{UNCOMPOSED}"
_REFORMATTED_NUMBER = r"^\d+\.0$|^\d{1,3}([,.\x{a0}]\d{3})+$"


def typed_columns(table: Table, day: date, leave: Iterable[str] = ()) -> Columns:
    """The catalogue columns that the table has, except those that the caller will fill.

    Prices are those of `day`.
    """
    apart = {*leave, *LINK_COLUMNS, "variants"}
    typed = {
        name: typed_column(table, name) for name in COLUMNS if name in table and name not in apart
    }
    if not table.layout.is_clean:
        typed |= (
            sale_columns(table, typed, day) | currency_column(table, typed) | size_column(table)
        )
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
        typed |= related_columns(table, typed["id"])
    return typed


def free_text(table: Table, column: str) -> pa.ChunkedArray:
    """Text without markup. What Shelfbridge wrote is text already, whatever it looks like."""

    def cleaned(text: str) -> str:
        return plain_text(text) if re.search(MARKUP, text) else composed(text)

    texts = table.text(column, joiner=" " if column == "description" else None)
    return texts if table.layout.is_clean else cells.map_matching(texts, _UNCLEAN, cleaned)


def typed_column(table: Table, column: str) -> pa.ChunkedArray:
    if column == "published":  # leniently, since a book's or a feed's is a date

        def is_published(text: str) -> bool:
            return find_availability(text) is not False and text.lower() not in UNPUBLISHED_STATUSES

        return cells.map_distinct(table.text(column), is_published, pa.bool_())
    match COLUMNS.get(column):
        case columns.TEXT_LIST:
            return category_lists(table, lists_in(table, column))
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


def _barcode(text: str) -> str:
    """Also where a spreadsheet took it for a number, and gave it decimals or separators."""
    return find_gtin(re.sub(r"[.,]00?$|[.,'](?=\d{3})", "", text)) or text
