from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import shelfbridge
from shelfbridge.cli.catalogues import describe_shops
from shelfbridge.cli.options import Db, OutFile
from shelfbridge.cli.terminal import show

app = Typer()


@app.command()
def crawl(
    site: Annotated[str, Argument(help="macys")],
    shop: Annotated[str | None, Option(help="The shop's name in the store.")] = None,
    category: Annotated[
        list[str] | None, Option(help="men, women or a category's URL; repeatable.")
    ] = None,
    base_url: Annotated[str | None, Option(help="Where the site is served.")] = None,
    delay: Annotated[
        float | None, Option(min=0, help="Least seconds between requests.  [default: 1]")
    ] = None,
    db: Db = None,
) -> None:
    """Crawl a shop into the store."""
    describe_shops(
        shelfbridge.crawl(
            site, shop=shop, categories=category or (), base_url=base_url, delay=delay, db=db
        )
    )


@app.command()
def extract(
    pages: Annotated[list[Path], Argument(help="Saved product pages, or folders of them.")],
    out: OutFile = None,
) -> None:
    """Read the products on saved pages."""
    products = shelfbridge.extract(*pages, out=out)
    show(products[["file", "title", "brand", "price", "currency", "sku"]], out)
