"""The spiders, from any folder."""

import os
import subprocess
import sys
from collections.abc import Sequence

import pandas as pd

from crawler.options import MACYS_URL, Options, spider_for
from dataset.errors import InputError
from dataset.location import STORE_VARIABLE, Location, store_location
from dataset.store import RunState, Store


def crawl(
    site: str,
    *,
    shop: str | None = None,
    categories: Sequence[str] = (),
    max_pages: int | None = None,
    max_minutes: float | None = None,
    render: bool = False,
    hosts: Sequence[str] = (),
    ignore: Sequence[str] = (),
    base_url: str | None = None,
    delay: float | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Crawl a shop into the store, and print a summary.

    The crawl obeys robots.txt and sends one request at a time. If it is cut short, the same call
    resumes it.

    Args:
        site: The shop's URL, or `"macys"`.
        shop: Its name in the store; by default its host, or `macys`.
        categories: Names or URLs of the categories to crawl; by default all.
        max_pages: Stop after this many pages, listings and JSON included.
        max_minutes: Stop after this long.
        render: Run the pages' scripts in Chromium, for panels that they add.
        hosts: Other hosts that are the shop's own.
        ignore: Columns to leave as they are stored.
        base_url: Where Macy's is served, if not at its usual URL.
        delay: The least seconds between requests; by default 1.
        db: The store: an SQLite file or a PostgreSQL URL.

    Returns:
        The shop's row of `status`.

    Raises:
        InputError: If an argument is wrong or the crawl fails, with the cause.

    Example:
        >>> shelfbridge.crawl("https://shop.example", shop="theirs", max_pages=500)
    """
    spider, url = _spider_and_url(site, base_url)
    given = {
        "shop": shop or ("macys" if spider == "macys" else None),
        "categories": _joined(categories),
        "max_pages": max_pages,
        "max_minutes": max_minutes,
        "render": render,
        "hosts": _joined(hosts),
        "ignore": _joined(ignore),
    }
    arguments = {name: value for name, value in given.items() if value is not None}
    options = Options.parse(url, arguments)
    arguments["base_url" if spider == "macys" else "url"] = options.url
    command = ["crawl", spider, "-sLOG_LEVEL=ERROR"]
    command += [f"-a{name}={value}" for name, value in arguments.items()]
    command += [] if delay is None else [f"-sDOWNLOAD_DELAY={delay}"]
    with Store(db, create=True) as store:
        exit_code = _scrapy(command, db)
        status = store.status(options.shop)
    if exit_code:
        has_cause = RunState(status["state"].item()) not in (RunState.RUNNING, RunState.FINISHED)
        cause = status["outcome"].item() if has_cause else "see above"
        raise InputError(f"the crawl failed: {cause}")
    return status


def _spider_and_url(site: str, base_url: str | None) -> tuple[str, str]:
    if site.strip().lower() == "macys":
        return "macys", base_url or MACYS_URL
    if base_url:
        raise InputError("a base URL is only for macys; for another shop, give its address alone")
    url = Options.parse(site, {}).url
    return spider_for(url), url


def _joined(items: Sequence[str]) -> str:
    return ",".join(
        item.replace(",", "\\,") for item in ([items] if isinstance(items, str) else items)
    )


def _scrapy(arguments: list[str], db: Location) -> int:
    """In a process of its own, because Twisted's reactor can run only once."""
    # -P keeps a folder named `crawler` or `dataset` in the working directory from being imported.
    command = [sys.executable, "-P", "-m", "shelfbridge.watchdog", str(os.getpid()), "scrapy"]
    environment = os.environ | {
        STORE_VARIABLE: store_location(db),
        "SCRAPY_SETTINGS_MODULE": "crawler.settings",
        "PYTHONIOENCODING": "utf-8:replace",
    }
    with subprocess.Popen(command + arguments, env=environment, stdin=subprocess.DEVNULL) as child:
        try:
            return child.wait()
        except KeyboardInterrupt:
            child.wait()  # it has been interrupted too, and is saving what it has
            raise
