"""From a file, through the reader that fits it, to a checked catalogue."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, TEXT, from_arrow, is_filled, positions, products_table
from dataset.errors import InputError
from dataset.files.catalogues.exports import catalogue_columns
from dataset.files.catalogues.layouts import CATALOGUE_LAYOUTS, TABLE
from dataset.files.catalogues.outcome import CatalogueFile
from dataset.files.catalogues.variants import fold_variants
from dataset.files.formats import Format
from dataset.files.layout import Choices, Wanted
from dataset.files.origin import Origin
from dataset.files.readers.columnar import read_frame
from dataset.files.readers.json_records import json_records
from dataset.files.readers.records import Record, in_batches, place_of, table_from_records
from dataset.files.reading import read_table
from dataset.files.table import Table
from dataset.platforms import amazon, shopify, woocommerce
from dataset.product import Product

_PLATFORMS = {
    "Shopify JSON": (shopify.is_shopify_product, shopify.shopify_product),
    "WooCommerce JSON": (woocommerce.is_woocommerce_product, woocommerce.woocommerce_product),
    "Amazon metadata": (amazon.is_amazon_product, amazon.amazon_product),
}
_REPEAT = "a repeat"


def read_catalogue(location: str | os.PathLike[str], columns: Choices | None = None) -> Catalogue:
    return read_catalogue_file(Origin.of(location), columns).catalogue


def catalogue_from_frame(name: str, frame: pd.DataFrame) -> Catalogue:
    return read_catalogue_frame(name, frame).catalogue


def read_catalogue_frame(
    name: str, frame: pd.DataFrame, columns: Choices | None = None
) -> CatalogueFile:
    return _from_table(name, "DataFrame", read_frame(name, frame, _wanted(columns)))


def read_catalogue_file(origin: Origin, columns: Choices | None = None) -> CatalogueFile:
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


def _wanted(columns: Choices | None) -> Wanted:
    return Wanted(CATALOGUE_LAYOUTS, columns or {})


def _from_table(name: str, file_format: str, table: Table) -> CatalogueFile:
    table, typed = catalogue_columns(table)
    if not len(table):
        raise InputError(f"{table.name} holds no products")
    if (record := pc.index(typed["id"], "").as_py()) >= 0:
        raise table.error(record, "the id is empty")
    variant_of = typed.pop("variant_of", None)
    rows = from_arrow(pa.table(typed))
    if variant_of is None:
        products, variants = _without_repeats(table, rows), 0
    else:
        if not variant_of.equals(typed["id"]):
            _without_repeats(table, rows)
        products = fold_variants(rows, pd.Series(variant_of, dtype=TEXT))
        variants = len(rows) - len(products)
    unread = (name for name in table.header if name and name not in table.headers.values())
    return CatalogueFile(
        Catalogue.from_frame(name, products),
        file_format if table.layout is TABLE else f"{table.layout.name} {file_format}",
        stated=tuple(column for column in COLUMNS if column in typed),
        headers=table.headers,
        unread=tuple(unread) if table.layout is TABLE else (),
        skipped=table.skipped + Counter({_REPEAT: len(rows) - len(products) - variants}),
        variants=variants,
    )


def _without_repeats(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """An exact repeat of a row is harmless; two different rows with one id are refused."""
    first = positions(rows["id"], rows["id"])
    repeats = np.flatnonzero(first != np.arange(len(rows)))
    if not len(repeats):
        return rows
    for name, column in rows.items():
        earlier, later = (pa.array(column.iloc[at]).to_pylist() for at in (first[repeats], repeats))
        for record, one, other in zip(repeats.tolist(), earlier, later, strict=True):
            if one != other:
                where = table.place(first[record])
                problem = f"id {rows['id'][record]!r} has another {name} on {where}"
                advice = f"if such rows are variants, say --column variant_of={table.headers['id']}"
                raise table.error(record, f"{problem}; {advice}")
    return rows[first == np.arange(len(rows))]


def _from_platform(
    origin: Origin,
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
        batches.append(products_table(products))
    if not seen:
        raise InputError(f"{origin.name} holds no products")
    frame = from_arrow(pa.concat_tables(batches))
    stated = tuple(name for name in COLUMNS if is_filled(frame[name]).any())
    catalogue = Catalogue.from_frame(origin.short_name, frame)
    return CatalogueFile(catalogue, platform, stated, skipped=skipped)
