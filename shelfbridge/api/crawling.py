"""The spiders, from any folder."""

import os
import subprocess
import sys
from collections.abc import Sequence

import pandas as pd

from dataset.errors import InputError
from dataset.location import STORE_VARIABLE, Location, store_location
from dataset.store import FINISHED, Store


def crawl(
    site: str,
    *,
    shop: str | None = None,
    categories: Sequence[str] = (),
    base_url: str | None = None,
    delay: float | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Crawl a site into the store and return the shop's row of `status`."""
    if site.lower() != "macys":
        raise InputError(f"there is no spider for {site!r}; the only one is macys")
    shop = shop or "macys"
    arguments = {"shop": shop, "base_url": base_url, "categories": ",".join(categories)}
    settings = {"LOG_LEVEL": "ERROR", "DOWNLOAD_DELAY": delay}

    # A process of its own, because Twisted's reactor can run only once. -P keeps a folder
    # named `crawler` or `dataset` in the working directory from being imported.
    command = [sys.executable, "-P", "-m", "scrapy", "crawl", "macys"]
    command += [f"-a{name}={value}" for name, value in arguments.items() if value]
    command += [f"-s{name}={value}" for name, value in settings.items() if value is not None]
    environment = {STORE_VARIABLE: store_location(db), "SCRAPY_SETTINGS_MODULE": "crawler.settings"}
    with Store(db, create=True) as store:
        exit_code = subprocess.call(command, env=os.environ | environment)
        shops = store.status()
    this_shop = shops[shops["shop"] == shop].reset_index(drop=True)
    outcome = next(iter(this_shop["outcome"]), FINISHED)
    if outcome != FINISHED or exit_code:
        raise InputError(f"the crawl stopped: {'see above' if outcome == FINISHED else outcome}")
    return this_shop
