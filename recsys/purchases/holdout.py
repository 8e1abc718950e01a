"""The scores compared on a temporal holdout of a shop's own orders."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from dataset.errors import InputError
from dataset.orders import Orders
from recsys.core.arrays import Mask
from recsys.core.topk import top_indices
from recsys.purchases.ranked_pairs import pairs_matrix
from recsys.purchases.related_items import ItemToItem
from recsys.purchases.sales_forecast import SalesForecast
from recsys.purchases.suggestions import HistoryWeights, Suggester

HOLDOUT_SHARE = 0.1


def compare(
    orders: Orders, models: Iterable[tuple[str, ItemToItem]], weights: HistoryWeights, top: int
) -> pd.DataFrame:
    """A row for each model, and one for showing everybody the best sellers."""
    held_out = holdout_mask(orders)
    if held_out.all() or not held_out.any():
        raise InputError(f"{orders.name} has no earlier and later purchases to compare scores on")
    past = orders.subset(~held_out)
    relevant, consecutive = first_purchases(orders, held_out), _consecutive_pairs(orders, held_out)
    if relevant.empty and consecutive.empty:
        raise InputError(f"{orders.name} has too few late purchases to compare scores on")
    demand = SalesForecast().demand(past)

    def row(name: str, pairs: pd.DataFrame, listed: pd.Series) -> dict[str, object]:
        scores = pairs_matrix(pairs, len(orders.items))
        suggested = Suggester(orders.items, scores, demand).for_customers(past, weights, top)
        return {
            "score": name,
            "related_hit_rate": listed.mean(),
            "suggest_ndcg": ndcg(suggested[["customer", "item"]], relevant, top),
            "pairs": len(consecutive),
            "customers": relevant["customer"].nunique(),
        }

    rows = []
    for name, model in models:
        pairs = model.pairs(past, demand, max(top, model.score.table_size))
        rows.append(row(name, pairs, _is_in(consecutive, pairs.groupby("item").head(top))))
    listed = consecutive["related_item"].isin(top_indices(demand, top))
    return pd.DataFrame([*rows, row("best sellers", pairs.head(0), listed)])


def holdout_mask(orders: Orders) -> Mask:
    """The last tenth of the purchases or, with no clock, each returning customer's last basket."""
    if orders.has_clock:
        cut = np.quantile(orders.moment, 1 - HOLDOUT_SHARE)
        return orders.moment > cut if cut < orders.moment.max() else orders.moment == cut
    baskets = np.bincount(orders.customer, orders.later_baskets)
    return (orders.later_baskets == 0) & (baskets[orders.customer] > 0)


def first_purchases(orders: Orders, held_out: Mask) -> pd.DataFrame:
    """The known items that known customers bought for the first time in the holdout."""
    known = np.bincount(orders.customer, ~held_out) > 0
    known[len(orders.customers) :] = False
    sold = np.bincount(orders.item, ~held_out) > 0
    new = (orders.least(held_out) > 0)[orders.cell] & known[orders.customer] & sold[orders.item]
    found = {
        "customer": orders.customers[orders.customer[new]],
        "item": orders.items[orders.item[new]],
    }
    return pd.DataFrame(found).drop_duplicates()


def ndcg(ranked: pd.DataFrame, relevant: pd.DataFrame, top: int) -> float:
    """The mean nDCG of the keys in `relevant`. Both frames have the key first, then the answer."""
    key = relevant.columns[0]
    ranked = ranked[ranked[key].isin(relevant[key].unique())]

    def gains(answers: pd.DataFrame, right: pd.Series | bool) -> pd.Series:
        rank = answers.groupby(key).cumcount()
        return (((rank < top) & right) / np.log2(rank + 2)).groupby(answers[key]).sum()

    ideal = gains(relevant, True)
    return float(
        (gains(ranked, _is_in(ranked, relevant)).reindex(ideal.index).fillna(0) / ideal).mean()
    )


def _consecutive_pairs(orders: Orders, held_out: Mask) -> pd.DataFrame:
    """Each held-out purchase as the related item of its customer's purchase before it."""
    shuffled = np.argsort(orders.basket + np.random.default_rng(0).random(len(orders)))
    item = orders.item[shuffled]
    follows = held_out[1:] & (np.diff(orders.customer) == 0) & (np.diff(item) != 0)
    return pd.DataFrame({"item": item[:-1][follows], "related_item": item[1:][follows]})


def _is_in(rows: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    found = rows.merge(others[rows.columns], how="left", indicator=True)["_merge"] == "both"
    return found.set_axis(rows.index)
