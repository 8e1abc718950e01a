"""Related items from a shop's own orders."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.headers import TableSpec
from dataset.io.orders.pairs import CLICKS, clicks_of
from dataset.io.writing import write_table
from dataset.location import Location
from dataset.orders import Orders
from dataset.product import BOUGHT_ONCE
from recsys.core.parameters import configure
from recsys.purchases.bought_together import BoughtTogether
from recsys.purchases.holdout import compare
from recsys.purchases.related_items import ALL_RELATIONS, ItemToItem
from recsys.purchases.relations import ItemTypes, RelationRules
from recsys.purchases.scores import SCORES
from recsys.purchases.shop_links import links_of, of_products, titled_items
from recsys.purchases.suggestions import HistoryWeights, check_top
from shelfbridge.api.orders import catalogue_choices, load_orders, load_table, order_choices
from shelfbridge.api.sources import PathLike, Source, checked_output, open_source, open_store
from shelfbridge.api.storefront import Storefront, open_storefront
from shelfbridge.parallel import workers
from shelfbridge.progress import tracked, working

logger = logging.getLogger(__name__)

RELATED_SCORE = "blend"
TOP = 10
_ENDS = {"item": "left_id", "related_item": "right_id"}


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
    catalogue: Source | None = None,
    format: str | None = None,
    sold_out: bool = False,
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
        catalogue: The shop's products, which give the table their ids and `relation` their
            types: a stored shop's name, a catalogue file or its URL, or a DataFrame.
        format: "shopify" or "woocommerce", to get the rows that the platform imports instead.
            `catalogue` must then be that platform's CSV export.
        sold_out: With `format`, also offer products that are sold out.
        evaluate: Compare the scores on the latest tenth of the orders instead.
        columns: The headers that are not found by themselves, such as `{"customer": "Kunde"}`.
        dates: "day-first", "month-first" or "year-first", for dates such as 01/02/2024.
        encoding: The text encoding of the order file, or that and the catalogue's with a comma.
        ignore: Items to leave out, beside charges such as postage.
        jobs: How many cores to use; all by default. The result does not depend on it.
        out: A file to write the result to.
        db: The store that holds `shop` or `catalogue`.

    Returns:
        A row for each pair, each item's best first: `item`, `related_item`, `score`, and the
        `observed` and `expected` numbers of customers who bought both. With `evaluate`, a row
        for each score, with its `related_hit_rate` and `suggest_ndcg`.

    Example:
        >>> table = shelfbridge.related("orders.csv", top=5)
        >>> table[table["item"] == "TENT"]
    """
    check_top(top)
    for option, value in {"shop": shop, "format": format}.items():
        if evaluate and value:
            raise InputError(f"--evaluate builds no table to keep; leave out --{option}")
    if shop and (format or catalogue is not None):
        raise InputError("--shop stores the table; for a file, name the products with --catalogue")
    path = checked_output(out, db, orders, clicks, catalogue)
    encodings = [name.strip() for name in encoding.split(",")]
    storefront = open_storefront(
        format, catalogue=catalogue, sold_out=sold_out, encoding=encodings[-1], out=path, db=db
    )
    names = list(SCORES) if evaluate else [score]
    relation = relation or (ALL_RELATIONS if storefront else None)
    models, weights = configured_models(names, parameters, clicks, relation, for_histories=evaluate)
    with workers(jobs):
        products = (
            storefront.pages.catalogue
            if storefront
            else _products(shop, catalogue, columns, encodings[-1], db)
        )
        purchases = _purchases(orders, products, columns, dates, encodings[0], ignore)
        if evaluate:
            table = compare(purchases, tracked(list(models.items()), "Comparing"), weights, top)
        else:
            model = _for_shop(models[score], purchases, products, storefront)
            table = _table(purchases, model, top)
    if storefront:
        return _import_file(table, model, purchases, storefront, top)
    if shop:
        with open_store(db) as store:
            stored = store.replace_links(shop, links_of(table))
        logger.info("Stored %s links of %s", f"{stored:,}", shop)
    if path:
        write_table(table, path)
    return table


def with_order_links(
    shop: Catalogue,
    orders: Source,
    *,
    columns: Mapping[str, str] | None = None,
    dates: str | None = None,
    encoding: str = "utf-8",
    for_kind: bool = False,
) -> Catalogue:
    """The related-items table replaces the shop's links. For a kind, baskets add to them."""
    purchases = _purchases(orders, shop, columns, dates, encoding)
    if not for_kind:
        table = _table(purchases, ItemToItem(SCORES[RELATED_SCORE]()), TOP)
        return replace(shop, links=links_of(table))
    table = BoughtTogether().table(purchases)
    if table.empty:
        logger.warning("In %s, no two items go together", purchases.name)
        return shop
    links = links_of(table)
    links["kind"] = links["kind"].where(table["observed"] > 1, BOUGHT_ONCE)
    links = pd.concat([shop.links, links]).sort_values("source", kind="stable", ignore_index=True)
    return replace(shop, links=links)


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


def _products(
    shop: str | None,
    catalogue: Source | None,
    columns: Mapping[str, str] | None,
    encoding: str,
    db: Location,
) -> Catalogue | None:
    if shop:
        with open_store(db) as store:
            return store.load(shop)
    if catalogue is None or isinstance(catalogue, Catalogue):
        return catalogue
    chosen = catalogue_choices(columns)
    opened = open_source(catalogue, db, columns=chosen, encoding=encoding, only_source=False)
    return opened.catalogue


def _purchases(
    orders: Source,
    shop: Catalogue | None,
    columns: Mapping[str, str] | None,
    dates: str | None,
    encoding: str,
    ignore: Collection[str] = (),
) -> Orders:
    """Those of a shop's products, under its ids. `columns` may then hold its file's choices too."""
    if shop is None:
        return load_orders(orders, columns, dates, encoding, ignore)
    chosen = order_choices(columns)
    read = load_orders(orders, chosen, dates, encoding, ignore, optional=catalogue_choices(columns))
    known = of_products(read, shop)
    if unknown := len(read) - len(known):
        logger.warning(
            "%s purchases are of items that %s does not list, or lists several of",
            f"{unknown:,}",
            shop.name,
        )
    return known


def _for_shop(
    model: ItemToItem, orders: Orders, shop: Catalogue | None, storefront: Storefront | None
) -> ItemToItem:
    """With what the catalogue, or else the orders' titles, tell of the items."""
    if shop is not None:
        offered = storefront.offered(shop) if storefront else shop.published()
        model = replace(model, offered=orders.items.isin(offered.ids), has_spares=bool(storefront))
    if model.relation:
        model = replace(model, types=_types(titled_items(orders) if shop is None else shop, orders))
    return model


def _types(shop: Catalogue, orders: Orders) -> ItemTypes | None:
    if (shop.products["title"] == "").all():
        return None
    from recsys.assortment.types import classify  # slow to import
    from shelfbridge.api.title_nouns import titles_of

    categories = pd.Series("", shop.products.index)
    if shop.products["categories"].list.len().any():
        # Without an encoder, which would be a download and told no more pairs apart.
        (typed,) = classify([shop], None)
        own = typed["type"][typed["typed_by"] == "category"]
        categories[:] = typed["type"].where(typed["type"].isin(own), "").array
    sold = shop.rows_of(orders.items.to_series())
    return ItemTypes(categories.iloc[sold], titles_of(shop.products).take(sold))


def _import_file(
    table: pd.DataFrame, model: ItemToItem, orders: Orders, storefront: Storefront, top: int
) -> pd.DataFrame:
    """Substitutes are look-alikes. Of the others, those that pass as add-ons are loaded."""
    shop, is_add_on = storefront.pages.catalogue, table["relation"] != "substitute"
    prices = shop.products["price"].iloc[shop.rows_of(orders.items.to_series())]
    add_ons = table[is_add_on]
    first, second = (orders.items.get_indexer(pd.Index(add_ons[end])) for end in _ENDS)
    passes = model.rules.are_add_ons(add_ons, (first, second), model.types, prices)
    links = table.drop(add_ons.index[~passes]).rename(columns=_ENDS)
    return storefront.import_file(links, shop, shop, is_add_on[links.index], top)


def configured_models(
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
