from typing import Annotated

from typer import Argument, Context, Option, Typer

import shelfbridge
from shelfbridge.cli.options import (
    Catalogue,
    Columns,
    Db,
    Encoding,
    Format,
    Jobs,
    OutFile,
    Parameters,
    SoldOut,
    options,
)
from shelfbridge.cli.terminal import show

app = Typer()

ORDERS_HELP = "A file of order lines: customer and item, and optionally time, order and quantity."
SCORES = "blend, regression, chi-square, difference, lift or naive"

Dates = Annotated[
    str | None,
    Option(help="day-first, month-first or year-first, for dates such as 01/02/2024."),
]
Clicks = Annotated[
    str | None,
    Option(metavar="FILE", help="Feedback on shown pairs: item, related_item, shown and clicks."),
]
Ignore = Annotated[
    list[str] | None,
    Option(metavar="ITEM", help="An item to leave out, as postage is; repeatable."),
]


@app.command()
def related(
    context: Context,
    orders: Annotated[str, Argument(help=ORDERS_HELP)],
    score: Annotated[str, Option(help=f"{SCORES}.")] = "blend",
    top: Annotated[int, Option(help="Related items for each item.")] = 10,
    parameters: Parameters = None,
    clicks: Clicks = None,
    relation: Annotated[
        str | None,
        Option(
            help="Name each pair's relation, and keep all, accessory, complement or substitute."
        ),
    ] = None,
    shop: Annotated[str | None, Option(help="Also store the table as this shop's links.")] = None,
    catalogue: Catalogue = None,
    format: Format = None,
    sold_out: SoldOut = False,
    evaluate: Annotated[
        bool, Option("--evaluate", help="Compare the scores on the latest tenth of the orders.")
    ] = False,
    columns: Columns = None,
    dates: Dates = None,
    encoding: Encoding = "utf-8",
    ignore: Ignore = None,
    jobs: Jobs = None,
    out: OutFile = None,
    db: Db = None,
) -> None:
    """Find which items go together in a shop's own orders."""
    table = shelfbridge.related(orders, **options(context))
    show(table.drop(columns="item_demand", errors="ignore"), out)


@app.command()
def suggest(
    context: Context,
    orders: Annotated[str | None, Argument(help=ORDERS_HELP)] = None,
    basket: Annotated[
        list[str] | None,
        Option(metavar="ITEM", help="Suggest for one basket that holds this item; repeatable."),
    ] = None,
    table: Annotated[
        str | None, Option(metavar="FILE", help="Look up in this table, which `related` saved.")
    ] = None,
    score: Annotated[str | None, Option(help=f"{SCORES}.  [default: regression]")] = None,
    top: Annotated[int, Option(help="Products for each customer.")] = 10,
    repeats: Annotated[
        bool, Option("--repeats", help="Also suggest what was already bought.")
    ] = False,
    parameters: Parameters = None,
    clicks: Clicks = None,
    columns: Columns = None,
    dates: Dates = None,
    encoding: Encoding = "utf-8",
    ignore: Ignore = None,
    jobs: Jobs = None,
    out: OutFile = None,
) -> None:
    """Suggest products for every customer, or for one basket."""
    show(shelfbridge.suggest(orders, **options(context)), out)
