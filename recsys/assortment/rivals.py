"""Several rivals' gaps as one list."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT_LIST, flatten
from recsys.assortment.comparison import LinkedComparison
from recsys.assortment.gaps import diversified
from recsys.assortment.phrases import money
from recsys.assortment.tables import gap_rows
from recsys.core.arrays import Ints
from recsys.matching import match


def merged_gaps(comparisons: Sequence[LinkedComparison]) -> pd.DataFrame:
    """A product that several rivals sell stands once, scores higher, and names them all."""
    gaps = pd.concat(
        [gap_rows(c.our_side, c.their_side).assign(rival=c.theirs.shop.name) for c in comparisons],
        ignore_index=True,
    )
    product = _same_products(gaps, [comparison.theirs.shop for comparison in comparisons])
    offers = gaps.assign(product=product).sort_values("score", ascending=False, kind="stable")
    offers = offers.drop_duplicates(["product", "rival"]).set_index("product")
    is_best = ~offers.index.duplicated()
    merged, others = offers[is_best], offers[~is_best]
    prices = [
        money(price, currency) if price > 0 else "no price"
        for price, currency in zip(others["price"].fillna(0), others["currency"], strict=True)
    ]
    missed = (1 - others["score"]).groupby("product").prod().reindex(merged.index, fill_value=1)
    return diversified(
        merged.assign(
            score=merged["score"] + (1 - merged["score"]) * (1 - missed),
            also_at=_lists(others["rival"], merged.index),
            also_at_ids=_lists(others["id"], merged.index),
            also_at_prices=_lists(pd.Series(prices, others.index, object), merged.index),
        )
    )


def _same_products(gaps: pd.DataFrame, rivals: Sequence[Catalogue]) -> Ints:
    """A number for each gap, which those that are one product share."""
    product = np.arange(len(gaps))
    offered = [_products(gaps[gaps["rival"] == rival.name], rival) for rival in rivals]
    for (first, its_gaps), (second, other_gaps) in combinations(offered, 2):
        if len(first) and len(second):
            same = match(first, second).same
            product[other_gaps[same.columns]] = product[its_gaps[same.rows]]
    return product


def _products(gaps: pd.DataFrame, rival: Catalogue) -> tuple[Catalogue, Ints]:
    """The products of a rival's gaps, near-duplicates included, and the row of each one's gap."""
    ids = pd.concat([gaps["id"], flatten(gaps["variant_ids"])])
    products = rival.subset(rival.ids.isin(ids).to_numpy())
    return products, ids.index.to_numpy(np.int64)[pd.Index(ids).get_indexer(pd.Index(products.ids))]


def _lists(values: pd.Series, index: pd.Index) -> pd.Series:
    listed = {label: list(group) for label, group in values.groupby(level=0)}
    return pd.Series([listed.get(label, []) for label in index], index, dtype=TEXT_LIST)
