from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import shelfbridge
from shelfbridge.cli.options import Db, OutFile
from shelfbridge.cli.terminal import show

app = Typer()


@app.command()
def crawl(
    site: Annotated[str, Argument(help="macys, or a shop's address.")],
    shop: Annotated[
        str | None, Option(help="The shop's name in the store.  [default: its host]")
    ] = None,
    category: Annotated[
        list[str] | None, Option(help="Only this category, by name or URL; repeatable.")
    ] = None,
    max_pages: Annotated[int | None, Option(help="Stop after this many pages.")] = None,
    max_minutes: Annotated[float | None, Option(help="Stop after this long.")] = None,
    render: Annotated[bool, Option("--render", help="Run the pages' scripts in Chromium.")] = False,
    host: Annotated[
        list[str] | None, Option(help="Another host that is the shop's own; repeatable.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(help="A column to leave as it is stored; repeatable.")
    ] = None,
    base_url: Annotated[str | None, Option(help="Where macys is served.")] = None,
    delay: Annotated[
        float | None, Option(min=0, help="Least seconds between requests.  [default: 1]")
    ] = None,
    db: Db = None,
) -> None:
    """Crawl a shop into the store, or carry on with a crawl that was cut short."""
    shelfbridge.crawl(
        site,
        shop=shop,
        categories=category or (),
        max_pages=max_pages,
        max_minutes=max_minutes,
        render=render,
        hosts=host or (),
        ignore=ignore or (),
        base_url=base_url,
        delay=delay,
        db=db,
    )


@app.command()
def extract(
    pages: Annotated[list[Path], Argument(help="Saved product pages, or folders of them.")],
    out: OutFile = None,
) -> None:
    """Read the products on saved pages."""
    products = shelfbridge.extract(*pages, out=out)
    show(products[["file", "title", "brand", "price", "currency", "sku"]], out)
