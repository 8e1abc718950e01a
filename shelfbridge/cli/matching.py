"""The commands that pair the products of two shops."""

from typing import Annotated

from typer import Context, Option, Typer

import shelfbridge
from shelfbridge.cli.classifying import Types
from shelfbridge.cli.comparing import Categories, Currency, Feedback
from shelfbridge.cli.options import (
    Catalogue,
    Columns,
    Db,
    Encoder,
    Encodings,
    Format,
    Jobs,
    OutFile,
    Parameters,
    Ranker,
    Rates,
    Scheduler,
    Seed,
    SoldOut,
    Source,
    options,
)
from shelfbridge.cli.purchases import Dates
from shelfbridge.cli.terminal import show
from shelfbridge.defaults import DEFAULT_METHOD

app = Typer()

_PRINTED = [
    "left_title", "left_options", "right_title", "score", "relation", "left_price", "right_price",
    "difference", "reason",
]  # fmt: skip


@app.command()
def match(
    context: Context,
    left: Source,
    right: Source,
    ask: Annotated[
        int | None,
        Option(metavar="N", help="Instead, the N pairs whose answers would teach it most."),
    ] = None,
    feedback: Feedback = None,
    currency: Currency = "",
    rates: Rates = None,
    jobs: Jobs = None,
    columns: Columns = None,
    encoding: Encodings = "utf-8",
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Find the products that two shops both sell, and compare their prices."""
    table = shelfbridge.match(left, right, **options(context))
    show(table.filter(_PRINTED), out)


@app.command()
def link(
    context: Context,
    left: Source,
    right: Source,
    method: Annotated[
        str,
        Option(
            help="bridge, smoothed, neighborhood, content, latent, random-map, popularity "
            "or random."
        ),
    ] = DEFAULT_METHOD,
    kind: Annotated[
        str | None, Option(help="complement for add-ons alone, or substitute for alternatives.")
    ] = None,
    top: Annotated[
        int | None, Option(help="This many right products for every left product.")
    ] = None,
    min_score: Annotated[float | None, Option(help="Leave out links that score less.")] = None,
    categories: Categories = None,
    types: Types = None,
    feedback: Feedback = None,
    orders: Annotated[
        str | None, Option(help="The left shop's order file, whose purchases become its links.")
    ] = None,
    dates: Dates = None,
    encoder: Encoder = None,
    ranker: Ranker = None,
    seed: Seed = 0,
    parameters: Parameters = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    columns: Columns = None,
    encoding: Encodings = "utf-8",
    format: Format = None,
    catalogue: Catalogue = None,
    sold_out: SoldOut = False,
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Find which products of one shop go with which of another."""
    show(shelfbridge.link(left, right, **options(context)), out)
