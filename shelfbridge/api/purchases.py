"""Related items and suggestions from a shop's own orders."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import TableSpec
from dataset.io.orders.order_lines import ORDERS
from dataset.io.orders.pairs import CLICKS, RELATED_TABLE, clicks_of, related_table_of
from dataset.io.writing import write_table
from dataset.location import Location
from dataset.orders import Orders
from recsys.core.parameters import configure
from recsys.purchases.holdout import compare
from recsys.purchases.related_items import ItemToItem, suggester_of
from recsys.purchases.relations import RelationRules
from recsys.purchases.scores import SCORES
from recsys.purchases.shop_links import links_of, of_products
from recsys.purchases.suggestions import HistoryWeights, Suggester, check_top
from shelfbridge.api.orders import catalogue_choices, ids_of, load_orders, load_table
from shelfbridge.api.sources import PathLike, Source, checked_output
from shelfbridge.parallel import workers
from shelfbridge.progress import tracked, working

logger = logging.getLogger(__name__)

RELATED_SCORE = "blend"
SUGGEST_SCORE = "regression"
TOP = 10


@working("Relating items")
def related(
    orders: Source,
    *,
    score: str = RELATED_SCORE,
    top: int = TOP,
    parameters: Mapping[str, object] | None = None,
    clicks: Source | None = None,
    relation: str | None = None,
    shop: str | None = None,
    evaluate: bool = False,
    columns: Mapping[str, str] | None = None,
    dates: str | None = None,
    encoding: str = "utf-8",
    ignore: Collection[str] = (),
    jobs: int | None = None,
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Find which items go together in a shop's own orders.

    Args:
        orders: A file or DataFrame of order lines: customer and item, and optionally time,
            order and quantity.
        score: "blend", "regression", "chi-square", "difference", "lift" or "naive".
        top: The most related items for each item.
        parameters: The score's parameters, such as `{"days": 30}`.
        clicks: Feedback on shown pairs: `item`, `related_item`, `shown` and `clicks`.
        relation: Name each pair's relation, and keep "all", "accessory", "complement" or
            "substitute".
        shop: Also store the table as this stored shop's links.
        evaluate: Compare the scores on the latest tenth of the orders instead.
        columns: The headers that are not found by themselves, such as `{"customer": "Kunde"}`.
        dates: "day-first", "month-first" or "year-first", for dates such as 01/02/2024.
        encoding: The text encoding of the order file.
        ignore: Items to leave out, beside charges such as postage.
        jobs: How many cores to use; all by default. The result does not depend on it.
        out: A file to write the result to.
        db: The store that holds `shop`.

    Returns:
        A row for each pair, each item's best first: `item`, `related_item`, `score`, and the
        `observed` and `expected` numbers of customers who bought both. With `evaluate`, a row
        for each score, with its `related_hit_rate` and `suggest_ndcg`.

    Example:
        >>> table = shelfbridge.related("orders.csv", top=5)
        >>> table[table["item"] == "TENT"]
    """
    check_top(top)
    if evaluate and shop:
        raise InputError("--evaluate builds no table to store; leave out --shop")
    path = checked_output(out, db, *_given(orders, clicks))
    names = list(SCORES) if evaluate else [score]
    models, weights = _models(names, parameters, clicks, relation, for_histories=evaluate)
    with workers(jobs):
        purchases = load_orders(orders, columns, dates, encoding, ignore)
        if evaluate:
            table = compare(purchases, tracked(list(models.items()), "Comparing"), weights, top)
        elif shop:
            table = _stored_table(purchases, models[score], top, shop, db)
        else:
            table = _table(purchases, models[score], top)
    if path:
        write_table(table, path)
    return table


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
    path = checked_output(out, None, *_given(orders, table, clicks))
    score = score or SUGGEST_SCORE
    names = [score] if table is None else []
    models, weights = _models(names, parameters, clicks, for_histories=basket is None)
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


def with_order_links(
    shop: Catalogue,
    orders: Source,
    *,
    columns: Mapping[str, str] | None = None,
    dates: str | None = None,
    encoding: str = "utf-8",
) -> Catalogue:
    """The shop with the related-items table of its orders as its links.

    `columns` may also hold the choices for catalogues.
    """
    chosen = {column: name for column, name in (columns or {}).items() if column in ORDERS.columns}
    read = load_orders(orders, chosen, dates, encoding, optional=catalogue_choices(columns))
    purchases = _of_shop(read, shop)
    table = _table(purchases, ItemToItem(SCORES[RELATED_SCORE]()), TOP)
    return replace(shop, links=links_of(table))


def _table(orders: Orders, model: ItemToItem, top: int) -> pd.DataFrame:
    table = model.table(orders, top)
    if table.empty:
        wanted = (
            f"pair is of the relation {model.relation}"
            if model.relation
            else "two items go together"
        )
        raise InputError(f"in {orders.name}, no {wanted}")
    return table


def _stored_table(
    orders: Orders, model: ItemToItem, top: int, shop: str, db: Location
) -> pd.DataFrame:
    from dataset.store import Store  # a file needs no database, nor the time to import one

    with Store(db) as store:
        table = _table(_of_shop(orders, store.load(shop)), model, top)
        logger.info(
            "Stored %s links of %s", f"{store.replace_links(shop, links_of(table)):,}", shop
        )
    return table


def _of_shop(orders: Orders, shop: Catalogue) -> Orders:
    known = of_products(orders, shop)
    if unknown := len(orders) - len(known):
        logger.warning("%s purchases are of items that %s does not list", f"{unknown:,}", shop.name)
    return known


def _models(
    scores: Sequence[str],
    parameters: Mapping[str, object] | None,
    clicks: Source | None,
    relation: str | None = None,
    *,
    for_histories: bool,
) -> tuple[dict[str, ItemToItem], HistoryWeights]:
    """The scores' models and the weights of histories, which share one set of parameters."""
    for name in set(scores) - set(SCORES):
        raise InputError(f"{name!r} is not a score; choose from {', '.join(SCORES)}")
    parts: dict[str, Any] = {name: SCORES[name] for name in scores}
    if for_histories:
        parts["history"] = HistoryWeights
    if relation:
        parts["relation"] = RelationRules
    made = configure(parts, list(parts), parameters or {})
    feedback = None if clicks is None else clicks_of(load_table(clicks, TableSpec([CLICKS])))
    rules = made.get("relation", RelationRules())
    models = {name: ItemToItem(made[name], feedback, relation, rules) for name in scores}
    return models, made.get("history", HistoryWeights())


def _saved(table: Source, ignore: Collection[str] = ()) -> pd.DataFrame:
    pairs = related_table_of(load_table(table, TableSpec([RELATED_TABLE])))
    return pairs[~pairs["item"].isin(ids_of(ignore)) & ~pairs["related_item"].isin(ids_of(ignore))]


def _for_basket(
    suggester: Suggester, basket: Collection[str], top: int, repeats: bool
) -> pd.DataFrame:
    if unknown := sorted(set(ids_of(basket)) - set(suggester.items) - {""}):
        logger.warning("Not among the items: %s", ", ".join(map(repr, unknown)))
    return suggester.for_basket(basket, top, repeats)


def _given(*sources: Source | None) -> list[Source]:
    return [source for source in sources if source is not None]
