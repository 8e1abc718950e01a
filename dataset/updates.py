"""Two versions of the same products, row by row: where they differ, and how they merge."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from dataset.columns import LINK_COLUMNS, Columns, as_columns, as_series, positions
from dataset.normalize.currency_signs import kept_currency
from dataset.variants import flattened, nested

_VARIANT_COLUMNS = ("sku", "gtin", "price", "list_price", "available", "published")
"""A source may give variants without these. Their other fields follow from their options."""

_SUMMARY_COLUMNS = {"price": ("price", "list_price"), "available": ("available",)}
"""A product's columns that its variants decide, with the variants' fields that go with each."""


def differs(one: pd.Series | pa.Array, other: pd.Series | pa.Array) -> NDArray[np.bool_]:
    """Which cells are unequal, in columns of any type. A null equals only a null."""
    one, other = _combined(one), _combined(other)
    if pa.types.is_struct(one.type):
        return np.any(list(map(differs, one.flatten(), other.flatten(), strict=True)), axis=0)
    if not pa.types.is_list(one.type):
        unequal = pc.not_equal(one, other).fill_null(pc.xor(one.is_null(), other.is_null()))
        return unequal.to_numpy(zero_copy_only=False)
    unequal = differs(one.value_lengths(), other.value_lengths())
    rows = np.flatnonzero(~unequal)
    one, other = one.take(rows), other.take(rows)
    owners = one.value_parent_indices().to_numpy()
    unequal[rows[owners[differs(one.flatten(), other.flatten())]]] = True
    return unequal


def updated(
    stored: pd.DataFrame, incoming: pd.DataFrame, columns: Collection[str], keep_variants: bool
) -> Catalogue:
    """The `stored` products, with the `incoming` values of the named columns.

    With `keep_variants`, the incoming variants are not taken to be all that a product has.
    """
    old, new = as_columns(stored), as_columns(incoming)
    stated = {*columns, *LINK_COLUMNS} if "related" in columns else {*columns} - {*LINK_COLUMNS}
    merged = {name: new[name] if name in stated else old[name] for name in old}
    if "available" not in stated:  # it was false only because the product was unpublished
        merged["available"] = pc.if_else(old["published"], old["available"], None)
    earlier = flattened(old["variants"])
    given = _named_by_options(earlier, new, columns)
    if "variants" in columns:
        listed = _with_stored_fields(flattened(new["variants"]), earlier, columns)
        given = pa.concat_tables([given, listed])
    is_given = np.isin(earlier["row"].to_numpy(), given["row"].to_numpy())
    parts = [given]
    if keep_variants or "variants" not in columns:
        # Which variant has the product's new price is unknown, and so then are their own prices.
        untouched = earlier.filter(~is_given)
        for name in stated & _SUMMARY_COLUMNS.keys():
            untouched = _without(untouched, name, differs(old[name], merged[name]))
        parts.append(untouched)
    if keep_variants:
        parts.append(_unmentioned(earlier.filter(is_given), given))
    same_currency = kept_currency(stored["currency"], as_series(merged["currency"]))
    parts[1:] = (_without(part, "price", ~same_currency) for part in parts[1:])
    variants = pa.concat_tables(parts)
    merged["variants"] = nested(variants, len(stored))
    return Catalogue.from_columns("", merged)


def _named_by_options(stored: pa.Table, incoming: Columns, columns: Collection[str]) -> pa.Table:
    """The stored variants for which a product's only row stands, with that row's values.

    In a file that lists just one of a product's sizes, it looks like a simple product.
    """
    rows = stored["row"].to_numpy()
    fits = pc.list_value_length(incoming["variants"]).to_numpy()[rows] == 0
    is_named = np.zeros(len(rows), bool)
    for name in ("size", "colour"):
        fits &= ~differs(stored[name], incoming[name].take(rows))
        is_named |= pc.not_equal(stored[name], "").to_numpy()
    fits &= is_named
    named = stored.filter(fits & (np.bincount(rows, fits)[rows] == 1))
    for name in set(_VARIANT_COLUMNS) & set(columns) - {"published"}:
        named = _with(named, name, incoming[name].take(named["row"]))
    return named


def _without(variants: pa.Table, column: str, outdated: NDArray[np.bool_]) -> pa.Table:
    """With no value in the fields of a summary column, for the products that are `outdated`."""
    blank = outdated[variants["row"].to_numpy()]
    for field in _SUMMARY_COLUMNS[column]:
        variants = _with(variants, field, pc.if_else(blank, None, variants[field]))
    return variants


def _with_stored_fields(variants: pa.Table, stored: pa.Table, columns: Collection[str]) -> pa.Table:
    places = positions(_keys(variants), _keys(stored))
    earlier = stored.take(pa.array(places, mask=places < 0))
    for name in _VARIANT_COLUMNS:
        if name not in columns:
            variants = _with(variants, name, pc.if_else(places < 0, variants[name], earlier[name]))
    return variants


def _unmentioned(stored: pa.Table, incoming: pa.Table) -> pa.Table:
    """The stored variants that are not among their product's incoming ones, even renamed."""
    is_mentioned = positions(_keys(stored), _keys(incoming)) >= 0
    is_new = positions(_keys(incoming), _keys(stored)) < 0
    for code in ("sku", "gtin", "options"):
        renamed = incoming.filter(is_new & pc.not_equal(incoming[code], "").to_numpy())
        is_mentioned |= positions(_loose_keys(stored, code), _loose_keys(renamed, code)) >= 0
    return stored.filter(~is_mentioned)


def _keys(variants: pa.Table, field: str = "id") -> pa.ChunkedArray:
    parts = (variants[name].cast(pa.string()) for name in ("row", field))
    return pc.binary_join_element_wise(*parts, " ")


def _loose_keys(variants: pa.Table, field: str) -> pa.ChunkedArray:
    """Under which "250ML" is "250 ml"."""
    bare = pc.utf8_lower(pc.replace_substring(variants[field], " ", ""))
    return _keys(_with(variants, field, bare), field)


def _with(table: pa.Table, name: str, column: pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, column)


def _combined(column: pd.Series | pa.Array) -> pa.Array:
    cells = pa.array(column) if isinstance(column, pd.Series) else column
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
