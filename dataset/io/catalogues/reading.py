"""From a file, through the reader that fits it, to a checked catalogue."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from dataset.columns import (
    COLUMNS,
    LINK_COLUMNS,
    Columns,
    complete,
    is_filled,
    positions,
    product_columns,
)
from dataset.errors import InputError
from dataset.io.catalogues.conversion import OWN, TABLE
from dataset.io.catalogues.exports import EXPORTS
from dataset.io.catalogues.variants import fold_variants
from dataset.io.formats import format_of, read_table
from dataset.io.formats.records import Record, in_batches, place_of, table_from_records
from dataset.io.headers import ColumnMapping, TableSpec, header_key
from dataset.io.input_file import InputFile
from dataset.io.table import Table
from dataset.platforms import amazon, shopify, woocommerce
from dataset.product import Product

JSON_PLATFORMS = {
    "Shopify JSON": (shopify.is_shopify_product, shopify.shopify_product),
    "WooCommerce JSON": (woocommerce.is_woocommerce_product, woocommerce.woocommerce_product),
    "Amazon metadata": (amazon.is_amazon_product, amazon.amazon_product),
}
"""For each platform: whether a file's first record is its product, and a record as a `Product`."""
_REPEAT = "a repeat"
_UNREAD_SHOWN = 12


@dataclass(frozen=True)
class CatalogueFile:
    """A catalogue, and how it was read."""

    catalogue: Catalogue
    format: str
    stated: tuple[str, ...]
    """The catalogue columns that the file has."""
    headers: dict[str, str] = field(default_factory=dict)
    """The file's own name for each column that was read."""
    unread: tuple[str, ...] = ()
    """The headers of a plain table that stand for no catalogue column."""
    skipped: Counter[str] = field(default_factory=Counter)
    variants: int = 0
    """The rows that were folded into another's product."""

    @classmethod
    def of(cls, catalogue: Catalogue, file_format: str, skipped: Counter[str]) -> Self:
        """For products that come without a header: a column is stated if any of them fills it."""
        filled = {name for name, column in catalogue.products.items() if is_filled(column).any()}
        filled |= set(LINK_COLUMNS if len(catalogue.links) else ())
        return cls(
            catalogue, file_format, tuple(c for c in COLUMNS if c in filled), skipped=skipped
        )

    def maps(self, column: str, header: str) -> bool:
        return header_key(self.headers.get(column, "")) == header_key(header)

    @property
    def is_notable(self) -> bool:
        """Whether reading took any decision that the user may not expect."""
        as_named = self.headers and all(self.maps(column, column) for column in self.headers)
        return bool(self.skipped or self.variants or not as_named)

    def remarks(self) -> Iterator[str]:
        renamed = {
            c: f"{c}={header!r}" for c, header in self.headers.items() if not self.maps(c, c)
        }
        taken = (renamed.get(column, column) for column in self.stated if column != "related_kinds")
        yield f"columns {', '.join(taken)}"
        if self.unread:
            shown = ", ".join(map(repr, self.unread[:_UNREAD_SHOWN]))
            yield f"not read (see --column): {shown}{', …' if self.unread[_UNREAD_SHOWN:] else ''}"
        if self.variants:
            yield f"rows of variants and images folded into their products: {self.variants:,}"
        for reason, rows in self.skipped.items():
            yield f"skipped {rows:,}: {reason}"


def check_choices(files: Sequence[CatalogueFile], choices: ColumnMapping | None) -> None:
    """A `--column` may serve only some of the files, but one that serves none is a mistake."""
    for column, header in (choices or {}).items():
        if header and not any(file.maps(column, header) for file in files):
            raise InputError(f"--column {column}={header}: no table has a column of that name")


def read_catalogue(
    location: str | os.PathLike[str], columns: ColumnMapping | None = None
) -> Catalogue:
    return read_catalogue_file(InputFile.of(location), columns).catalogue


def catalogue_from_frame(name: str, frame: pd.DataFrame) -> Catalogue:
    return read_catalogue_file(frame, frame_name=name).catalogue


def read_catalogue_file(
    file: InputFile | pd.DataFrame,
    columns: ColumnMapping | None = None,
    frame_name: str = "the DataFrame",
) -> CatalogueFile:
    spec = TableSpec(list(EXPORTS), columns or {})
    if isinstance(file, pd.DataFrame):
        return _from_table(frame_name, "DataFrame", read_table(file, spec, frame_name))
    file_format = format_of(file)
    found = file_format.read(file, spec)
    if not isinstance(found, Table):
        if (first := next(found, None)) is None:
            raise InputError(f"{file.name} holds no products")
        records = chain([first], found)
        for platform, (recognises, to_product) in JSON_PLATFORMS.items():
            if recognises(first[2]):
                return _from_platform(file, platform, records, to_product)
        found = table_from_records(file.name, records, spec)
    return _from_table(file.short_name, file_format.name, found)


def _from_table(name: str, file_format: str, table: Table) -> CatalogueFile:
    if table.layout is OWN and file_format == "TSV":
        table = replace(table, decimal_point=True)
    table, typed = EXPORTS[table.layout](table)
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
    file: InputFile,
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
                raise InputError(f"{file.name}, {place_of(line, number)}: the id is empty")
            if woocommerce.is_variation(record):
                skipped["a variation"] += 1
            elif product.id in seen:
                skipped[_REPEAT] += 1
            else:
                seen.add(product.id)
                products.append(product)
        batches.append(product_columns(products))
    if not seen:
        raise InputError(f"{file.name} holds no products")
    columns = {name: pa.chunked_array([b.pop(name).chunk(0) for b in batches]) for name in COLUMNS}
    return CatalogueFile.of(Catalogue.from_columns(file.short_name, columns), platform, skipped)
