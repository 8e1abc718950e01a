"""The commands that bring catalogues into the store, and out of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

import shelfbridge
from shelfbridge.cli.options import (
    Columns,
    Db,
    Encoding,
    Links,
    OutFile,
    Source,
    options,
)
from shelfbridge.cli.terminal import printable, show

if TYPE_CHECKING:
    import pandas as pd

app = Typer()

_CHANGES = {"new": "new", "dropped": "dropped", "repriced": "repriced", "absent": "absent but kept"}
_EXAMPLES = 3


@app.command()
def crawl(
    context: Context,
    site: Annotated[str, Argument(help="macys, or a shop's address.")],
    shop: Annotated[
        str | None, Option(help="The shop's name in the store.  [default: its host]")
    ] = None,
    categories: Annotated[
        list[str] | None,
        Option("--category", help="Only this category, by name or URL; repeatable."),
    ] = None,
    max_pages: Annotated[int | None, Option(help="Stop after this many pages.")] = None,
    max_minutes: Annotated[float | None, Option(help="Stop after this long.")] = None,
    render: Annotated[bool, Option("--render", help="Run the pages' scripts in Chromium.")] = False,
    hosts: Annotated[
        list[str] | None, Option("--host", help="Another host that is the shop's own; repeatable.")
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
    shelfbridge.crawl(site, **options(context))


@app.command("import")
def import_catalogues(
    context: Context,
    files: Annotated[
        list[str], Argument(help="Files or URLs: exports, feeds, tables, saved pages.")
    ],
    shop: Annotated[str, Option(help="The shop's name in the store.")],
    links: Links = None,
    replace: Annotated[
        bool, Option("--replace", help="The files are the whole shop: drop its other products.")
    ] = False,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    db: Db = None,
) -> None:
    """Read catalogue files into the store."""
    read = shelfbridge.import_catalogues(*files, **options(context))
    for file in read.to_dict("records"):
        counts = ", ".join(f"{name} {file[name]:,}" for name in ("products", "links"))
        print(printable(f"{file['file']} ({file['format']}): {counts}"))
        for remark in file["remarks"].splitlines():
            print(f"  {printable(remark)}")


@app.command()
def extract(
    pages: Annotated[list[Path], Argument(help="Saved product pages, or folders of them.")],
    out: OutFile = None,
) -> None:
    """Read the products on saved pages."""
    products = shelfbridge.extract(*pages, out=out)
    show(products[["file", "title", "brand", "price", "currency", "sku"]], out)


@app.command()
def export(
    context: Context,
    source: Source,
    out: OutFile = None,
    links: Links = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    db: Db = None,
) -> None:
    """Write a shop as one catalogue file."""
    products = shelfbridge.export(source, **options(context))
    show(products[["id", "title", "brand", "price"]], out)


@app.command()
def status(
    shop: Annotated[str | None, Argument(help="Only this shop.")] = None,
    changes: Annotated[
        bool, Option("--changes", help="List the products that the last run changed.")
    ] = False,
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Show each stored shop's counts, field coverage and last run, and what that changed."""
    table = shelfbridge.status(shop, changes=changes, out=out, db=db)
    if out or changes:
        show(table, out)
        return
    _describe(table)
    if not table.empty and table[list(_CHANGES)].any(axis=None):
        changed = shelfbridge.status(shop, changes=True, db=db)
        examples = changed.groupby(["shop", "change"]).head(_EXAMPLES)
        print()
        show(examples)
        if len(examples) < len(changed):
            print(f"… and {len(changed) - len(examples):,} more; --changes lists them")


def _describe(shops: "pd.DataFrame") -> None:
    for shop in shops.to_dict("records"):
        counts = (
            f"{name} {shop[name]:,}" for name in ("products", "brands", "categories", "links")
        )
        shares = (
            f"{name.removeprefix('has_')} {shop[name]:.0%}"
            for name in shops.columns
            if name.startswith("has_")
        )
        run = f"{shop['last_run']}, {shop['started_at']:%Y-%m-%d %H:%M} UTC: {shop['outcome']}"
        print(printable(shop["shop"]))
        print(f"  Holds     {', '.join(counts)}")
        print(f"  Coverage  {', '.join(shares)}")
        print(f"  Last run  {printable(run)}")
        if shop["previous_run"]:
            changed = (f"{shop[name]:,} {label}" for name, label in _CHANGES.items() if shop[name])
            print(f"  Changed   {', '.join(changed) or 'nothing'}")
    if shops.empty:
        print("The store holds no shops.")
