"""The commands that compare our shop with rivals."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

import shelfbridge
from shelfbridge.cli.classifying import Types
from shelfbridge.cli.options import (
    Columns,
    Db,
    Encoder,
    Encodings,
    Jobs,
    OutFile,
    Ranker,
    Rates,
    Source,
    options,
)
from shelfbridge.cli.terminal import show

app = Typer()

Rivals = Annotated[list[str], Argument(help="One or more rivals: stored shops or catalogue files.")]
Currency = Annotated[str, Option(help="The currency of prices that name none, such as USD.")]
Top = Annotated[int | None, Option(help="Only the first rows.")]
Feedback = Annotated[
    str | None,
    Option(metavar="FILE", help="Accepted and rejected links, as the report saves them."),
]
Categories = Annotated[
    list[str] | None,
    Option("--category", help="Only this category, in each shop that has it; repeatable."),
]


@app.command()
def mix(
    context: Context,
    ours: Source,
    theirs: Rivals,
    by: Annotated[
        str | None, Option(help="Split each type by price, colour, size, brand or gender.")
    ] = None,
    top: Top = None,
    categories: Categories = None,
    types: Types = None,
    feedback: Feedback = None,
    currency: Currency = "",
    rates: Rates = None,
    encoder: Encoder = None,
    jobs: Jobs = None,
    columns: Columns = None,
    encoding: Encodings = "utf-8",
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Set our range beside the rivals', type by type, the largest opening first."""
    table = shelfbridge.mix(ours, *theirs, **options(context))
    shown = ["score", "reason", "our_median_price", "their_median_price", "price_index"]
    show(table[[*shown, *(["rival"] if theirs[1:] else [])]].dropna(axis=1, how="all"), out)


@app.command()
def gaps(
    context: Context,
    ours: Source,
    theirs: Rivals,
    view: Annotated[
        str, Option(help="products, brands, clusters, only-ours, overlap or prices.")
    ] = "products",
    top: Top = None,
    categories: Categories = None,
    types: Types = None,
    feedback: Feedback = None,
    currency: Currency = "",
    rates: Rates = None,
    encoder: Encoder = None,
    ranker: Ranker = None,
    jobs: Jobs = None,
    columns: Columns = None,
    encoding: Encodings = "utf-8",
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Rank the rivals' products that we should consider stocking."""
    table = shelfbridge.gaps(ours, *theirs, **options(context))
    if "nearest" in table:
        table = table[["id", "score", "title", "reason", *(["rival"] if theirs[1:] else [])]]
    show(table, out)
