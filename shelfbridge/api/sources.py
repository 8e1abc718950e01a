"""A SOURCE is a DataFrame, a catalogue file or its URL, or the name of a stored shop."""

import hashlib
import logging
import os
from pathlib import Path

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.files.catalogues import read_catalogue_file, read_catalogue_frame
from dataset.files.formats import READ, extension
from dataset.files.layout import Choices
from dataset.files.origin import Origin, is_url
from dataset.files.writing import check_destination
from dataset.location import Location, store_location

__all__ = ["InputError", "PathLike", "Source", "checked_output", "fingerprint", "load"]

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Source = pd.DataFrame | PathLike


def load(
    source: Source,
    db: Location,
    frame_name: str = "the DataFrame",
    columns: Choices | None = None,
) -> Catalogue:
    if isinstance(source, pd.DataFrame):
        return read_catalogue_frame(frame_name, source, columns).catalogue
    if is_url(source) or _as_file(source):
        return read_catalogue_file(Origin.of(source), columns).catalogue

    from dataset.store import Store  # two files need no database, nor the time to import one

    try:
        with Store(db) as store:
            return store.load(str(source))
    except InputError as error:
        raise InputError(f"{source} is not a file, and {error}") from error


def fingerprint(source: Source, catalogue: Catalogue) -> str:
    """The SHA-256 of a file's bytes, or of any other source's products as JSON lines."""
    if path := _as_file(source):
        return Origin.of(path).sha256()
    lines = catalogue.to_frame().to_json(orient="records", lines=True)
    return hashlib.sha256(lines.encode()).hexdigest()


def checked_output(out: PathLike | None, db: Location, *sources: Source) -> Path | None:
    """`out` as a path, once it is known to be a table file that is not one of the inputs."""
    if out is None:
        return None
    path = Path(out).expanduser()
    check_destination(path, [Path(store_location(db)), *filter(None, map(_as_file, sources))])
    return path


def _as_file(source: Source) -> Path | None:
    """A name with a table's extension means a file, so that a missing one is reported as such."""
    if isinstance(source, pd.DataFrame) or is_url(source):
        return None
    path = Path(source).expanduser()
    return (
        path if not isinstance(source, str) or extension(path) in READ or path.is_file() else None
    )
