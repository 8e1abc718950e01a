"""The related-items table: a score's best pairs, reranked by the extensions, with their ids."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from dataset.errors import InputError
from dataset.orders import Orders
from recsys.core.arrays import Floats, Mask
from recsys.purchases.kernels.pair_counts import with_counts
from recsys.purchases.ranked_pairs import pairs_matrix, rerank
from recsys.purchases.relations import RELATIONS, ItemTypes, RelationRules
from recsys.purchases.sales_forecast import SalesForecast
from recsys.purchases.scores import Score
from recsys.purchases.suggestions import Suggester

ALL_RELATIONS = "all"


@dataclass(frozen=True, eq=False)
class ItemToItem:
    """A score, and what else is to shape its table."""

    score: Score
    clicks: pd.DataFrame | None = None
    """`item` and `related_item` by id, with `position`, `shown` and `clicks`."""
    relation: str | None = None
    """Name each pair's relation, and keep those of this one or "all"."""
    rules: RelationRules = field(default_factory=RelationRules)
    types: ItemTypes | None = None
    offered: Mask | None = None
    """Which items may be related to others; by default, all."""
    has_spares: bool = False
    """Keep every candidate of a relation, so that each relation can have its own `top`."""

    def __post_init__(self) -> None:
        if self.relation not in (None, *(known := (ALL_RELATIONS, *RELATIONS))):
            raise InputError(f"{self.relation!r} is not a relation; choose from {', '.join(known)}")

    def pairs(self, orders: Orders, demand: Floats, top: int) -> pd.DataFrame:
        """Each item's `top` pairs, by number."""
        top, score, usual = min(top, len(orders.items)), self.score, orders.buyers
        trend = np.divide(demand, usual / usual.sum(), out=np.ones(len(usual)), where=usual > 0)
        boost = trend**score.trend if score.trend else None
        if self.offered is not None:
            boost = np.where(self.offered, 1.0 if boost is None else boost, 0.0)
        if not score.order and self.clicks is None and self.relation is None:
            return score.top_pairs(orders, top, boost)

        candidates = max(score.pool_factor * top, score.min_pool)
        pool = score.top_pairs(orders, candidates, boost)
        if score.order or self.relation:
            pool = with_counts(pool, orders)
            lead = (pool["after"] - pool["before"]) / (pool["observed"] + score.order_prior)
            pool["score"] *= (1 + lead) ** score.order
        if self.clicks is not None:
            clicks = _numbered(self.clicks, orders.items)
            pool["score"] *= _clicks_over_expected(pool, clicks, score.click_prior)
        if self.relation:
            pool["relation"] = self.rules.classify(pool, orders.buyers, self.types)
            pool = pool[(pool["relation"] == self.relation) | (self.relation == ALL_RELATIONS)]
        return rerank(pool, candidates if self.has_spares else top)

    def table(self, orders: Orders, top: int) -> pd.DataFrame:
        """`pairs` by id, with their counts, and with the demand that serves a new customer."""
        demand = SalesForecast().demand(orders)
        pairs = self.pairs(orders, demand, top)
        if "observed" not in pairs:
            pairs = with_counts(pairs, orders)
        item, related = pairs["item"].to_numpy(), pairs["related_item"].to_numpy()
        table = pairs.assign(
            item=orders.items.array.take(item),
            related_item=orders.items.array.take(related),
            item_demand=demand[item],
        )
        if orders.titles is not None:
            table["title"] = orders.titles.array.take(item)
            table["related_title"] = orders.titles.array.take(related)
        return table

    def suggester(self, orders: Orders) -> Suggester:
        demand = SalesForecast().demand(orders)
        scores = pairs_matrix(self.pairs(orders, demand, self.score.table_size), len(orders.items))
        return Suggester(orders.items, scores, demand, orders.titles)


def suggester_of(table: pd.DataFrame, orders: Orders | None = None) -> Suggester:
    """From a table by id. Orders, if there are any, know better what sells now."""
    listed = pd.Index(table["item"].unique()).union(pd.Index(table["related_item"].unique()))
    if orders is None:
        items, titles = listed, None
        demand = table.groupby("item")["item_demand"].first()
    else:
        items, titles = orders.items.append(listed.difference(orders.items)), orders.titles
        demand = pd.Series(SalesForecast().demand(orders), orders.items)
    if titles is not None:
        titles = titles.append(pd.Index([""] * (len(items) - len(titles)), dtype="str"))
    numbered = _numbered(table, items)
    pairs = numbered[numbered["score"] > 0].sort_values("item", kind="stable")
    shares = demand.reindex(items).fillna(0).to_numpy()
    return Suggester(items, pairs_matrix(pairs, len(items)), shares, titles)


def _clicks_over_expected(pairs: pd.DataFrame, clicks: pd.DataFrame, prior: float) -> Floats:
    """Each pair's clicks over those usual at the positions where it was shown; 1 if never shown."""
    totals, key = clicks.groupby("position").transform("sum"), ["item", "related_item"]
    expected = clicks["shown"] * totals["clicks"] / totals["shown"].clip(lower=1)
    sums = clicks.assign(expected=expected).groupby(key)[["clicks", "expected"]].sum() + prior
    ratio = sums["clicks"] / sums["expected"]
    return ratio.reindex(pd.MultiIndex.from_frame(pairs[key]), fill_value=1).to_numpy()


def _numbered(pairs: pd.DataFrame, items: pd.Index) -> pd.DataFrame:
    """With each id as its position in `items`, or -1. Each distinct id is looked up once."""
    numbers = {}
    for column in ("item", "related_item"):
        codes, ids = pd.factorize(pairs[column])
        numbers[column] = items.get_indexer(pd.Index(ids))[codes]
    return pairs.assign(**numbers)
