"""From a file, through the reader that fits it, to a checked catalogue."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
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
    SUMMARY_COLUMNS,
    Columns,
    as_series,
    is_filled,
    positions,
    product_columns,
)
from dataset.errors import InputError
from dataset.io import cells
from dataset.io.catalogues.exports import EXPORTS
from dataset.io.catalogues.exports.woocommerce import has_variations
from dataset.io.catalogues.folding import fold_variants
from dataset.io.catalogues.layouts import TABLE, USUAL_HEADERS
from dataset.io.formats import format_of, read_table
from dataset.io.formats.records import Record, in_batches, place_of, table_from_records
from dataset.io.headers import ColumnMapping, TableSpec, header_key
from dataset.io.input_file import InputFile
from dataset.io.table import Table
from dataset.platforms import amazon, shopify, woocommerce
from dataset.platforms.fields import code
from dataset.product import Product

ToProduct = Callable[[dict[str, Any]], Product]

_WOOCOMMERCE_JSON = "WooCommerce JSON"
JSON_PLATFORMS: dict[str, tuple[Callable[[dict[str, Any]], bool], ToProduct]] = {
    "Shopify JSON": (shopify.is_shopify_product, shopify.shopify_product),
    _WOOCOMMERCE_JSON: (woocommerce.is_woocommerce_product, woocommerce.woocommerce_product),
    "Amazon metadata": (amazon.is_amazon_product, amazon.amazon_product),
}
"""For each platform: whether a record is its product, and a record as a `Product`."""
_REPEAT = "a repeat"
_SHORT_TEXTS = (
    "title",
    "brand",
    "categories",
    "currency",
    "gtin",
    "model",
    "size",
    "colour",
    "url",
    "image",
)
_ID_ERRORS = pa.array(cells.FORMULA_ERRORS)
_UNREAD_SHOWN = 12
_LIST_PRICES = set(map(header_key, USUAL_HEADERS["list_price"]))
_PRICE_WORD = re.compile(
    r"(?i)pri[cz]e|preis|prix|pre[cç]i?o|prezzo|prijs|pris|cena|цена|価格|价格"
)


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
    bad_cells: dict[str, str] = field(default_factory=dict)
    """By column, a remark on the cells that could not be read."""

    @classmethod
    def of(cls, catalogue: Catalogue, file_format: str, skipped: Counter[str]) -> Self:
        """For products that come without a header: a column is stated if any of them fills it."""
        filled = {name for name, column in catalogue.products.items() if is_filled(column).any()}
        filled |= set(LINK_COLUMNS if len(catalogue.links) else ())
        if "variants" in filled:
            filled |= {
                name for name in SUMMARY_COLUMNS if is_filled(catalogue.variants[name]).any()
            }
        # A file without any markdown says that the earlier ones are over.
        filled |= {"list_price"} if "price" in filled else set()
        return cls(
            catalogue, file_format, tuple(c for c in COLUMNS if c in filled), skipped=skipped
        )

    def maps(self, column: str, header: str) -> bool:
        return header_key(self.headers.get(column, "")) == header_key(header)

    @property
    def is_notable(self) -> bool:
        """Whether reading took any decision that the user may not expect."""
        as_named = self.headers and all(self.maps(column, column) for column in self.headers)
        return bool(self.skipped or self.variants or not as_named or any(self.warnings()))

    def warnings(self) -> Iterator[str]:
        """The remarks on values that the file has and the catalogue lacks."""
        prices = [header for header in self.unread if _PRICE_WORD.search(header)]
        if prices and "price" not in self.stated:
            yield f"no price was read: if {prices[0]!r} is one, say --column price={prices[0]!r}"
        elif prices and header_key(taken := self.headers.get("price", "")) in _LIST_PRICES:
            advice = f"if shoppers pay {prices[0]!r}, say --column price={prices[0]!r}"
            yield f"the price was read from {taken!r}: {advice}"
        yield from self.bad_cells.values()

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
        yield from self.warnings()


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
    day: date | None = None,
) -> CatalogueFile:
    """`day`, by default today, decides which of the sales that a file binds to dates are on."""
    day = day or datetime.now().astimezone().date()
    spec = TableSpec(list(EXPORTS), columns or {})
    if isinstance(file, pd.DataFrame):
        return _from_table(frame_name, "DataFrame", read_table(file, spec, frame_name), day)
    file_format = format_of(file)
    found = file_format.read(file, spec)
    if not isinstance(found, Table):
        if not (first := next(in_batches(found), [])):
            raise InputError(f"{file.name} holds no products")
        records = chain(first, found)
        for platform, (recognises, to_product) in JSON_PLATFORMS.items():
            if any(recognises(record) for _, _, record in first):  # a record may lack most keys
                return _from_platform(file, platform, records, to_product)
        found = table_from_records(file.name, records, spec)
    return _from_table(file.short_name, file_format.name, found, day)


def _from_table(name: str, file_format: str, table: Table, day: date) -> CatalogueFile:
    bad_cells: dict[str, str] = {}
    table = replace(table, bad_cells=bad_cells)
    if table.layout.is_clean and file_format == "TSV":
        table = replace(table, decimal_point=True)
    if len(table):
        table, typed = EXPORTS[table.layout](_without_formula_errors(table), day)
    if not len(table):
        raise InputError(f"{table.name} holds no products")
    if (record := pc.index(typed["id"], "").as_py()) >= 0:
        raise table.error(record, "the id is empty")
    record = pc.index(pc.is_in(typed["id"], _ID_ERRORS), True).as_py()
    if record >= 0 and not table.layout.is_clean:
        raise table.error(record, f"the id is {typed['id'][record].as_py()}, a formula's error")
    is_folded = "variant_of" in typed
    # A file with neither variants nor prices says nothing of them, whatever its platform.
    lists_variants = is_folded and ("price" in typed or pc.any(typed["is_variant"]).as_py())
    stated = tuple(c for c in COLUMNS if c in typed or (c == "variants" and lists_variants))
    if is_folded:
        _check_variants(table, typed)
    if not is_folded or not _may_share_ids(typed):
        repeats = _repeats(table, typed)
        table = table.without(repeats, _REPEAT)
        if repeats.any():
            typed = {name: column.filter(~repeats) for name, column in typed.items()}
    rows, headers = len(table), dict(table.headers)
    if table.layout is TABLE and not has_variations(table):
        headers.pop("type", None)  # it was only looked at
    table.columns.clear()  # or the catalogue could not let go of them as it sorts
    typed = fold_variants(typed) if is_folded else typed
    variants = rows - len(typed["id"])
    unread = (name for name in table.header if name and name not in headers.values())
    return CatalogueFile(
        Catalogue.from_columns(name, typed),
        file_format if table.layout is TABLE else f"{table.layout.name} {file_format}",
        stated,
        headers,
        tuple(unread) if table.layout is TABLE else (),
        table.skipped,
        variants,
        bad_cells,
    )


def _may_share_ids(typed: Columns) -> bool:
    """Whether the id is the product's on every row, and something else names the variants."""
    return typed["variant_of"].equals(typed["id"]) and not typed.get(
        "variant_id", typed["id"]
    ).equals(typed["id"])


def _check_variants(table: Table, typed: Columns) -> None:
    """Refuse rows that would fold into a product that is none of theirs."""
    product, variant = typed["variant_of"], typed.get("variant_id", typed["id"])
    is_own = pc.invert(typed["is_variant"])
    offer = pc.binary_join_element_wise(
        *(part.cast(cells.TEXT) for part in (product, pc.if_else(is_own, "", variant))),
        pa.scalar("\0", cells.TEXT),
    )
    # Rows that the file does not name may be variants that differ in nothing but their price.
    agreeing = {"currency": product, "title": offer} | (
        {"price": offer} if "variant_id" in table else {}
    )
    for name in filter(typed.__contains__, agreeing):
        keys = agreeing[name]
        rows = np.flatnonzero(is_filled(as_series(typed[name])))
        first = rows[positions(keys.take(rows), keys.take(rows))]
        unequal = pc.not_equal(typed[name].take(rows), typed[name].take(first)).to_numpy()
        if unequal.any():
            record, earlier = rows[unequal][0], first[unequal][0]
            problem = f"has another {name} on {table.place(earlier)}"
            raise table.error(record, f"id {product[record].as_py()!r} {problem}")


def _without_formula_errors(table: Table) -> Table:
    """A spreadsheet's `#REF!` is no brand or barcode. In a number's column, it fails to parse."""
    columns = {}
    for column in () if table.layout.is_clean else filter(table.__contains__, _SHORT_TEXTS):
        found = table.columns[column]
        if (
            found.type == cells.TEXT
            and pc.any(pc.is_in(found, pa.array(cells.FORMULA_ERRORS))).as_py()
        ):
            columns[column] = table.parsed(column, _not_an_error, cells.TEXT).fill_null("")
    return replace(table, columns=table.columns | columns) if columns else table


def _not_an_error(text: str) -> str:
    if text in cells.FORMULA_ERRORS:
        raise ValueError("is a formula's error")
    return text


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
                header = table.headers.get("id", "HEADER")
                advice = f"if such rows are variants, say --column variant_of={header}"
                raise table.error(record, f"{problem}; {advice}")
    return is_repeat


def _with_variations(
    records: Iterator[Record], skipped: Counter[str]
) -> tuple[Iterator[Record], ToProduct]:
    """WooCommerce's products, and a reader that adds their variations, wherever those stand."""
    products, variations = [], defaultdict(list)
    for record in records:
        if woocommerce.is_variation(record[2]):
            variations[code(record[2], "parent")].append(record[2])
        else:
            products.append(record)
    for parent in variations.keys() - {code(fields, "id") for _, _, fields in products}:
        skipped["a variation without its product"] += len(variations[parent])
    return iter(products), lambda r: woocommerce.woocommerce_product(r, variations[code(r, "id")])


def _from_platform(
    file: InputFile,
    platform: str,
    records: Iterator[Record],
    to_product: ToProduct,
) -> CatalogueFile:
    """Nobody types these files, so of two records with one id the first simply counts."""
    batches, seen = [], set()
    skipped: Counter[str] = Counter()
    if platform == _WOOCOMMERCE_JSON:
        records, to_product = _with_variations(records, skipped)
    for batch in in_batches(records):
        products = []
        for line, number, record in batch:
            product = to_product(record)
            if not product.id:
                raise InputError(f"{file.name}, {place_of(line, number)}: the id is empty")
            if product.id in seen:
                skipped[_REPEAT] += 1
            else:
                seen.add(product.id)
                products.append(product)
        batches.append(product_columns(products))
    if not seen:
        raise InputError(f"{file.name} holds no products")
    columns = {name: pa.chunked_array([b.pop(name).chunk(0) for b in batches]) for name in COLUMNS}
    return CatalogueFile.of(Catalogue.from_columns(file.short_name, columns), platform, skipped)
