"""Products from saved pages."""

import logging
from pathlib import Path

import pandas as pd

from crawler.pages.saved import page_files, read_saved_pages
from dataset.catalogue import Catalogue
from dataset.columns import TEXT
from dataset.io.writing import write_table
from shelfbridge.api.sources import PathLike, checked_output
from shelfbridge.progress import working

logger = logging.getLogger(__name__)


@working("Reading pages")
def extract(*pages: PathLike, out: PathLike | None = None) -> pd.DataFrame:
    """Read the product on each saved page.

    Pages that give no product are logged. It is an error only if none gives one.

    Args:
        *pages: HTML files, gzipped or not, and folders of them.
        out: A file to write the table to; its extension chooses the format.

    Returns:
        A row for each product, in the order of the pages: the catalogue columns, and `file`.

    Example:
        >>> shelfbridge.extract("saved-pages/")[["title", "price", "file"]]
    """
    files = page_files(Path(page).expanduser() for page in pages)
    path = checked_output(out, None, *files)
    saved = read_saved_pages(files)
    for file, reason in saved.skipped.items():
        logger.warning("Skipped %r: %s", str(file), reason)
    products = list(saved.products.values())
    catalogue = Catalogue.from_products("saved pages", products)
    in_page_order = catalogue.rows_of(pd.Series([product.id for product in products], dtype=TEXT))
    table = catalogue.to_frame().iloc[in_page_order].reset_index(drop=True)
    table["file"] = pd.array([str(file) for file in saved.products], dtype=TEXT)
    if path:
        write_table(table, path)
    return table
