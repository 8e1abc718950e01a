"""The scores compared on a shop's own orders: built from the past, and judged on what came next."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.errors import InputError
from dataset.orders import Orders
from recsys.core.arrays import Mask
from recsys.purchases.demand import demand
from recsys.purchases.pairs import pairs_matrix
from recsys.purchases.suggestions import TABLE_ROWS, Suggester, Weighting
from recsys.purchases.table import Recipe

HIDDEN_SHARE = 0.1


def compare(
    orders: Orders, recipes: Iterable[tuple[str, Recipe]], weighting: Weighting, top: int
) -> pd.DataFrame:
    """A row for each recipe, and one for showing everybody the best sellers."""
    hidden = latest(orders)
    if hidden.all() or not hidden.any():
        raise InputError(f"{orders.name} has no earlier and later purchases to compare scores on")
    past, items = orders.subset(~hidden), len(orders.items)
    wanted, companions = first_purchases(orders, hidden), _companions(orders, hidden)
    if wanted.empty and companions.empty:
        raise InputError(f"{orders.name} has too few late purchases to compare scores on")
    selling = demand(past)

    def row(name: str, scores: sparse.csr_array, listed: pd.Series) -> dict[str, object]:
        suggested = Suggester(orders.items, scores, selling).for_customers(past, weighting, top)
        return {
            "score": name,
            "related_hit_rate": listed.mean(),
            "suggest_ndcg": ndcg(suggested[["customer", "item"]], wanted, top),
            "pairs": len(companions),
            "customers": wanted["customer"].nunique(),
        }

    rows = []
    for name, recipe in recipes:
        pairs = recipe.pairs(past, selling, max(top, TABLE_ROWS))
        listed = _is_in(companions, pairs.groupby("item").head(top))
        rows.append(row(name, pairs_matrix(pairs, items), listed))
    listed = companions["related_item"].isin(np.argsort(-selling, kind="stable")[:top])
    nothing = pairs_matrix(pairs.head(0), items)
    return pd.DataFrame([*rows, row("best sellers", nothing, listed)])


def latest(orders: Orders) -> Mask:
    """The last tenth of the purchases or, with no clock, each returning customer's last basket."""
    if orders.has_clock:
        cut = np.quantile(orders.moment, 1 - HIDDEN_SHARE)
        return orders.moment > cut if cut < orders.moment.max() else orders.moment == cut
    baskets = np.bincount(orders.customer, orders.later_baskets)
    return (orders.later_baskets == 0) & (baskets[orders.customer] > 0)


def first_purchases(orders: Orders, hidden: Mask) -> pd.DataFrame:
    """The known items that known customers bought for the first time in the hidden part."""
    known = np.bincount(orders.customer, ~hidden) > 0
    known[len(orders.customers) :] = False
    sold = np.bincount(orders.item, ~hidden) > 0
    new = (orders.least(hidden) > 0)[orders.cell] & known[orders.customer] & sold[orders.item]
    found = {
        "customer": orders.customers[orders.customer[new]],
        "item": orders.items[orders.item[new]],
    }
    return pd.DataFrame(found).drop_duplicates()


def ndcg(ranked: pd.DataFrame, wanted: pd.DataFrame, top: int) -> float:
    """The mean nDCG of the keys in `wanted`. Both frames have the key first, then the answer."""
    key = wanted.columns[0]
    ranked = ranked[ranked[key].isin(wanted[key].unique())]

    def gains(answers: pd.DataFrame, right: pd.Series | bool) -> pd.Series:
        place = answers.groupby(key).cumcount()
        return (((place < top) & right) / np.log2(place + 2)).groupby(answers[key]).sum()

    ideal = gains(wanted, True)
    return float(
        (gains(ranked, _is_in(ranked, wanted)).reindex(ideal.index).fillna(0) / ideal).mean()
    )


def _companions(orders: Orders, hidden: Mask) -> pd.DataFrame:
    """Each hidden purchase as the related item of its customer's purchase before it."""
    shuffled = np.argsort(orders.basket + np.random.default_rng(0).random(len(orders)))
    item = orders.item[shuffled]
    follows = hidden[1:] & (np.diff(orders.customer) == 0) & (np.diff(item) != 0)
    return pd.DataFrame({"item": item[:-1][follows], "related_item": item[1:][follows]})


def _is_in(rows: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    found = rows.merge(others[rows.columns], how="left", indicator=True)["_merge"] == "both"
    return found.set_axis(rows.index)
