"""Tables that no platform wrote: anybody's own, and Shelfbridge's."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import (
    PRODUCT_PREFIX,
    SUMMARY_COLUMNS,
    VARIANT_SCHEMA,
    Columns,
    as_frame,
    complete,
    positions,
    variant_lists,
)
from dataset.io import cells
from dataset.io.catalogues.conversion import stock_column, typed_column, typed_columns
from dataset.io.catalogues.exports import woocommerce
from dataset.io.catalogues.layouts import TABLE, USUAL_HEADERS
from dataset.io.catalogues.options import option_columns
from dataset.io.formats.records import table_from_records
from dataset.io.headers import TableSpec
from dataset.io.table import Table
from dataset.normalize.options import variant_with
from dataset.platforms.fields import text
from dataset.shallow_json import ShallowDecoder
from dataset.variants import first_filled, nested, with_replaced_variants

_OPTIONS = {"colour": "Colour", "size": "Size"}
_LISTED_VARIANT = replace(
    TABLE,
    columns=USUAL_HEADERS
    | {"id": ["id", "variant id"], "options": [*USUAL_HEADERS["options"], "title", "name"]},
    required=(),
    nested=(),
)
_OWN_LISTED_VARIANT = replace(
    _LISTED_VARIANT, columns={name: [name] for name in VARIANT_SCHEMA.names}, is_clean=True
)


def read(table: Table, day: date) -> tuple[Table, Columns]:
    if woocommerce.has_variations(table):
        return woocommerce.read(table, day)
    typed = stock_column(table) | typed_columns(table, day)
    if "variants" in table and (variants := _listed_variants(table, typed, day)) is not None:
        return table, typed | {"variants": variants}
    if table.layout.is_clean:
        return table, typed
    if "variant_of" in table or "variant_id" in table or _repeats_ids_by_option(table, typed):
        typed |= variant_rows(table, typed, _options(table, typed))
    return table, typed


def read_own_variants(table: Table, day: date) -> tuple[Table, Columns]:
    typed = typed_columns(table, day)
    variants = {name: typed_column(table, name) for name in VARIANT_SCHEMA.names}
    variants["id"] = table.text("variant_id")
    for name in SUMMARY_COLUMNS:
        own = replace(table, columns={name: table.text(PRODUCT_PREFIX + name)})
        typed[name] = typed_column(own, name)
    is_first = positions(typed["id"], typed["id"]) == np.arange(len(table))
    products = complete({name: column.filter(is_first) for name, column in typed.items()})
    rows = pa.table(complete(variants, VARIANT_SCHEMA))
    rows = rows.append_column("row", pa.array(positions(typed["id"], products["id"])))
    rows = rows.filter(~as_frame(rows).duplicated().to_numpy())
    return table.take(np.flatnonzero(is_first)), products | with_replaced_variants(products, rows)


def variant_rows(table: Table, typed: Columns, options: Columns) -> Columns:
    """What `fold_variants` needs, where rows name their product or share its id.

    The row that others name is a variant too if it has a price, and the options that they have.
    """
    ids, named = typed["id"], table.text("variant_of")
    product = first_filled(named, ids)
    group = positions(product, product)

    def in_group(flags: np.ndarray) -> np.ndarray:
        return np.bincount(group, flags, len(group))[group]

    def filled(texts: pa.ChunkedArray) -> np.ndarray:
        return pc.not_equal(texts, "").to_numpy()

    is_child = pc.not_equal(product, ids).to_numpy()
    is_priced = typed["price"].is_valid().to_numpy() if "price" in typed else filled(named)
    is_like_children = is_priced & (in_group(is_child & is_priced) > 0)
    for name in _OPTIONS:
        is_like_children &= filled(options[name]) | (
            in_group(is_child & filled(options[name])) == 0
        )
    shares_id = in_group(~is_child & ~_scalars(typed | options).duplicated().to_numpy()) > 1
    has_options = filled(options["options"])
    is_listed = filled(table.text("variant_id")) | (filled(named) & has_options & is_priced)
    is_unnamed = ~(filled(named) | has_options | is_listed)
    shares_id &= in_group(is_unnamed) < in_group(~is_child)  # or nothing calls them variants
    names = [options["variant_id"], table.text("sku"), table.text("gtin"), typed["title"]]
    own_id = pc.if_else(shares_id | (in_group(is_child) == 0), first_filled(*names), ids)
    return options | {
        "variant_of": product,
        "is_variant": pa.chunked_array([is_child | shares_id | is_listed | is_like_children]),
        "variant_id": first_filled(table.text("variant_id"), pc.if_else(is_child, ids, own_id)),
    }


def _options(table: Table, typed: Columns) -> Columns:
    named = [(label, typed[name]) for name, label in _OPTIONS.items() if name in typed]
    return option_columns(len(table), [*named, ("", table.text("options", joiner=" / "))])


def _repeats_ids_by_option(table: Table, typed: Columns) -> bool:
    """Whether rows with one id have one title, and are told apart by their options alone."""
    if table.columns.keys().isdisjoint({"size", "weight", "colour", "options"}):
        return False
    if len(typed["id"].unique()) == len(table):
        return False
    rows = _scalars(typed | _options(table, typed)).drop_duplicates()
    has_one_title = rows[rows["title"] != ""].drop_duplicates(["id", "title"])["id"].is_unique
    differ = not rows["id"].is_unique and not rows.duplicated(["id", "options"]).any()
    return has_one_title and differ


def _scalars(columns: Columns) -> pd.DataFrame:
    table = pa.table(columns)
    return as_frame(table.select([f.name for f in table.schema if not pa.types.is_nested(f.type)]))


def _listed_variants(table: Table, typed: Columns, day: date) -> pa.ChunkedArray | None:
    """From a list of records in each cell. None if the column is something else, like a count."""
    records = list(_variant_records(table))
    if not records:
        return (
            variant_lists([()]).take(np.zeros(len(table), int)) if table.layout.is_clean else None
        )
    rows = np.array([row for row, _ in records])
    layout = _OWN_LISTED_VARIANT if table.layout.is_clean else _LISTED_VARIANT
    numbered = ((0, 0, {"id": ""} | _with_plain_options(record)) for _, record in records)
    listed = table_from_records(table.name, numbered, TableSpec([layout]))
    listed = replace(listed, place=lambda n: table.place(int(rows[n])), bad_cells=table.bad_cells)
    if layout.is_clean:
        variants = {name: typed_column(listed, name) for name in VARIANT_SCHEMA.names}
    else:
        variants = stock_column(listed) | typed_columns(listed, day)
        for name in typed.keys() & variants.keys() & {"price", "available"}:
            variants[name] = pc.coalesce(variants[name], typed[name].take(rows))
        variants |= _options(listed, variants)
        variants["id"] = first_filled(variants["id"], variants["variant_id"], listed.text("sku"))
    return nested(pa.table(complete(variants, VARIANT_SCHEMA) | {"row": rows}), len(table))


def _with_plain_options(record: dict[str, Any]) -> dict[str, Any]:
    """Options may be given as `{"Size": "S"}` or as `[{"name": "Size", "value": "S"}]`."""
    record = {"colour" if key == "color" else key: value for key, value in record.items()}
    given = record.get("options")
    if isinstance(given, list) and all(isinstance(option, dict) for option in given):
        given = {text(option, "name"): option.get("value") for option in given}
    if not isinstance(given, dict):
        return record
    options = sorted((name, cells.text_of(value)) for name, value in given.items())
    known = variant_with(options)
    others = [value for _, value in options if value not in (known.size, known.colour)]
    stated = {name: getattr(known, name) for name in _OPTIONS if getattr(known, name)}
    return stated | record | {"options": " / ".join(others)}


def _variant_records(table: Table) -> Iterator[tuple[int, dict[str, Any]]]:
    column = table.columns["variants"]
    if cells.is_list(column):
        rows = pc.indices_nonzero(pc.list_value_length(column).fill_null(0))
    else:
        column = table.text("variants")
        rows = pc.indices_nonzero(pc.match_substring_regex(column, r'^\[\s*\{\s*"'))
    for row, cell in zip(rows.to_pylist(), column.take(rows).to_pylist(), strict=True):
        try:
            items = (
                json.loads(cell, cls=ShallowDecoder, parse_int=str)
                if isinstance(cell, str)
                else cell
            )
        except ValueError, RecursionError:
            raise table.error(row, "variants is not a whole JSON list") from None
        yield from ((row, item) for item in items if isinstance(item, dict))
