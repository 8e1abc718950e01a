"""A SOURCE is a DataFrame or `Catalogue`, a catalogue file or its URL, or a stored shop's name."""

import logging
import os
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.catalogues.links import read_links, with_links
from dataset.io.catalogues.reading import check_choices, read_catalogue_file
from dataset.io.formats import EXTENSIONS
from dataset.io.headers import ColumnMapping
from dataset.io.input_file import InputFile, extension, is_url
from dataset.io.writing import check_destination, csv_sha256
from dataset.location import Location, store_location

if TYPE_CHECKING:
    from dataset.store import Store

__all__ = ["InputError", "PathLike", "Source", "checked_output", "load"]

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Source = pd.DataFrame | Catalogue | PathLike


@dataclass(frozen=True)
class LoadedSource:
    """A source's catalogue, and where it comes from."""

    catalogue: Catalogue
    sources: list[str]
    file: InputFile | None = None
    """The one file that holds all of it, if there is one."""

    def sha256(self) -> str:
        """Of the file's bytes, or else of the products as `export` writes them to CSV."""
        return self.file.sha256() if self.file else csv_sha256(self.catalogue.to_frame())


def load(
    source: Source,
    db: Location,
    frame_name: str = "the DataFrame",
    columns: ColumnMapping | None = None,
) -> Catalogue:
    """One of several sources, so a chosen column that it lacks may be meant for another."""
    return open_source(source, db, frame_name, columns=columns, only_source=False).catalogue


def open_source(
    source: Source,
    db: Location,
    frame_name: str = "the DataFrame",
    *,
    columns: ColumnMapping | None = None,
    encoding: str = "utf-8",
    links: Source | None = None,
    only_source: bool = True,
) -> LoadedSource:
    if isinstance(source, Catalogue):
        opened = LoadedSource(source, [f"{source.name}, given as a Catalogue"])
    elif not is_stored(source, db):
        file = as_input(source, encoding)
        read = read_catalogue_file(file, columns, frame_name)
        if only_source:
            check_choices([read], columns)
        warnings = list(read.warnings())
        if read.is_notable:
            remarks = [remark for remark in read.remarks() if remark not in warnings]
            logger.info("%s", "; ".join([f"{read.catalogue.name}: {read.format}", *remarks]))
        for warning in warnings:
            logger.warning("%s: %s", read.catalogue.name, warning)
        described = (
            f"{read.catalogue.name} ({read.format}), which does not say when it was collected"
        )
        opened = LoadedSource(
            read.catalogue, [described], file if isinstance(file, InputFile) else None
        )
    else:
        opened = _stored(str(source), db)
    if links is None:
        return opened
    link_file = as_input(links, encoding)
    (linked,), unused = with_links([opened.catalogue], read_links(link_file))
    if unused:
        logger.info("Links skipped for starting at an unknown product: %d", unused)
    return LoadedSource(linked, [*opened.sources, f"Links from {name_of(link_file)}"])


def published_range(shop: Catalogue) -> Catalogue:
    """What the shop offers, which must be something."""
    offered = shop.published()
    if not len(offered):
        raise InputError(f"{shop.name} has no published products")
    return offered


def trends_of(source: Source, db: Location) -> pd.DataFrame | None:
    """A stored shop's signs of demand over time, by product id; None for a file."""
    if not is_stored(source, db):
        return None
    from recsys.assortment.trends import TrendConfig, trends

    shop = str(source)
    with open_store(db) as store:
        catalogue = store.load(shop)
        since = store.dates(shop)[-1] - timedelta(TrendConfig().days)
        return trends(catalogue, store.changes(shop, since), store.observations(shop, since))


def is_stored(source: Source, db: Location) -> bool:
    """Whether a source is to be read as a shop's name. A file that exists comes first."""
    if not isinstance(source, str) or (not is_url(source) and _path(source).is_file()):
        return False
    if not is_url(source) and extension(_path(source)) not in EXTENSIONS:
        return True
    try:
        with open_store(db) as store:
            return source in store.shops()
    except InputError:
        return False  # so that it is the file that is reported as missing


def as_input(source: Source, encoding: str) -> InputFile | pd.DataFrame:
    if isinstance(source, Catalogue):
        return source.to_frame()
    return source if isinstance(source, pd.DataFrame) else InputFile.of(source, encoding)


def name_of(file: InputFile | pd.DataFrame) -> str:
    return file.short_name if isinstance(file, InputFile) else "the DataFrame"


def checked_output(out: PathLike | None, db: Location, *sources: Source | None) -> Path | None:
    """`out` as a path, once it is known to be a table file that is not one of the inputs."""
    if out is None:
        return None
    files = [s for s in sources if isinstance(s, str | os.PathLike) and not is_url(s)]
    check_destination(_path(out), map(_path, [store_location(db), *files]))
    return _path(out)


def _stored(shop: str, db: Location) -> LoadedSource:
    try:
        with open_store(db) as store:
            return LoadedSource(store.load(shop), store.sources(shop))
    except InputError as error:
        raise InputError(f"{shop} is not a file, and {error}") from error


def open_store(db: Location) -> Store:
    from dataset.store import Store  # two files need no database, nor the time to import one

    return Store(db)


def _path(location: PathLike) -> Path:
    return Path(location).expanduser()
