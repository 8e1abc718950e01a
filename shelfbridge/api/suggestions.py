"""Products for each customer or a basket, from a shop's own orders."""

import logging
from collections.abc import Collection, Mapping

import pandas as pd

from dataset.errors import InputError
from dataset.io.headers import TableSpec
from dataset.io.orders.pairs import RELATED_TABLE, related_table_of
from dataset.io.writing import write_table
from recsys.purchases.related_items import suggester_of
from recsys.purchases.suggestions import Suggester, check_top
from shelfbridge.api.orders import ids_of, load_orders, load_table
from shelfbridge.api.purchases import TOP, configured_models
from shelfbridge.api.sources import PathLike, Source, checked_output
from shelfbridge.parallel import workers
from shelfbridge.progress import working

logger = logging.getLogger(__name__)

SUGGEST_SCORE = "regression"


@working("Suggesting")
def suggest(
    orders: Source | None = None,
    *,
    basket: Collection[str] | None = None,
    table: Source | None = None,
    score: str | None = None,
    top: int = TOP,
    repeats: bool = False,
    parameters: Mapping[str, object] | None = None,
    clicks: Source | None = None,
    columns: Mapping[str, str] | None = None,
    dates: str | None = None,
    encoding: str = "utf-8",
    ignore: Collection[str] = (),
    jobs: int | None = None,
    out: PathLike | None = None,
) -> pd.DataFrame:
    """Suggest products for every customer, or for one basket.

    Args:
        orders: A file or DataFrame of order lines. Not needed with both `table` and `basket`.
        basket: The ids of one basket's items, to suggest for instead of the customers.
        table: A table from `related` to look up in. By default one is built from `orders`.
        score: The score of the table that is built; "regression" by default.
        top: The most products for each customer.
        repeats: Also suggest what was already bought.
        parameters: Those of the score and of the histories, such as `{"ageing": 1}`.
        clicks: Feedback on shown pairs: `item`, `related_item`, `shown` and `clicks`.
        columns: The headers that are not found by themselves, such as `{"customer": "Kunde"}`.
        dates: "day-first", "month-first" or "year-first", for dates such as 01/02/2024.
        encoding: The text encoding of the order file.
        ignore: Items to leave out, beside charges such as postage.
        jobs: How many cores to use; all by default. The result does not depend on it.
        out: A file to write the result to.

    Returns:
        A row for each suggestion, best first: `customer` (not for a basket), `item`, `score`
        and `because_you_bought`, which is empty for an item that is there because it sells.

    Example:
        >>> shelfbridge.suggest("orders.csv", top=3, out="next.csv")
        >>> shelfbridge.suggest("orders.csv", basket=["TENT", "STOVE"])
    """
    check_top(top)
    if table is not None and (score or clicks is not None):
        raise InputError("--score and --clicks shape a new table, so they cannot go with --table")
    path = checked_output(out, None, orders, table, clicks)
    score = score or SUGGEST_SCORE
    names = [score] if table is None else []
    models, weights = configured_models(names, parameters, clicks, for_histories=basket is None)
    with workers(jobs):
        if orders is None:
            if table is None or basket is None:
                raise InputError("suggest needs ORDERS, or else both --table and --basket")
            suggestions = _for_basket(suggester_of(_saved(table, ignore)), basket, top, repeats)
        else:
            purchases = load_orders(orders, columns, dates, encoding, ignore)
            if basket is None and purchases.customers.empty:
                raise InputError(
                    f"{purchases.name} names no customers; use --column customer=HEADER or --basket"
                )
            suggester = (
                models[score].suggester(purchases)
                if table is None
                else suggester_of(_saved(table, ignore), purchases)
            )
            suggestions = (
                suggester.for_customers(purchases, weights, top, repeats)
                if basket is None
                else _for_basket(suggester, basket, top, repeats)
            )
    if path:
        write_table(suggestions, path)
    return suggestions


def load_suggester(table: Source) -> Suggester:
    """Load a related-items table once, to suggest for many baskets.

    Args:
        table: A file that `related` saved, or the DataFrame that it returned.

    Returns:
        A `Suggester`, whose `for_basket` looks up one basket. Threads may share it.

    Example:
        >>> suggester = shelfbridge.load_suggester("table.parquet")
        >>> suggester.for_basket(["TENT", "STOVE"], top=5)
    """
    return suggester_of(_saved(table))


def _saved(table: Source, ignore: Collection[str] = ()) -> pd.DataFrame:
    pairs = related_table_of(load_table(table, TableSpec([RELATED_TABLE])))
    return pairs[~pairs["item"].isin(ids_of(ignore)) & ~pairs["related_item"].isin(ids_of(ignore))]


def _for_basket(
    suggester: Suggester, basket: Collection[str], top: int, repeats: bool
) -> pd.DataFrame:
    if unknown := sorted(set(ids_of(basket)) - set(suggester.items) - {""}):
        logger.warning("Not among the items: %s", ", ".join(map(repr, unknown)))
    return suggester.for_basket(basket, top, repeats)
