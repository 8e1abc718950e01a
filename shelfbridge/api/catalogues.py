"""Catalogues into and out of the store."""

import pandas as pd

from dataset.files.catalogues import CatalogueFile, read_catalogue_file, read_catalogue_frame
from dataset.files.origin import Origin
from dataset.files.writing import write_table
from dataset.location import Location
from dataset.store import Store
from shelfbridge.api.sources import PathLike, Source, checked_output, load


def import_catalogues(*files: Source, shop: str, db: Location = None) -> pd.DataFrame:
    """Add products to a shop, all or none, and return the counts of each file.

    A product that is already stored changes only in the columns that its file has.
    """
    read = [_read(file) for file in files]
    parts = [(file.catalogue, file.stated) for file in read]
    names = ", ".join(file.catalogue.name for file in read)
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


def _read(file: Source) -> CatalogueFile:
    if isinstance(file, pd.DataFrame):
        return read_catalogue_frame("the DataFrame", file)
    return read_catalogue_file(Origin.of(file))
