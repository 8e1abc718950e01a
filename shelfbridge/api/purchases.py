"""Related items and suggestions from a shop's own orders."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import TableSpec
from dataset.io.orders.pairs import CLICKS, RELATED_TABLE, clicks_of, related_table_of
from dataset.io.writing import write_table
from dataset.location import Location
from dataset.orders import Orders
from recsys.core.configuration import configure
from recsys.purchases.evaluation import compare
from recsys.purchases.scores import SCORES
from recsys.purchases.shop_links import links_of, of_products
from recsys.purchases.suggestions import Suggester, Weighting, check_top
from recsys.purchases.table import Recipe, suggester_of
from shelfbridge.api.orders import ids_of, load_orders, load_table
from shelfbridge.api.sources import PathLike, Source, checked_output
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
    out: PathLike | None = None,
    db: Location = None,
) -> pd.DataFrame:
    """Each item's `top` related items; with `shop`, also stored as that shop's links.

    With `evaluate`, the result is instead how well each score foretells the latest orders.
    """
    check_top(top)
    if evaluate and shop:
        raise InputError("--evaluate builds no table to store; leave out --shop")
    path = checked_output(out, db, *_given(orders, clicks))
    names = list(SCORES) if evaluate else [score]
    recipes, weighting = _recipes(names, parameters, clicks, relation, for_histories=evaluate)
    purchases = load_orders(orders, columns, dates, encoding, ignore)
    if evaluate:
        table = compare(purchases, tracked(list(recipes.items()), "Comparing"), weighting, top)
    elif shop:
        table = _stored_table(purchases, recipes[score], top, shop, db)
    else:
        table = _table(purchases, recipes[score], top)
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
    out: PathLike | None = None,
) -> pd.DataFrame:
    """The `top` products for every customer of `orders`, or for one `basket`.

    They are looked up in `table`, which `related` saved, or else in one built from `orders`.
    """
    check_top(top)
    if table is not None and (score or clicks is not None):
        raise InputError("--score and --clicks shape a new table, so they cannot go with --table")
    path = checked_output(out, None, *_given(orders, table, clicks))
    score = score or SUGGEST_SCORE
    names = [score] if table is None else []
    recipes, weighting = _recipes(names, parameters, clicks, for_histories=basket is None)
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
            recipes[score].suggester(purchases)
            if table is None
            else suggester_of(_saved(table, ignore), purchases)
        )
        suggestions = (
            suggester.for_customers(purchases, weighting, top, repeats)
            if basket is None
            else _for_basket(suggester, basket, top, repeats)
        )
    if path:
        write_table(suggestions, path)
    return suggestions


def load_suggester(table: Source) -> Suggester:
    """A table that `related` saved, loaded once for many calls of `for_basket`."""
    return suggester_of(_saved(table))


def with_order_links(
    shop: Catalogue,
    orders: Source,
    *,
    columns: Mapping[str, str] | None = None,
    dates: str | None = None,
) -> Catalogue:
    """The shop with the related-items table of its orders as its links."""
    purchases = _of_shop(load_orders(orders, columns, dates), shop)
    table = _table(purchases, Recipe(SCORES[RELATED_SCORE]()), TOP)
    return replace(shop, links=links_of(table))


def _table(orders: Orders, recipe: Recipe, top: int) -> pd.DataFrame:
    table = recipe.table(orders, top)
    if table.empty:
        wanted = (
            f"pair is of the relation {recipe.relation}"
            if recipe.relation
            else "two items go together"
        )
        raise InputError(f"in {orders.name}, no {wanted}")
    return table


def _stored_table(
    orders: Orders, recipe: Recipe, top: int, shop: str, db: Location
) -> pd.DataFrame:
    from dataset.store import Store  # a file needs no database, nor the time to import one

    with Store(db) as store:
        table = _table(_of_shop(orders, store.load(shop)), recipe, top)
        logger.info(
            "Stored %s links of %s", f"{store.replace_links(shop, links_of(table)):,}", shop
        )
    return table


def _of_shop(orders: Orders, shop: Catalogue) -> Orders:
    known = of_products(orders, shop)
    if unknown := len(orders) - len(known):
        logger.warning("%s purchases are of items that %s does not list", f"{unknown:,}", shop.name)
    return known


def _recipes(
    scores: Sequence[str],
    parameters: Mapping[str, object] | None,
    clicks: Source | None,
    relation: str | None = None,
    *,
    for_histories: bool,
) -> tuple[dict[str, Recipe], Weighting]:
    """The scores' recipes and the weighting of histories, which share one set of parameters."""
    for name in set(scores) - set(SCORES):
        raise InputError(f"{name!r} is not a score; choose from {', '.join(SCORES)}")
    parts: dict[str, Any] = {name: SCORES[name] for name in scores}
    if for_histories:
        parts["history"] = Weighting
    made = configure(parts, list(parts), parameters or {})
    feedback = None if clicks is None else clicks_of(load_table(clicks, TableSpec([CLICKS])))
    recipes = {name: Recipe(made[name], feedback, relation) for name in scores}
    return recipes, made.get("history", Weighting())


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
