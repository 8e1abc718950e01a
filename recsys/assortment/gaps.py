"""The products of one shop that the other should consider."""

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.columns import flatten
from recsys.assortment.comparison import Range
from recsys.assortment.demand import demand
from recsys.assortment.ideas import better_ideas_nearby, group_ideas
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.similarity import normalize_sparse

# The likeness of text at which two products are of a kind, close, and nearly equal.
_OF_A_KIND, _CLOSE, _NEARLY_EQUAL = 0.3, 0.55, 0.8
_COUNTERPART = 0.5
_LEAST_FIT, _FIT_BY_CATEGORY = 0.1, 0.3


def find_gaps(seller: Range, lacker: Range) -> pd.DataFrame:
    """One row an idea, best first, indexed by the seller's row, as `variants` are too."""
    surroundings = _surroundings(seller)
    strange = _of_a_strange_kind(seller, lacker, surroundings)
    alike_abroad, alike = seller.nearness.nearest_abroad()
    covered = surroundings @ (surroundings @ _coverage(seller, lacker, alike_abroad / alike))
    gaps = pd.DataFrame(
        {
            "demand": demand(seller.shop),
            "novelty": 1 - np.where(strange, 0.45, 0.9) * covered,
            "fit": _fit(seller, lacker, surroundings),
            "alike_abroad": alike_abroad,
            "has_its_kind": seller.nearness.abroad.likeness[:, 0] > _OF_A_KIND,
        }
    )
    gaps["score"] = np.sqrt(gaps["demand"] * gaps["fit"]) * gaps["novelty"] ** 3
    stocked = seller.matched | _has_substitute(seller, strange) | _has_counterpart(seller, lacker)
    gaps = gaps[seller.wanted & ~stocked & (gaps["fit"] > _LEAST_FIT)]
    ideas = group_ideas(seller, _best_first(gaps).index.to_numpy())
    gaps = gaps.loc[list(ideas)].assign(variants=pd.Series(ideas, dtype=object))
    # The fifth idea of one kind is worth less than the first of another.
    cluster = seller.clusters.to_numpy()[gaps.index]
    gaps["score"] *= 0.92 ** gaps.groupby(cluster).cumcount().clip(upper=8)
    gaps["score"] *= 0.75 ** better_ideas_nearby(seller, ideas).clip(max=3)
    return _best_first(gaps)


def _best_first(gaps: pd.DataFrame) -> pd.DataFrame:
    return gaps.sort_values("score", ascending=False, kind="stable")


def _surroundings(seller: Range) -> sparse.csr_array:
    """Each product with its neighbours and its look-alikes, as weights that sum to one."""
    size = len(seller.shop)
    look_alikes = normalize_sparse(seller.nearness.home.matrix(size))
    neighbours = normalize_sparse(seller.shop.adjacency)
    return normalize_sparse(0.2 * sparse.eye_array(size) + 0.5 * look_alikes + neighbours)


def _of_a_strange_kind(seller: Range, lacker: Range, surroundings: sparse.csr_array) -> Mask:
    """Whether a title names a kind, such as "deodorant", that none of the other shop's does.

    A word names a kind if the products that have it keep each other's company.
    """
    uses = seller.title_words.sum(axis=0)
    unknown = (uses >= 3) & (lacker.title_words.sum(axis=0) == 0)
    words = seller.title_words[:, unknown]
    company = words.multiply(surroundings @ words).sum(axis=0) / uses[unknown]
    return words @ (company - uses[unknown] / len(seller.shop) > 0.35) > 0


def _coverage(seller: Range, lacker: Range, share: Floats) -> Floats:
    """From 0 to 1: whether the other shop has its share of the products nearest to each."""
    fair_share = len(lacker.shop) / (len(lacker.shop) + len(seller.shop))
    return np.maximum((share / fair_share).clip(max=1), seller.matched)


def _fit(seller: Range, lacker: Range, surroundings: sparse.csr_array) -> Floats:
    """From 0 to 1: a product's tie to the other range, by link, by kind or by category."""
    links = seller.links.max(axis=1).toarray()
    by_kind = (seller.nearness.abroad.likeness[:, :3].mean(axis=1) / _OF_A_KIND).clip(0, 1)
    fit = 1 - (1 - np.maximum(links, surroundings @ links)) * (1 - 0.8 * by_kind**2)
    ours, theirs = (flatten(r.shop.products["categories"]).str.casefold() for r in (seller, lacker))
    shelved = ours.index[ours.isin(theirs.unique())]
    fit[shelved] = fit[shelved].clip(min=_FIT_BY_CATEGORY)
    return fit


def _has_substitute(seller: Range, strange: Mask) -> Mask:
    """The other shop has something close, and about as close as the seller's own other choices."""
    best, own = seller.nearness.abroad.likeness[:, 0], seller.nearness.home.likeness
    as_close = (best > _CLOSE) & (best >= own[:, :2].min(axis=1))
    closer = (best > _OF_A_KIND) & (best > own[:, 0] + 0.1) & (own.shape[1] >= 10)
    return (best > _NEARLY_EQUAL) | ((as_close | closer) & ~strange)


def _has_counterpart(seller: Range, lacker: Range) -> Mask:
    """Two unmatched products that are each other's nearest are often one, worded differently."""

    def nearest_unmatched(shop: Range, other: Range) -> Ints:
        abroad = shop.nearness.abroad
        free = ~other.matched[abroad.rows] & (abroad.likeness > _COUNTERPART)
        return np.where(
            free.any(axis=1), abroad.rows[np.arange(len(free)), free.argmax(axis=1)], -1
        )

    ours, theirs = nearest_unmatched(seller, lacker), nearest_unmatched(lacker, seller)
    return (ours >= 0) & (theirs[ours] == np.arange(len(ours)))
