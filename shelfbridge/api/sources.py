"""A SOURCE is a DataFrame, a catalogue file or its URL, or the name of a stored shop."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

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

__all__ = ["InputError", "PathLike", "Source", "checked_output", "load"]

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Source = pd.DataFrame | PathLike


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
    if isinstance(source, pd.DataFrame) or is_url(source) or _as_file(source):
        file = as_input(source, encoding)
        read = read_catalogue_file(file, columns, frame_name)
        if only_source:
            check_choices([read], columns)
        if read.is_notable:
            logger.info("%s", "; ".join([f"{read.catalogue.name}: {read.format}", *read.remarks()]))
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


def changes_of(source: Source, db: Location) -> pd.DataFrame | None:
    """What a stored shop's last run changed; None for any other source, which has no past."""
    if isinstance(source, pd.DataFrame) or is_url(source) or _as_file(source):
        return None
    from dataset.store import Store

    with Store(db) as store:
        return store.changes(str(source))


def as_input(source: Source, encoding: str) -> InputFile | pd.DataFrame:
    return source if isinstance(source, pd.DataFrame) else InputFile.of(source, encoding)


def name_of(file: InputFile | pd.DataFrame) -> str:
    return file.short_name if isinstance(file, InputFile) else "the DataFrame"


def checked_output(out: PathLike | None, db: Location, *sources: Source | None) -> Path | None:
    """`out` as a path, once it is known to be a table file that is not one of the inputs."""
    if out is None:
        return None
    path = Path(out).expanduser()
    check_destination(path, [Path(store_location(db)), *filter(None, map(_as_file, sources))])
    return path


def _stored(shop: str, db: Location) -> LoadedSource:
    from dataset.store import Store  # two files need no database, nor the time to import one

    try:
        with Store(db) as store:
            return LoadedSource(store.load(shop), store.sources(shop))
    except InputError as error:
        raise InputError(f"{shop} is not a file, and {error}") from error


def _as_file(source: Source | None) -> Path | None:
    """A name with a table's extension means a file, so that a missing one is reported as such."""
    if source is None or isinstance(source, pd.DataFrame) or is_url(source):
        return None
    path = Path(source).expanduser()
    is_file = not isinstance(source, str) or extension(path) in EXTENSIONS or path.is_file()
    return path if is_file else None
