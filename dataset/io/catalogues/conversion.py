"""The usual headers of the catalogue columns, and a table's cells converted to their types."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset import columns
from dataset.columns import COLUMNS, LINK_COLUMNS, REQUIRED_COLUMNS, Columns
from dataset.io import cells
from dataset.io.cells import join_list
from dataset.io.headers import Layout, aliases
from dataset.io.table import Table
from dataset.normalize.availability import parse_availability
from dataset.normalize.barcodes import find_gtin
from dataset.normalize.numbers import currency_code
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

USUAL_HEADERS = aliases(
    id="id, product id, item id, asin, parent asin, sku, product sku, item sku, product code, "
    "item code, stock code, item number, item no, article number, product number, handle, uniq id",
    title="title, product title, product name, name, item name, item title",
    description="description, product description, long description, item description, "
    "body html, short description, desc, summary",
    brand="brand, brand name, product brand, brands, vendor, manufacturer",
    categories="categories, category, category path, product category, product categories, "
    "category name, breadcrumbs, product type, department",
    subcategory="subcategory",
    related="related, related ids, related products, related items, related skus, "
    "also shopped, customers also shopped, also viewed, also bought, recommendations",
    related_kinds="related kinds",
    price="price, current price, selling price, unit price, retail price, regular price, "
    "list price, price amount, price value, price usd, price eur, price gbp",
    currency="currency, currency code, price currency",
    sku="sku, product sku, item sku",
    gtin="gtin, gtin13, ean, ean13, upc, barcode, isbn",
    model="model, model number, mpn, part number",
    url="url, product url, link, permalink, product link",
    image="image, image url, image link, image src, images, image urls, thumbnail",
    rating="rating, average rating, avg rating, stars",
    review_count="review count, reviews count, number of reviews, num reviews, rating count",
    listing_rank="listing rank",
    available="available, in stock, is in stock, availability",
    variant_of="variant of, item group id, parent sku",
)

TABLE = Layout("table", USUAL_HEADERS, REQUIRED_COLUMNS)

_OWN_SIGNATURE = list(COLUMNS)[: list(COLUMNS).index("size")]
OWN = Layout(
    "Shelfbridge", {name: [name] for name in _OWN_SIGNATURE}, REQUIRED_COLUMNS, _OWN_SIGNATURE
)
"""What Shelfbridge wrote, which needs no cleaning."""

_FREE_TEXT = ("title", "description", "brand")
_UNCLEAN = f"{MARKUP}|{UNCOMPOSED}"
_LIST_LITERAL = r"^\[(?:['\"\d].*)?\]$"
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+""")


def typed_columns(table: Table, leave: Iterable[str] = ()) -> Columns:
    """The catalogue columns that the table has, except those that the caller will fill."""
    names = [name for name in COLUMNS if name in table and name not in {*leave, *LINK_COLUMNS}]
    typed = {name: _typed(table, name) for name in names}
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
    if "price" in table and "currency" not in table:
        currencies = table.parsed("price", currency_code, cells.TEXT)
        if cells.any_match(currencies, "."):
            typed["currency"] = currencies
    if "related" in table and "related" not in leave:
        typed |= _links(table, typed["id"])
    return typed


def free_text(table: Table, column: str) -> pa.ChunkedArray:
    """Text without markup. What Shelfbridge wrote is text already, whatever it looks like."""

    def cleaned(text: str) -> str:
        return plain_text(text) if re.search(MARKUP, text) else composed(text)

    texts = table.text(column, joiner=" " if column == "description" else None)
    return texts if table.layout is OWN else cells.map_matching(texts, _UNCLEAN, cleaned)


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
        clean = path if table.layout is OWN else composed(unescaped(unescaped(path)))
        return category_path([clean])

    lists = cells.map_items(lists, lambda paths: cells.map_distinct(paths, spelled, cells.TEXT))
    lengths, paths = _lengths(lists), pc.list_flatten(lists).combine_chunks()
    rows = np.repeat(np.arange(len(lists)), lengths)
    pairs = rows * (len(paths) + 1) + paths.dictionary_encode().indices.to_numpy()
    is_first = np.zeros(len(paths), dtype=bool)
    is_first[np.unique(pairs, return_index=True)[1]] = True
    return _kept(paths, lengths, is_first & np.asarray(pc.not_equal(paths, "")))


def _typed(table: Table, column: str) -> pa.ChunkedArray:
    match COLUMNS[column]:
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
    if column == "currency" and table.layout is not OWN:
        return table.parsed(column, lambda text: currency_code(text) or text, cells.TEXT)
    if column == "gtin" and table.layout is not OWN:
        return cells.map_matching(table.text(column), r"[\s-]", lambda t: find_gtin(t) or t)
    return free_text(table, column) if column in _FREE_TEXT else table.text(column)


def _lists(table: Table, column: str) -> pa.ChunkedArray:
    if table.layout is OWN or table.is_list(column):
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
    if table.layout is not OWN:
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
