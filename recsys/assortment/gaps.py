"""The products of one shop that the other should consider."""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.arrays import Floats, Ints, Mask
from recsys.assortment.comparison import Range
from recsys.assortment.demand import demand
from recsys.assortment.nearness import LookAlikes
from recsys.partition import brand_groups
from recsys.vectors import rows_summing_to_one

# Likeness of text, from 0 to 1, at which two products are…
_OF_A_KIND, _CLOSE, _NEARLY_EQUAL = 0.3, 0.55, 0.8
_LEAST_FIT = 0.1


def find_gaps(seller: Range, lacker: Range) -> pd.DataFrame:
    """One row an idea, best first, indexed by the seller's row, as `variants` are too."""
    surroundings = _surroundings(seller)
    covered = surroundings @ (surroundings @ _coverage(seller, lacker))
    gaps = pd.DataFrame(
        {
            "demand": demand(seller.shop),
            "novelty": 1 - 0.9 * covered,
            "fit": _fit(seller, surroundings),
        }
    )
    gaps["score"] = np.sqrt(gaps["demand"] * gaps["fit"]) * gaps["novelty"] ** 3
    gaps = gaps[~seller.matched & ~_has_substitute(seller) & (gaps["fit"] > _LEAST_FIT)]
    ideas = _ideas(seller, _best_first(gaps).index.to_numpy())
    gaps = gaps.loc[list(ideas)].assign(variants=pd.Series(ideas, dtype=object))
    # The fifth idea of one kind is worth less than the first of another.
    cluster = seller.clusters.to_numpy()[gaps.index]
    gaps["score"] *= 0.92 ** gaps.groupby(cluster).cumcount().clip(upper=8)
    gaps["score"] *= 0.75 ** _better_ideas_nearby(seller, ideas).clip(max=3)
    return _best_first(gaps)


def _best_first(gaps: pd.DataFrame) -> pd.DataFrame:
    return gaps.sort_values("score", ascending=False, kind="stable")


def _surroundings(seller: Range) -> sparse.csr_array:
    """Each product with its neighbours and its look-alikes, as weights that sum to one."""
    size = len(seller.shop)
    look_alikes = rows_summing_to_one(seller.nearness.home.matrix(size))
    neighbours = rows_summing_to_one(seller.shop.adjacency)
    return rows_summing_to_one(0.2 * sparse.eye_array(size) + 0.5 * look_alikes + neighbours)


def _coverage(seller: Range, lacker: Range) -> Floats:
    """From 0 to 1: whether the other shop has its share of the products nearest to each."""
    home, abroad = seller.nearness.home.likeness, seller.nearness.abroad.likeness
    count = min(home.shape[1], abroad.shape[1])
    bar = np.sort(np.hstack([home, abroad]), axis=1)[:, [-count - 1]].clip(min=0)
    fair_share = len(lacker.shop) / (len(lacker.shop) + len(seller.shop))
    share = (abroad > bar).sum(axis=1) / count
    return np.maximum((share / fair_share).clip(max=1), seller.matched)


def _fit(seller: Range, surroundings: sparse.csr_array) -> Floats:
    """From 0 to 1: how closely a product is tied to the other shop's range, by link or by kind."""
    links = seller.links.max(axis=1).toarray()
    by_kind = (seller.nearness.abroad.likeness[:, :3].mean(axis=1) / _OF_A_KIND).clip(0, 1)
    return 1 - (1 - np.maximum(links, surroundings @ links)) * (1 - 0.8 * by_kind**2)


def _has_substitute(seller: Range) -> Mask:
    """The other shop has something close, and about as close as the seller's own other choices."""
    best, own = seller.nearness.abroad.likeness[:, 0], seller.nearness.home.likeness
    as_close = (best > _CLOSE) & (best >= own[:, :2].min(axis=1))
    closer = (best > _OF_A_KIND) & (best > own[:, 0] + 0.1) & (own.shape[1] >= 10)
    return (best > _NEARLY_EQUAL) | as_close | closer


def _ideas(seller: Range, ranked: Ints) -> dict[int, list[int]]:
    """Each idea's best product, with its other shades, sizes and volumes."""
    home, brands = seller.nearness.home, brand_groups(seller.shop.brand_keys)
    bar = np.where(brands[home.rows] == brands[:, None], _CLOSE, _NEARLY_EQUAL)
    twins = LookAlikes(home.rows, (home.likeness > bar).astype(float)).matrix(len(brands))
    twins_of = (twins + twins.T).tolil().rows
    ideas: dict[int, list[int]] = {}
    for row in ranked.tolist():
        leader = next((twin for twin in twins_of[row] if twin in ideas), None)
        if leader is None:
            ideas[row] = []
        else:
            ideas[leader].append(row)
    return ideas


def _better_ideas_nearby(seller: Range, ideas: dict[int, list[int]]) -> Ints:
    """For each idea, how many of those ranked above it are among its look-alikes."""
    place = np.full(len(seller.shop), len(ideas))
    for number, (leader, variants) in enumerate(ideas.items()):
        place[[leader, *variants]] = number
    around = place[seller.nearness.home.rows[list(ideas)]]
    return np.array([len(set(row[row < n])) for n, row in enumerate(around)], np.int64)
