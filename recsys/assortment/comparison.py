"""Two ranges side by side. Everything else in this package reads a `Comparison`."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.assortment.clusters import find_clusters
from recsys.assortment.nearness import LookAlikes, Nearness
from recsys.core.arrays import Ints, Mask
from recsys.core.pairs import Pairs
from recsys.core.text import Tokens
from recsys.matching import REJECT, SAME, corrected
from recsys.methods.bridge import ScoredPairs

_LINKS_KEPT = 5
_PERHAPS_SAME = 0.1


@dataclass(frozen=True)
class Range:
    """One shop as it stands towards the other."""

    shop: Catalogue
    nearness: Nearness
    links: sparse.csr_array
    """To the other shop's products, with their probabilities."""
    matched: Mask
    """Whether the other shop has, or may well have, the very product."""
    clusters: pd.Series
    title_words: sparse.csr_array
    """Which words each title has, apart from its brand's. Both shops have the same columns."""
    wanted: Mask
    """Whether the user asked about it. All are compared, or we would miss what we carry."""


@dataclass(frozen=True)
class Comparison:
    ours: Range
    theirs: Range
    links: pd.DataFrame
    """Each product's best few in the other shop, with `row` and `column` beside the ids."""
    verdicts: pd.DataFrame

    @classmethod
    def of(cls, scored: ScoredPairs, verdicts: pd.DataFrame, wanted: tuple[Mask, Mask]) -> Self:
        left, right = scored.left, scored.right
        links = corrected(scored.describe(_best_both_ways(scored)), verdicts)
        links = links.assign(
            row=left.rows_of(links["left_id"]), column=right.rows_of(links["right_id"])
        )
        shape = len(left), len(right)
        scores = sparse.csr_array((links["score"], (links["row"], links["column"])), shape)

        judged = _cells(verdicts, left, right)
        rejected = _cells(verdicts[verdicts["verdict"] == REJECT], left, right)
        perhaps = scored.matches.pairs[scored.matches.pairs.scores > _PERHAPS_SAME]
        same = _cells(links[links["relation"] == SAME], left, right)
        same |= set(zip(perhaps.rows, perhaps.columns, strict=True)) - judged

        near_ours, near_theirs = Nearness.of_both(scored.corpus, len(left))
        near_ours = _without(near_ours, rejected)
        near_theirs = _without(near_theirs, {(column, row) for row, column in rejected})
        names = find_clusters(scored.corpus, near_ours, near_theirs)
        words = _title_words(left, right)
        same_rows, same_columns = np.array(list(same), np.int64).reshape(-1, 2).T

        def side(
            shop: Catalogue,
            rows: slice,
            near: Nearness,
            across: sparse.csr_array,
            matches: Ints,
            asked: Mask,
        ) -> Range:
            matched = np.isin(np.arange(len(shop)), matches)
            clusters = names.iloc[rows].reset_index(drop=True)
            return Range(shop, near, across, matched, clusters, words[rows], asked)

        ours = side(left, slice(len(left)), near_ours, scores, same_rows, wanted[0])
        theirs = side(
            right, slice(len(left), None), near_theirs, scores.T.tocsr(), same_columns, wanted[1]
        )
        return cls(ours, theirs, links, verdicts)


def _title_words(*shops: Catalogue) -> sparse.csr_array:
    columns = (shop.products[column] for column in ("title", "brand") for shop in shops)
    has_word = Tokens.words(pd.concat(columns), stem=True, drop_stop_words=True).counts() > 0
    size = has_word.shape[0] // 2
    return (has_word[:size] > has_word[size:]).astype(float)


def _best_both_ways(scored: ScoredPairs) -> Pairs:
    pairs = scored.pairs
    same = pairs[scored.matches.findings(pairs.rows, pairs.columns) != ""]
    return Pairs.concatenate([pairs.top_both_ways(_LINKS_KEPT), same]).distinct()


def _cells(pairs: pd.DataFrame, left: Catalogue, right: Catalogue) -> set[tuple[int, int]]:
    return set(zip(left.rows_of(pairs["left_id"]), right.rows_of(pairs["right_id"]), strict=True))


def _without(nearness: Nearness, rejected: set[tuple[int, int]]) -> Nearness:
    """A product that a person has rejected as a link is no substitute either."""
    rows, likeness = nearness.abroad.rows, nearness.abroad.likeness.copy()
    for product, other in rejected:
        likeness[product, rows[product] == other] = 0
    order = np.argsort(-likeness, axis=1, kind="stable")
    abroad = LookAlikes(np.take_along_axis(rows, order, 1), np.take_along_axis(likeness, order, 1))
    return Nearness(nearness.home, abroad)
