"""Catalogues into and out of the store."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from dataset.columns import LINK_COLUMNS
from dataset.errors import InputError
from dataset.files.catalogues import CatalogueFile
from dataset.files.catalogues.links import is_link_header, read_links, with_links
from dataset.files.layout import Choices, MissingColumnError
from dataset.files.writing import write_table
from dataset.location import Location
from dataset.store import Store
from shelfbridge.api.sources import (
    PathLike,
    Source,
    as_input,
    checked_output,
    name_of,
    open_source,
    read_input,
)


def import_catalogues(
    *files: Source,
    shop: str,
    links: Source | None = None,
    replace: bool = False,
    columns: Choices | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """Add products to a shop, all or none, and return what was read from each file.

    A product that is already stored changes only in the columns that its file has.
    With `replace` the files are the whole shop, and its other products are dropped.
    """
    parts: list[CatalogueFile] = []
    link_files = [] if links is None else [as_input(links, encoding)]
    for file in (as_input(source, encoding) for source in files):
        try:
            parts.append(read_input(file, columns))
        except MissingColumnError as error:
            if not is_link_header(error.header):
                raise
            link_files.append(file)
    if not parts and not link_files:
        raise InputError("name a file to import")
    _check_choices(parts, columns or {})
    report = [_described(part) for part in parts]
    link_tables = list(map(read_links, link_files))

    with Store(db, create=bool(parts)) as store:
        catalogues = [part.catalogue for part in parts] or [store.load(shop)]
        stated = [part.stated for part in parts] or [()]
        for file, table in zip(link_files, link_tables, strict=True):
            catalogues, unused = with_links(catalogues, table)
            stated = [(*columns, *LINK_COLUMNS) for columns in stated]
            remarks = f"skipped {unused:,}: from an unknown product" if unused else ""
            counts = {"products": 0, "links": len(table) - unused, "skipped": unused}
            report.append({"file": name_of(file), "format": "links", **counts, "remarks": remarks})
        source = f"import {', '.join(row['file'] for row in report)}"
        store.save_all(shop, source, zip(catalogues, stated, strict=True), complete=replace)
    return pd.DataFrame(report)


def export(
    source: Source,
    *,
    out: PathLike | None = None,
    links: Source | None = None,
    columns: Choices | None = None,
    encoding: str = "utf-8",
    db: Location = None,
) -> pd.DataFrame:
    """A source's products with the catalogue columns, by id."""
    path = checked_output(out, db, source, links)
    opened = open_source(source, db, columns=columns, encoding=encoding, links=links)
    return _written(opened.catalogue.to_frame(), path)


def status(
    shop: str | None = None,
    *,
    changes: bool = False,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Each shop's counts, field coverage, last run, and how many products that run changed.

    With `changes`, a row for each of those products instead.
    """
    path = checked_output(out, db)
    with Store(db) as store:
        if not changes:
            return _written(store.status(shop), path)
        changed = {name: store.changes(name) for name in ([shop] if shop else store.shops())}
    if not changed:
        raise InputError(f"{store.name} holds no shops")
    return _written(pd.concat(changed, names=["shop"]).reset_index(0).reset_index(drop=True), path)


def _check_choices(parts: Sequence[CatalogueFile], columns: Choices) -> None:
    """One choice may serve only some of the files, but one that serves none is a slip."""
    for column, header in columns.items():
        if header and not any(part.took(column, header) for part in parts):
            raise InputError(f"--column {column}={header}: no file has such a column")


def _described(part: CatalogueFile) -> dict[str, Any]:
    return {
        "file": part.catalogue.name,
        "format": part.format,
        "products": len(part.catalogue),
        "links": len(part.catalogue.links),
        "skipped": part.skipped.total(),
        "remarks": "\n".join(part.remarks()),
    }


def _written(table: pd.DataFrame, path: Path | None) -> pd.DataFrame:
    if path:
        write_table(table, path)
    return table
