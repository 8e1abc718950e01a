"""Their products that we should consider. With the sides swapped, ours that they lack."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from recsys.assortment.comparison import Side
from recsys.assortment.config import CONFIG
from recsys.assortment.demand import demand
from recsys.assortment.duplicates import group_duplicates
from recsys.assortment.mix import type_openings
from recsys.assortment.ranges import Range
from recsys.assortment.terms import term_openings
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.similarity import normalize_sparse
from recsys.core.text import cosine_tf_idf

_MEDIAN = 0.5


def find_gaps(ours: Side, theirs: Side) -> pd.DataFrame:
    """A row for each gap, best first, indexed by their row, as its `duplicates` are too.

    `ours` and `theirs` count its type if that `is_lacking`, and otherwise any `term` of its title.
    """
    types = type_openings(ours.range, theirs.range, theirs.overlap).loc[theirs.range.types]
    types = types.reset_index(drop=True)
    is_lacking = (types["score"] > 0) | (types["coverage"] == 0)
    is_sold = types["is_known"] & (types["ours"] > 0)
    terms = term_openings(ours, theirs).reindex(types.index)
    counted = ["ours", "theirs", "coverage", "p_value"]
    kinds = types[counted].where(is_lacking, terms[counted], axis=0)
    shortfall = ((1 - kinds["coverage"]) * (1 - kinds["p_value"])).fillna(0)
    shortfall *= np.where(is_lacking, _typicality(theirs.range), 1)
    graph = _neighborhoods(theirs)
    local_shortfall = 1 - graph @ (graph @ _local_coverage(ours, theirs))
    gaps = kinds[["ours", "theirs"]].fillna(0).astype(int)
    gaps = gaps.assign(
        is_lacking=is_lacking,
        term=terms["term"].fillna(""),
        opening=types["score"],
        demand=demand(theirs.range),
        novelty=((shortfall + local_shortfall) / 2).clip(0, 1),
        fit=np.maximum(_fit(theirs, graph), CONFIG.type_fit * is_sold),
    )
    appeal = gaps["demand"].fillna(_MEDIAN) * gaps["fit"]
    appeal *= np.where(_is_for_others(ours.range, theirs.range), CONFIG.other_gender, 1)
    gaps["score"] = gaps["novelty"] * appeal**CONFIG.appeal_power
    gaps["score"] *= np.where(theirs.near_match < 0, 1, CONFIG.near_match_weight)

    carried = theirs.overlap.matched | _has_substitute(ours, theirs)
    is_relevant = (gaps["fit"] > CONFIG.min_fit) | is_lacking
    gaps = gaps[theirs.range.selected & ~carried & is_relevant]
    groups = group_duplicates(theirs.range, _best_first(gaps).index.to_numpy())
    gaps = gaps.loc[list(groups)].assign(duplicates=pd.Series(groups, dtype=object))
    gaps["score"] *= _discount(CONFIG.repeat_penalty * _better_neighbors(theirs, groups))
    return _best_first(gaps)


def diversified(gaps: pd.DataFrame) -> pd.DataFrame:
    """The best gap of each large opening, with scores above a half, and then all others.

    Among those, the fifth of one type is worth less than the first of another.
    """
    gaps = _best_first(gaps)
    by_type = gaps.groupby("type")
    repeats, opening = by_type.cumcount(), by_type["opening"].transform("max")
    leads = (repeats == 0) & (opening >= CONFIG.large_opening)
    penalty = np.where(opening > 0, CONFIG.opening_repeat_penalty, CONFIG.repeat_penalty)
    score = gaps["score"] * _discount(penalty * repeats.to_numpy())
    score = score.mask(leads, 1 + opening / opening.max())
    return _best_first(gaps.assign(score=score / 2)).reset_index(drop=True)


def _best_first(gaps: pd.DataFrame) -> pd.DataFrame:
    return gaps.sort_values(["score", "novelty"], ascending=False, kind="stable")


def _discount(penalty: ArrayLike) -> Floats:
    return 1 / np.sqrt(1 + np.asarray(penalty, np.float64))


def _neighborhoods(side: Side) -> sparse.csr_array:
    """Each product, its text neighbours and its linked products, as weights that sum to one."""
    shop = side.range.shop
    by_text = side.neighbors.within.matrix(len(shop))
    return normalize_sparse(
        sparse.csr_array(sparse.eye_array(len(shop)) + by_text + shop.adjacency)
    )


def _local_coverage(ours: Side, theirs: Side) -> Floats:
    """From 0 to 1: how many of the products nearest to each are ours, over how many we are due."""
    count, k = theirs.neighbors.count_across()
    our_size, their_size = len(ours.range.shop), len(theirs.range.shop)
    expected = k * min(our_size / (our_size + their_size), 1 / 2)
    return np.maximum((count / expected).clip(max=1), theirs.overlap.matched)


def _typicality(owner: Range) -> Floats:
    """From 0 to 1: how near a title is to the centroid of its type's, beside the nearest."""
    types = np.asarray(pd.factorize(owner.types)[0], np.int64)
    rows, titles = np.arange(len(types)), cosine_tf_idf(owner.title_terms)
    centroids = sparse.csr_array((np.ones(len(types)), (types, rows))) @ titles
    # Term by term: a copy of the centroid for each product would grow with the square of the shop.
    centroids.sort_indices()
    used = titles.tocoo()
    products = used.data * centroids[types[used.row], used.col] if used.nnz else used.data
    similarity = pd.Series(np.bincount(used.row, products, len(types)), dtype=float)
    highest = similarity.groupby(types).transform("max")
    return np.asarray((similarity / highest).fillna(0), np.float64)


def _fit(theirs: Side, graph: sparse.csr_array) -> Floats:
    """From 0 to 1: the tie of a product or its neighbourhood to our range, by link or by text."""
    by_text = (theirs.neighbors.across.similarity[:, 0] / CONFIG.related).clip(0, 1) ** 2
    own = 1 - (1 - theirs.link_probability) * (1 - by_text)
    return np.maximum(own, graph @ own).clip(max=1)


def _is_for_others(ours: Range, theirs: Range) -> Mask:
    """Most of our products say who they are for, and none is for this product's gender."""
    served, genders = ours.attributes["gender"], theirs.attributes["gender"]
    is_other = ~genders.isin([*served.unique(), "", "Unisex"]).to_numpy()
    return is_other & ((served != "").mean() > 1 / 2)


def _has_substitute(ours: Side, theirs: Side) -> Mask:
    """We have a near-duplicate, or a close product of its type that none of theirs is nearer to."""
    across, within = theirs.neighbors.across, theirs.neighbors.within
    best = across.similarity[:, 0]
    same_type = ours.range.types.to_numpy()[across.rows[:, 0]] == theirs.range.types.to_numpy()
    is_nearest = same_type & (best > CONFIG.close) & (best >= within.similarity[:, :2].min(axis=1))
    return (best > CONFIG.duplicate) | is_nearest | _is_mutual_nearest(ours, theirs)


def _is_mutual_nearest(ours: Side, theirs: Side) -> Mask:
    """Two close, unmatched products that are each other's nearest are often one, reworded."""

    def nearest_unmatched(side: Side, other: Side) -> Ints:
        across = side.neighbors.across
        free = ~other.overlap.matched[across.rows] & (across.similarity > CONFIG.close)
        first = across.rows[np.arange(len(free)), free.argmax(axis=1)]
        return np.where(free.any(axis=1), first, -1)

    forward, back = nearest_unmatched(theirs, ours), nearest_unmatched(ours, theirs)
    return (forward >= 0) & (back[forward] == np.arange(len(forward)))


def _better_neighbors(side: Side, groups: dict[int, list[int]]) -> Ints:
    """For each gap, how many of those ranked above it are among its text neighbours."""
    rank = np.full(len(side.range.shop), len(groups))
    for number, (row, duplicates) in enumerate(groups.items()):
        rank[[row, *duplicates]] = number
    around = rank[side.neighbors.within.rows[list(groups)]]
    return np.array([len(set(ranks[ranks < n])) for n, ranks in enumerate(around)], np.int64)
