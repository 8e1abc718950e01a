"""Any shop's file or DataFrame as a `Catalogue`."""

from dataset.io.catalogues.reading import catalogue_from_frame, read_catalogue

__all__ = ["catalogue_from_frame", "read_catalogue"]
