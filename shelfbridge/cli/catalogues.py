from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import shelfbridge
from shelfbridge.cli.building import build
from shelfbridge.cli.options import Columns, Db, Encoding, Links, OutFile, Source, named_values
from shelfbridge.cli.terminal import printable, show

if TYPE_CHECKING:
    import pandas as pd

app = Typer()


_CHANGES = {"new": "new", "dropped": "dropped", "repriced": "repriced", "absent": "absent but kept"}
_EXAMPLES = 3


@app.command("import")
def import_catalogues(
    files: Annotated[
        list[str], Argument(help="Files or URLs: exports, feeds, tables, saved pages.")
    ],
    shop: Annotated[str, Option(help="The shop's name in the store.")],
    links: Links = None,
    replace: Annotated[
        bool, Option("--replace", help="The files are the whole shop: drop its other products.")
    ] = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    db: Db = None,
) -> None:
    """Read catalogue files into the store."""
    read = shelfbridge.import_catalogues(
        *files,
        shop=shop,
        links=links,
        replace=replace,
        columns=named_values(column),
        encoding=encoding,
        db=db,
    )
    for file in read.to_dict("records"):
        counts = ", ".join(f"{name} {file[name]:,}" for name in ("products", "links"))
        print(printable(f"{file['file']} ({file['format']}): {counts}"))
        for remark in file["remarks"].splitlines():
            print(f"  {printable(remark)}")


@app.command()
def export(
    source: Source,
    out: OutFile = None,
    links: Links = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    db: Db = None,
) -> None:
    """Write a shop as one catalogue file."""
    products = shelfbridge.export(
        source, out=out, links=links, columns=named_values(column), encoding=encoding, db=db
    )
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
    describe_shops(table)
    if not table.empty and table[list(_CHANGES)].any(axis=None):
        changed = shelfbridge.status(shop, changes=True, db=db)
        examples = changed.groupby(["shop", "change"]).head(_EXAMPLES)
        print()
        show(examples)
        if len(examples) < len(changed):
            print(f"… and {len(changed) - len(examples):,} more; --changes lists them")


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
        if shop["previous_run"]:
            changed = (f"{shop[name]:,} {label}" for name, label in _CHANGES.items() if shop[name])
            print(f"  Changed   {', '.join(changed) or 'nothing'}")
    if shops.empty:
        print("The store holds no shops.")
