"""The whole flow, offline, on two made-up shops."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from shelfbridge.api.assortment import report
from shelfbridge.api.crawling import crawl
from shelfbridge.api.sources import PathLike
from shelfbridge.demo.macys_site import site_pages
from shelfbridge.demo.plain_site import plain_pages
from shelfbridge.demo.products import OURS, THEIRS, made_up_shops
from shelfbridge.demo.server import serving, static_site


def run_demo(*, out: PathLike = "demo-report.html") -> pd.DataFrame:
    """Serve two made-up shops on this machine, crawl them, and write their report.

    The rival is crawled twice, so that the report has changes to show. No store is kept.

    Args:
        out: The .html file to write.

    Returns:
        The summary that `report` returns, with a row for the rival.

    Example:
        >>> shelfbridge.run_demo(out="demo-report.html")
    """
    ours, theirs_before, theirs_now = made_up_shops()
    with TemporaryDirectory() as folder:
        db = Path(folder, "demo.db")
        with serving(static_site(plain_pages(ours))) as url:
            crawl(url, shop=OURS, delay=0, db=db)
        for products in (theirs_before, theirs_now):
            with serving(static_site(site_pages(products))) as url:
                crawl("macys", shop=THEIRS, base_url=url, delay=0, db=db)
        note = "A demonstration: both shops, their brands and their products are made up."
        return report(OURS, THEIRS, out=out, note=note, encoder="none", db=db)
