"""The article's extensions that judge a finished pair: order, compatibility and clicks."""

import numpy as np
import pandas as pd

from recsys.core.arrays import Floats
from recsys.purchases.loops.rows import Array
from recsys.purchases.pairs import pairs_matrix

UNCLEAR = "unclear"
RELATIONS = ("accessory", "complement", "substitute", UNCLEAR)
_SIGMAS = 3
_FEWEST_CUSTOMERS = 3
_FEWEST_BUYERS = 10
_PRIOR_CLICKS = 5
_BLOCK = 100_000


def order_factor(pairs: pd.DataFrame) -> Floats:
    """Near 2 if the related item is always bought later, near 0 if earlier, and 1 if together."""
    lead = (pairs["after"] - pairs["before"]) / (pairs["observed"] + 2)
    return 1 + lead.to_numpy()


def click_factor(pairs: pd.DataFrame, clicks: pd.DataFrame) -> Floats:
    """Each pair's clicks over those usual at the positions where it was shown; 1 if never shown.

    `clicks` has `item`, `related_item`, `position`, `shown` and `clicks`.
    """
    totals = clicks.groupby("position")[["clicks", "shown"]].transform("sum")
    usual = clicks["shown"] * totals["clicks"] / totals["shown"].clip(lower=1)
    by_pair = (
        clicks.assign(usual=usual).groupby(["item", "related_item"])[["clicks", "usual"]].sum()
    )
    factor = (by_pair["clicks"] + _PRIOR_CLICKS) / (by_pair["usual"] + _PRIOR_CLICKS)
    wanted = pd.MultiIndex.from_frame(pairs[["item", "related_item"]])
    return factor.reindex(wanted, fill_value=1).to_numpy()


def relations(pairs: pd.DataFrame, buyers: Array) -> Array:
    """What the related item is to the item, as one of `RELATIONS`.

    A complement is bought with it far beyond chance. An accessory is a complement that follows
    it, or is seldom bought without it. A substitute is not bought with it beyond chance, and yet
    has the same complements and comes as early among them.
    """
    x, y = pairs["item"].to_numpy(), pairs["related_item"].to_numpy()
    observed, expected, after, before = (
        pairs[name].to_numpy() for name in ("observed", "expected", "after", "before")
    )
    excess = observed - expected
    together = (observed >= _FEWEST_CUSTOMERS) & (excess > _SIGMAS * np.sqrt(expected))
    follows = after - before > _SIGMAS * np.sqrt(after + before)
    depends = (2 * observed > buyers[y]) & (buyers[x] > 2 * buyers[y]) & (after >= before)

    lead, company = (np.bincount(x, together * n, len(buyers)) for n in (after - before, observed))
    earliness = lead / (company + 1)
    rivals = (
        (excess < np.sqrt(expected))
        & (np.minimum(buyers[x], buyers[y]) >= _FEWEST_BUYERS)
        & (np.abs(earliness[x] - earliness[y]) < 0.3)
    )
    complements = pairs.assign(excess=excess)[together]
    rivals[rivals] = _shared_company(complements, x[rivals], y[rivals], len(buyers)) > 0.3
    return np.select([together & (follows | depends), together, rivals], RELATIONS[:3], UNCLEAR)


def _shared_company(complements: pd.DataFrame, x: Array, y: Array, items: int) -> Array:
    """The cosine of each x's and y's complements."""
    company = pairs_matrix(complements, items, "excess")
    company.sort_indices()
    lengths = np.sqrt(company.power(2).sum(axis=1)) + 1e-30
    shared = np.empty(len(x))
    for start in range(0, len(x), _BLOCK):
        block = slice(start, start + _BLOCK)
        shared[block] = company[x[block]].multiply(company[y[block]]).sum(axis=1)
    return shared / lengths[x] / lengths[y]
