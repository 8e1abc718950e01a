from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import shelfbridge
from shelfbridge.cli.building import build
from shelfbridge.cli.options import Db, OutFile, Source
from shelfbridge.cli.terminal import printable, show

if TYPE_CHECKING:
    import pandas as pd

app = Typer()


@app.command("import")
def import_catalogues(
    files: Annotated[list[Path], Argument(help="CSV, JSON lines or Parquet, gzipped or not.")],
    shop: Annotated[str, Option(help="The shop's name in the store.")],
    db: Db = None,
) -> None:
    """Read catalogue files into the store."""
    show(shelfbridge.import_catalogues(*files, shop=shop, db=db))


@app.command()
def export(source: Source, out: OutFile = None, db: Db = None) -> None:
    """Write a shop as one catalogue file."""
    products = shelfbridge.export(source, out=out, db=db)
    show(products[["id", "title", "brand", "price"]], out)


@app.command()
def status(out: OutFile = None, db: Db = None) -> None:
    """Show each stored shop's counts, field coverage and last run."""
    shops = shelfbridge.status(out=out, db=db)
    if out:
        show(shops, out)
    else:
        describe_shops(shops)


app.command()(build)


def describe_shops(shops: "pd.DataFrame") -> None:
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
    if shops.empty:
        print("The store holds no shops.")
