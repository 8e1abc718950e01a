"""Catalogues into and out of the store."""

from pathlib import Path

import pandas as pd

from dataset.columns import REQUIRED_COLUMNS
from dataset.files.catalogues import to_catalogue
from dataset.files.reading import Table, read_table, table_from_frame
from dataset.files.writing import write_table
from dataset.location import Location
from dataset.store import Store
from shelfbridge.api.sources import PathLike, Source, checked_output, load


def import_catalogues(*files: Source, shop: str, db: Location = None) -> pd.DataFrame:
    """Add products to a shop, all or none, and return the counts of each file.

    A product that is already stored changes only in the columns that its file has.
    """
    tables = [_table(file) for file in files]
    parts = [(to_catalogue(table, table.name), table.columns.keys()) for table in tables]
    names = ", ".join(Path(table.name).name for table in tables)
    with Store(db, create=True) as store:
        store.save_all(shop, f"import {names}", parts)
    return pd.DataFrame(
        {"file": part.name, "products": len(part), "links": len(part.links)} for part, _ in parts
    )


def export(source: Source, *, out: PathLike | None = None, db: Location = None) -> pd.DataFrame:
    """A source's products with the catalogue columns, by id."""
    path = checked_output(out, db, source)
    products = load(source, db).to_frame()
    if path:
        write_table(products, path)
    return products


def status(*, out: PathLike | None = None, db: Location = None) -> pd.DataFrame:
    """Each stored shop's counts, the share of products that have each field, and its last run."""
    path = checked_output(out, db)
    with Store(db) as store:
        shops = store.status()
    if path:
        write_table(shops, path)
    return shops


def _table(file: Source) -> Table:
    if isinstance(file, pd.DataFrame):
        return table_from_frame("the DataFrame", file, REQUIRED_COLUMNS)
    return read_table(Path(file).expanduser(), REQUIRED_COLUMNS)
