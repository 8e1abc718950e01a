"""The report, offline, on made-up shops."""

from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS
from dataset.days import today
from dataset.location import Location
from dataset.store import Store
from shelfbridge.api.reporting import report
from shelfbridge.api.sources import PathLike
from shelfbridge.demo.market import SHOPS, WEEKS, weekly_ranges
from shelfbridge.progress import working


def run_demo(*, out: PathLike = "demo-report.html") -> pd.DataFrame:
    """Write the report of a made-up shop and its two rivals, with eight weeks of history.

    It needs no network, and no store is kept.

    Args:
        out: The .html file to write.

    Returns:
        The summary that `report` returns, with a row for each rival.

    Example:
        >>> shelfbridge.run_demo(out="demo-report.html")
    """
    with TemporaryDirectory() as folder:
        db = Path(folder, "demo.db")
        store_demo_shops(db)
        note = "A demonstration: the shops, their brands and their products are made up."
        return report(*SHOPS, out=out, note=note, encoder="none", db=db)


@working("Making up the shops")
def store_demo_shops(db: Location) -> None:
    with Store(db, create=True) as store:
        for shop, weeks in weekly_ranges().items():
            for week, products in enumerate(weeks):
                parts = [(Catalogue.from_products(shop, products), COLUMNS)]
                day = today() - timedelta(weeks=WEEKS - week)
                store.save_all(shop, "made up", parts, complete=True, at=day)
