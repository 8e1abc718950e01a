"""From a file, through the reader that fits it, to a checked catalogue."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from dataset.columns import (
    COLUMNS,
    Columns,
    complete,
    positions,
    product_columns,
)
from dataset.errors import InputError
from dataset.io.catalogues.exports import catalogue_columns
from dataset.io.catalogues.layouts import CATALOGUE_LAYOUTS, OWN, TABLE
from dataset.io.catalogues.outcome import CatalogueFile
from dataset.io.catalogues.variants import fold_variants
from dataset.io.extensions import Format
from dataset.io.formats.columnar import read_frame
from dataset.io.formats.json_records import json_records
from dataset.io.formats.records import Record, in_batches, place_of, table_from_records
from dataset.io.headers import ColumnMapping, TableSpec
from dataset.io.input_file import InputFile
from dataset.io.reading import read_table
from dataset.io.table import Table
from dataset.platforms import amazon, shopify, woocommerce
from dataset.product import Product

_PLATFORMS = {
    "Shopify JSON": (shopify.is_shopify_product, shopify.shopify_product),
    "WooCommerce JSON": (woocommerce.is_woocommerce_product, woocommerce.woocommerce_product),
    "Amazon metadata": (amazon.is_amazon_product, amazon.amazon_product),
}
_REPEAT = "a repeat"


def read_catalogue(
    location: str | os.PathLike[str], columns: ColumnMapping | None = None
) -> Catalogue:
    return read_catalogue_file(InputFile.of(location), columns).catalogue


def catalogue_from_frame(name: str, frame: pd.DataFrame) -> Catalogue:
    return read_catalogue_frame(name, frame).catalogue


def read_catalogue_frame(
    name: str, frame: pd.DataFrame, columns: ColumnMapping | None = None
) -> CatalogueFile:
    return _from_table(name, "DataFrame", read_frame(name, frame, _wanted(columns)))


def read_catalogue_file(origin: InputFile, columns: ColumnMapping | None = None) -> CatalogueFile:
    wanted, name = _wanted(columns), origin.short_name
    if origin.format not in (Format.JSON, Format.JSON_LINES):
        return _from_table(name, origin.format, read_table(origin, wanted))
    records = json_records(origin)
    first = next(records, None)
    if first is None:
        raise InputError(f"{origin.name} holds no products")
    records = chain([first], records)
    for platform, (recognises, to_product) in _PLATFORMS.items():
        if recognises(first[2]):
            return _from_platform(origin, platform, records, to_product)
    return _from_table(name, origin.format, table_from_records(origin.name, records, wanted))


def _wanted(columns: ColumnMapping | None) -> TableSpec:
    return TableSpec(CATALOGUE_LAYOUTS, columns or {})


def _from_table(name: str, file_format: str, table: Table) -> CatalogueFile:
    if table.layout is OWN and file_format == Format.TSV:
        table = replace(table, decimal_point=True)
    table, typed = catalogue_columns(table)
    if not len(table):
        raise InputError(f"{table.name} holds no products")
    if (record := pc.index(typed["id"], "").as_py()) >= 0:
        raise table.error(record, "the id is empty")
    variant_of = typed.pop("variant_of", None)
    stated = tuple(column for column in COLUMNS if column in typed)
    if variant_of is None or not variant_of.equals(typed["id"]):
        repeats = _repeats(table, typed)
        table = table.without(repeats, _REPEAT)
        if repeats.any():
            typed = {column: cells.filter(~repeats) for column, cells in typed.items()}
            variant_of = variant_of and variant_of.filter(~repeats)
    if variant_of is not None:
        typed = fold_variants(complete(typed), variant_of)
    variants = len(table) - len(typed["id"])
    unread = (name for name in table.header if name and name not in table.headers.values())
    table.columns.clear()  # or the catalogue could not let go of them as it sorts
    return CatalogueFile(
        Catalogue.from_columns(name, typed),
        file_format if table.layout is TABLE else f"{table.layout.name} {file_format}",
        stated,
        table.headers,
        tuple(unread) if table.layout is TABLE else (),
        table.skipped,
        variants,
    )


def _repeats(table: Table, typed: Columns) -> NDArray[np.bool_]:
    """An exact repeat of a row is harmless; two different rows with one id are refused."""
    first = positions(typed["id"], typed["id"])
    is_repeat = first != np.arange(len(first))
    repeats = np.flatnonzero(is_repeat)
    for name, column in typed.items() if len(repeats) else ():
        earlier, later = (column.take(rows).to_pylist() for rows in (first[repeats], repeats))
        for record, one, other in zip(repeats.tolist(), earlier, later, strict=True):
            if one != other:
                where = table.place(first[record])
                problem = f"id {typed['id'][record].as_py()!r} has another {name} on {where}"
                advice = f"if such rows are variants, say --column variant_of={table.headers['id']}"
                raise table.error(record, f"{problem}; {advice}")
    return is_repeat


def _from_platform(
    origin: InputFile,
    platform: str,
    records: Iterator[Record],
    to_product: Callable[[dict[str, Any]], Product],
) -> CatalogueFile:
    """Nobody types these files, so of two records with one id the first simply counts."""
    batches, seen = [], set()
    skipped: Counter[str] = Counter()
    for batch in in_batches(records):
        products = []
        for line, number, record in batch:
            product = to_product(record)
            if not product.id:
                raise InputError(f"{origin.name}, {place_of(line, number)}: the id is empty")
            if woocommerce.is_variation(record):
                skipped["a variation"] += 1
            elif product.id in seen:
                skipped[_REPEAT] += 1
            else:
                seen.add(product.id)
                products.append(product)
        batches.append(product_columns(products))
    if not seen:
        raise InputError(f"{origin.name} holds no products")
    columns = {name: pa.chunked_array([b.pop(name).chunk(0) for b in batches]) for name in COLUMNS}
    return CatalogueFile.of(Catalogue.from_columns(origin.short_name, columns), platform, skipped)
