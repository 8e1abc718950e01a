"""The related-items table: a score's best pairs, reordered by the extensions, with their ids."""

from dataclasses import dataclass

import pandas as pd

from dataset.errors import InputError
from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.demand import demand, trend
from recsys.purchases.extensions import RELATIONS, click_factor, order_factor, relations
from recsys.purchases.loops.evidence import with_evidence
from recsys.purchases.pairs import best_first, pairs_matrix
from recsys.purchases.scores.base import POOL, Score
from recsys.purchases.suggestions import TABLE_ROWS, Suggester

ALL_RELATIONS = "all"
_LEAST_POOL = 50


@dataclass(frozen=True, eq=False)
class Recipe:
    """A score, and what else is to shape its table."""

    score: Score
    clicks: pd.DataFrame | None = None
    """`item` and `related_item` by id, with `position`, `shown` and `clicks`."""
    relation: str | None = None
    """Name each pair's relation, and keep those of this one or "all"."""

    def __post_init__(self) -> None:
        if self.relation not in (None, *(known := (ALL_RELATIONS, *RELATIONS))):
            raise InputError(f"{self.relation!r} is not a relation; choose from {', '.join(known)}")

    def pairs(self, orders: Orders, selling: Floats, top: int) -> pd.DataFrame:
        """Each item's `top` pairs, by number. `selling` is the orders' `demand`."""
        top, score = min(top, len(orders.items)), self.score
        favour = trend(orders, selling) ** score.trend if score.trend else None
        if not score.order and self.clicks is None and self.relation is None:
            return score.best_pairs(orders, top, favour)

        pool = score.best_pairs(orders, max(POOL * top, _LEAST_POOL), favour)
        if score.order or self.relation:
            pool = with_evidence(pool, orders)
            pool["score"] *= order_factor(pool) ** score.order
        if self.clicks is not None:
            pool["score"] *= click_factor(pool, _numbered(self.clicks, orders.items))
        if self.relation:
            pool["relation"] = relations(pool, orders.buyers)
            pool = pool[(pool["relation"] == self.relation) | (self.relation == ALL_RELATIONS)]
        return best_first(pool, top)

    def table(self, orders: Orders, top: int) -> pd.DataFrame:
        """`pairs` by id, with their counts, and with the demand that serves a new customer."""
        selling = demand(orders)
        pairs = self.pairs(orders, selling, top)
        if "observed" not in pairs:
            pairs = with_evidence(pairs, orders)
        item, related = pairs["item"].to_numpy(), pairs["related_item"].to_numpy()
        table = pairs.assign(
            item=orders.items.array.take(item),
            related_item=orders.items.array.take(related),
            item_demand=selling[item],
        )
        if orders.titles is not None:
            table["title"] = orders.titles.array.take(item)
            table["related_title"] = orders.titles.array.take(related)
        return table

    def suggester(self, orders: Orders) -> Suggester:
        selling = demand(orders)
        scores = pairs_matrix(self.pairs(orders, selling, TABLE_ROWS), len(orders.items))
        return Suggester(orders.items, scores, selling, orders.titles)


def suggester_of(table: pd.DataFrame, orders: Orders | None = None) -> Suggester:
    """From a table by id. Orders, if there are any, know better what sells now."""
    listed = pd.Index(table["item"].unique()).union(pd.Index(table["related_item"].unique()))
    if orders is None:
        items, titles = listed, None
        selling = table.groupby("item")["item_demand"].first()
    else:
        items, titles = orders.items.append(listed.difference(orders.items)), orders.titles
        selling = pd.Series(demand(orders), orders.items)
    if titles is not None:
        titles = titles.append(pd.Index([""] * (len(items) - len(titles)), dtype="str"))
    numbered = _numbered(table, items)
    pairs = numbered[numbered["score"] > 0].sort_values("item", kind="stable")
    shares = selling.reindex(items).fillna(0).to_numpy()
    return Suggester(items, pairs_matrix(pairs, len(items)), shares, titles)


def _numbered(pairs: pd.DataFrame, items: pd.Index) -> pd.DataFrame:
    """With each id as its position in `items`, or -1. Each distinct id is looked up once."""
    numbers = {}
    for column in ("item", "related_item"):
        codes, ids = pd.factorize(pairs[column])
        numbers[column] = items.get_indexer(pd.Index(ids))[codes]
    return pairs.assign(**numbers)
