"""Catalogues into and out of the store."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import LINK_COLUMNS
from dataset.errors import InputError
from dataset.io.catalogues.links import is_link_header, read_links, with_links
from dataset.io.catalogues.reading import CatalogueFile, check_choices, read_catalogue_file
from dataset.io.formats import EXTENSIONS
from dataset.io.headers import ColumnMapping, MissingColumnError
from dataset.io.input_file import InputFile, extension, is_url
from dataset.io.writing import write_table
from dataset.location import Location
from dataset.store import Store
from shelfbridge.api.sources import (
    PathLike,
    Source,
    as_input,
    checked_output,
    name_of,
    open_source,
)
from shelfbridge.progress import working


@working("Importing")
def import_catalogues(
    *files: Source,
    shop: str,
    links: Source | None = None,
    replace: bool = False,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Add the products of files to a stored shop: all of them or, on an error, none.

    A product that is already stored changes only in the columns that its file has.

    Args:
        *files: Catalogue files or their URLs, DataFrames, files of links, or saved pages.
        shop: The shop's name in the store. A new name makes a new shop.
        replace: Whether the files are the whole shop, so that its other products are dropped.
        links: A file or DataFrame of further links, with `source` and `target` columns.
        columns: Your header for a catalogue column, such as `{"id": "Artikel"}`.
        encoding: The encoding of text files.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each `file`: its `format`, the numbers of `products`, `links` and `skipped`
        rows, and `remarks` on the columns that were read.

    Example:
        >>> shelfbridge.import_catalogues("products_export.csv", shop="ours")
    """
    parts, link_files = _read_all(files, columns, encoding)
    link_files += [] if links is None else [as_input(links, encoding)]
    if not parts and not link_files:
        raise InputError("name a file to import")
    summary = [_described(part) for part in parts]
    catalogues = [part.catalogue for part in parts] or [_stored(shop, db)]
    for file in link_files:
        table = read_links(file)
        catalogues, unused = with_links(catalogues, table)
        remarks = f"skipped {unused:,}: from an unknown product" if unused else ""
        summary.append((name_of(file), "links", 0, len(table) - unused, unused, remarks))

    linked = LINK_COLUMNS if link_files else ()
    stated = [(*part.stated, *linked) for part in parts] or [linked]
    source = f"import {', '.join(name for name, *_ in summary)}"
    with Store(db, create=True) as store:
        store.save_all(shop, source, zip(catalogues, stated, strict=True), complete=replace)
    return pd.DataFrame(
        summary, columns=["file", "format", "products", "links", "skipped", "remarks"]
    )


@working("Exporting")
def export(
    source: Source,
    *,
    out: PathLike | None = None,
    links: Source | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Read a source's products, and perhaps write them to a file.

    Args:
        source: A stored shop's name, a catalogue file or its URL, or a DataFrame.
        out: A .csv, .tsv, .json, .jsonl, .parquet or .xlsx file to write, with or without .gz.
        links: A file or DataFrame of further links, with `source` and `target` columns.
        columns: Your header for a catalogue column, such as `{"id": "Artikel"}`.
        encoding: The encoding of text files.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each product with the catalogue columns, sorted by `id`.

    Example:
        >>> products = shelfbridge.export("ours", out="ours.xlsx")
    """
    path = checked_output(out, db, source, links)
    opened = open_source(source, db, columns=columns, encoding=encoding, links=links)
    return _written(opened.catalogue.to_frame(), path)


@working("Counting")
def status(
    shop: str | None = None,
    *,
    changes: bool = False,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Summarise the shops in the store.

    Args:
        shop: One shop's name; by default all shops.
        changes: Whether to list the products that the last run changed instead.
        out: A table file to write, as for `export`.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each shop: its counts, field coverage, last run, and how many products that
        run changed. With `changes`, a row for each of those products.

    Example:
        >>> changed = shelfbridge.status("theirs", changes=True)
    """
    path = checked_output(out, db)
    with Store(db) as store:
        if not changes:
            return _written(store.status(shop), path)
        changed = {name: store.changes(name) for name in ([shop] if shop else store.shops())}
    if not changed:
        raise InputError(f"{store.name} holds no shops")
    return _written(pd.concat(changed, names=["shop"]).reset_index(0).reset_index(drop=True), path)


def _read_all(
    sources: Sequence[Source], columns: ColumnMapping | None, encoding: str
) -> tuple[list[CatalogueFile], list[InputFile | pd.DataFrame]]:
    """The catalogues, and the files that turn out to hold links."""
    parts, link_files, pages = [], [], []
    for source in sources:
        if path := _as_pages(source):
            pages.append(path)
            continue
        file = as_input(source, encoding)
        try:
            parts.append(read_catalogue_file(file, columns))
        except MissingColumnError as error:
            if not is_link_header(error.header):
                raise
            link_files.append(file)
    check_choices(parts, columns)
    return [*parts, _read_pages(pages)] if pages else parts, link_files


def _as_pages(source: Source) -> Path | None:
    if isinstance(source, pd.DataFrame) or is_url(source):
        return None
    path = Path(source).expanduser()
    if extension(path) in EXTENSIONS and not path.is_dir():
        return None
    from crawler.pages.saved import is_saved_page  # tables need none of the page parsers

    return path if path.is_dir() or is_saved_page(path) else None


def _read_pages(paths: Sequence[Path]) -> CatalogueFile:
    from crawler.pages.saved import read_saved_pages

    pages = read_saved_pages(paths)
    name = paths[0].resolve().name + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
    catalogue = Catalogue.from_products(name, list(pages.products.values()))
    return CatalogueFile.of(catalogue, "saved pages", Counter(pages.skipped.values()))


def _stored(shop: str, db: Location) -> Catalogue:
    with Store(db) as store:
        return store.load(shop, computed=False)


def _described(part: CatalogueFile) -> tuple[str, str, int, int, int, str]:
    counts = len(part.catalogue), len(part.catalogue.links), part.skipped.total()
    return part.catalogue.name, part.format, *counts, "\n".join(part.remarks())


def _written(table: pd.DataFrame, path: Path | None) -> pd.DataFrame:
    if path:
        write_table(table, path)
    return table
