"""The commands that bring catalogues into the store, and out of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

import shelfbridge
from shelfbridge.cli.comparing import Currency, Feedback
from shelfbridge.cli.options import (
    Columns,
    Db,
    Encoding,
    Links,
    OutFile,
    Rates,
    Source,
    options,
)
from shelfbridge.cli.terminal import printable, show

if TYPE_CHECKING:
    import pandas as pd

app = Typer()

_CHANGES = {
    "new": "new",
    "dropped": "dropped",
    "repriced": "repriced",
    "sold_out": "sold out",
    "restocked": "restocked",
    "new_variants": "with new variants",
    "dropped_variants": "with dropped variants",
    "absent": "absent but kept",
}
_EXAMPLES = 3
_CATEGORIES_SHOWN = 10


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
    force: Annotated[
        bool, Option("--force", help="Let --replace drop over half of the shop.")
    ] = False,
    at: Annotated[
        str | None,
        Option(
            metavar="DATE", help="The day that the files show, as 2026-08-31.", show_default="today"
        ),
    ] = None,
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
    done = (f"{name} {read[name].iloc[0]:,}" for name in ("added", "changed", "dropped"))
    print(printable(f"{shop}: {', '.join(done)}"))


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
    variants: Annotated[bool, Option("--variants", help="A row for each variant.")] = False,
    out: OutFile = None,
    links: Links = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    db: Db = None,
) -> None:
    """Write a shop as one catalogue file."""
    products = shelfbridge.export(source, **options(context))
    show(products[["id", "title", "options" if variants else "brand", "price"]], out)


@app.command()
def status(
    context: Context,
    shop: Annotated[str | None, Argument(help="Only this shop.")] = None,
    changes: Annotated[bool, Option("--changes", help="List what the last run changed.")] = False,
    categories: Annotated[
        bool, Option("--categories", help="List all categories, with their sizes.")
    ] = False,
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Show each stored shop's counts, categories and last run, and what that changed."""
    table = shelfbridge.status(shop, **options(context))
    if out or categories:
        show(table, out, max_rows=len(table))
    elif changes:
        show(_briefly(table))
    elif table.empty:
        print("The store holds no shops.")
    else:
        _describe(table, shelfbridge.status(shop, categories=True, db=db))
        if table[list(_CHANGES)].any(axis=None):
            _show_examples(shelfbridge.status(shop, changes=True, db=db))


@app.command()
def changes(
    context: Context,
    shop: Annotated[str, Argument(help="A stored shop's name.")],
    since: Annotated[
        str | None, Option(metavar="DATE", help="Only after this day, as 2026-08-31, 7d or 4w.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="DATE", help="Only up to this day, and on it.")
    ] = None,
    by: Annotated[
        list[str] | None, Option(help="Count by week or by category; repeat it for both.")
    ] = None,
    ours: Annotated[
        str | None,
        Option(metavar="SOURCE", help="Only the products that we sell too, beside our prices."),
    ] = None,
    feedback: Feedback = None,
    currency: Currency = "",
    rates: Rates = None,
    out: Annotated[
        Path | None, Option(help="A table file such as .csv, or a .md file for a short digest.")
    ] = None,
    db: Db = None,
) -> None:
    """List launches, drops, price moves, sell-outs and restocks."""
    table = shelfbridge.changes(shop, **options(context))
    if out and out.suffix.lower() == ".md":
        print(f"Wrote the digest to {out}")
    elif out:
        show(table, out)
    elif table.empty:
        print("No changes.")
    elif by:
        show(table.drop(columns=["repriced", "new_variants", "dropped_variants"]))
    else:
        show(_briefly(table.sort_values("date", ascending=False, kind="stable")))


def _briefly(events: pd.DataFrame) -> pd.DataFrame:
    """The columns that fit a terminal, without the optional ones that are empty."""
    names = ["shop", "date", "id", "title", "options", "change", "old_price", "new_price"]
    names += ["relative_change", "our_price", "undercut"]
    shown = events[[name for name in names if name in events]]
    return shown if shown["options"].any() else shown.drop(columns="options")


def _show_examples(changed: pd.DataFrame) -> None:
    examples = changed.groupby(["shop", "change"]).head(_EXAMPLES)
    print()
    show(_briefly(examples).drop(columns=["date", "relative_change"]))
    if len(examples) < len(changed):
        print(f"… and {len(changed) - len(examples):,} more; --changes lists them")


def _describe(shops: pd.DataFrame, categories: pd.DataFrame) -> None:
    for shop in shops.to_dict("records"):
        held = [
            "products",
            "brands",
            "categories",
            "links",
            *(["variants"] if shop["variants"] else []),
        ]
        counts = (f"{name} {shop[name]:,}" for name in held)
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
        largest = categories[categories["shop"] == shop["shop"]].head(_CATEGORIES_SHOWN)
        lines = [f"{row.category} ({row.products:,})" for row in largest.itertuples()]
        if more := shop["categories"] - len(largest):
            lines.append(f"… and {more:,} more; --categories lists them")
        for number, line in enumerate(lines):
            print(f"  {'' if number else 'Category':10}{printable(line)}")
