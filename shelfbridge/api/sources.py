"""A SOURCE is a DataFrame, a catalogue file, or the name of a stored shop."""

import hashlib
import os
from pathlib import Path

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.files.catalogues import catalogue_from_frame, read_catalogue
from dataset.files.folders import sha256
from dataset.files.formats import Format
from dataset.files.writing import check_destination
from dataset.location import Location, store_location

__all__ = ["InputError", "PathLike", "Source", "checked_output", "fingerprint", "load"]

PathLike = str | os.PathLike[str]
Source = pd.DataFrame | PathLike


def load(source: Source, db: Location, frame_name: str = "the DataFrame") -> Catalogue:
    if isinstance(source, pd.DataFrame):
        return catalogue_from_frame(frame_name, source)
    if path := _as_file(source):
        return read_catalogue(path)

    from dataset.store import Store  # two files need no database, nor the time to import one

    try:
        with Store(db) as store:
            return store.load(str(source))
    except InputError as error:
        raise InputError(f"{source} is not a file, and {error}") from error


def fingerprint(source: Source, catalogue: Catalogue) -> str:
    """The SHA-256 of a file's bytes, or of any other source's products as JSON lines."""
    if path := _as_file(source):
        return sha256(path)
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
    if isinstance(source, pd.DataFrame):
        return None
    path = Path(source).expanduser()
    named_like_a_file = path.suffix.lower() in (*Format, ".gz")
    return path if not isinstance(source, str) or named_like_a_file or path.is_file() else None
