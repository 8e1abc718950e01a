"""Catalogue files into the store."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import LINK_COLUMNS
from dataset.days import today
from dataset.errors import InputError
from dataset.io.catalogues.links import is_link_header, read_links, with_links
from dataset.io.catalogues.reading import CatalogueFile, check_choices, read_catalogue_file
from dataset.io.formats import EXTENSIONS
from dataset.io.headers import ColumnMapping, MissingColumnError
from dataset.io.input_file import InputFile, extension, is_url
from dataset.location import Location
from dataset.store import Store
from dataset.updates import differs
from shelfbridge.api.dates import DateLike, as_date
from shelfbridge.api.sources import Source, as_input, name_of
from shelfbridge.progress import working


@working("Importing")
def import_catalogues(
    *files: Source,
    shop: str,
    links: Source | None = None,
    replace: bool = False,
    force: bool = False,
    at: DateLike | None = None,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Add the products of files to a stored shop: all of them or, on an error, none.

    A product that is already stored changes only in the columns that its file has.

    Args:
        *files: Catalogue files or their URLs, DataFrames, files of links, or saved pages.
        shop: The shop's name in the store. A new name makes a new shop.
        links: A file or DataFrame of further links, with `source` and `target` columns.
        replace: Whether the files are the whole shop, so that its other products are dropped.
        force: Whether `replace` may drop over half of the shop.
        at: The day that the files show; by default today. Import old exports in their order.
        columns: Your header for a catalogue column, such as `{"id": "Artikel"}`.
        encoding: The encoding of text files.
        db: The store's path or database URL; by default as for the command line.

    Returns:
        A row for each `file`: its `format`, the numbers of `products`, `links` and `skipped`
        rows, and `remarks` on the columns that were read. Every row also has the numbers of
        products that the import as a whole `added`, `changed` and `dropped`.

    Example:
        >>> shelfbridge.import_catalogues("products_export.csv", shop="ours")
    """
    day = as_date(at, "--at")
    if day and day > today():
        raise InputError(f"--at {day} is in the future")
    parts, link_files = _read_all(files, columns, encoding, day)
    link_files += [] if links is None else [as_input(links, encoding)]
    if not parts and not link_files:
        raise InputError("name a file to import")
    for one, other in combinations(parts, 2):
        _check_agreement(one, other)
    tables = [read_links(file) for file in link_files]

    summary = [_described(part) for part in parts]
    names = [*(part.catalogue.name for part in parts), *map(name_of, link_files)]
    with Store(db, create=bool(parts)) as store:
        done = store.save_all(
            shop,
            f"import {', '.join(names)}",
            (_linked(part, tables, replace) for part in parts),
            links=tables,
            complete=replace,
            force=force,
            at=day,
        )
    for file, table, skipped in zip(link_files, tables, done.skipped_links, strict=True):
        remarks = f"skipped {skipped:,}: from an unknown product" if skipped else ""
        summary.append((name_of(file), "links", 0, len(table) - skipped, skipped, remarks))
    read = pd.DataFrame(
        summary, columns=["file", "format", "products", "links", "skipped", "remarks"]
    )
    return read.assign(added=done.added, changed=done.changed, dropped=done.dropped)


def _check_agreement(one: CatalogueFile, other: CatalogueFile) -> None:
    """As with two rows of a file, a repeat is harmless and a contradiction is refused."""
    rows = one.catalogue.rows_of(other.catalogue.ids)
    if (rows < 0).all():
        return
    first, second = (
        one.catalogue.to_frame().take(rows[rows >= 0]),
        other.catalogue.to_frame()[rows >= 0],
    )
    for column in (name for name in one.stated if name in other.stated):
        if (unequal := np.flatnonzero(differs(first[column], second[column]))).size:
            raise InputError(
                f"{one.catalogue.name} and {other.catalogue.name} give the same id "
                f"{first['id'].iloc[unequal[0]]!r} another {column}; "
                "if one file is to overwrite the other, import them one after the other"
            )


def _linked(
    part: CatalogueFile, tables: Sequence[pd.DataFrame], replace: bool
) -> tuple[Catalogue, Collection[str]]:
    """A part and its columns. If its links replace the stored ones, `tables` count among them."""
    catalogue = part.catalogue
    if not tables or not (replace or "related" in part.stated):
        return catalogue, part.stated
    for table in tables:
        if (catalogue.rows_of(table["source"]) >= 0).any():
            (catalogue,), _ = with_links([catalogue], table)
    return catalogue, {*part.stated, *LINK_COLUMNS}


def _read_all(
    sources: Sequence[Source], columns: ColumnMapping | None, encoding: str, day: date | None
) -> tuple[list[CatalogueFile], list[InputFile | pd.DataFrame]]:
    """The catalogues, and the files that turn out to hold links."""
    parts, link_files, pages = [], [], []
    for source in sources:
        if path := _as_pages(source):
            pages.append(path)
            continue
        file = as_input(source, encoding)
        try:
            parts.append(read_catalogue_file(file, columns, day=day))
        except MissingColumnError as error:
            if not is_link_header(error.header):
                raise
            link_files.append(file)
    check_choices(parts, columns)
    return [*parts, _read_pages(pages)] if pages else parts, link_files


def _as_pages(source: Source) -> Path | None:
    if isinstance(source, pd.DataFrame | Catalogue) or is_url(source):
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


def _described(part: CatalogueFile) -> tuple[str, str, int, int, int, str]:
    counts = len(part.catalogue), len(part.catalogue.links), part.skipped.total()
    return part.catalogue.name, part.format, *counts, "\n".join(part.remarks())
