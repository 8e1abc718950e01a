"""Any shop's file or DataFrame as a `Catalogue`."""

from dataset.io.catalogues.outcome import CatalogueFile
from dataset.io.catalogues.reading import (
    catalogue_from_frame,
    read_catalogue,
    read_catalogue_file,
    read_catalogue_frame,
)

__all__ = [
    "CatalogueFile",
    "catalogue_from_frame",
    "read_catalogue",
    "read_catalogue_file",
    "read_catalogue_frame",
]
