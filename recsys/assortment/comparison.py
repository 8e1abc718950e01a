"""Our range beside a rival's: with their matches for `mix`, and with links too for `gaps`."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.assortment.config import CONFIG
from recsys.assortment.knn import Neighbors
from recsys.assortment.prices import price_table
from recsys.assortment.ranges import Range
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs
from recsys.core.parallel import concurrently
from recsys.matching import REJECT, Matches, corrected
from recsys.methods.bridge import ScoredPairs

_LINKS_KEPT = 5


@dataclass(frozen=True)
class Overlap:
    """Which of one shop's products the other sells too."""

    shared: Mask
    matched: Mask
    """Shared, or perhaps so."""
    retyped: Mask
    """Shared, but of another type there."""

    @classmethod
    def of(cls, owner: Range, other: Range, possible: Pairs, same: Pairs) -> Self:
        differs = owner.types.to_numpy()[same.rows] != other.types.to_numpy()[same.columns]
        return cls(owner.mask(same.rows), owner.mask(possible.rows), owner.mask(same.rows[differs]))


@dataclass(frozen=True, eq=False)
class Comparison:
    ours: Range
    theirs: Range
    matches: Matches

    @cached_property
    def prices(self) -> pd.DataFrame:
        return price_table(self.matches)

    @cached_property
    def our_overlap(self) -> Overlap:
        return Overlap.of(self.ours, self.theirs, self.matches.pairs, self.matches.same)

    @cached_property
    def their_overlap(self) -> Overlap:
        possible, same = self.matches.pairs.transposed(), self.matches.same.transposed()
        return Overlap.of(self.theirs, self.ours, possible, same)


@dataclass(frozen=True, eq=False)
class Side:
    """One shop's products in relation to the other's range."""

    range: Range
    pronoun: str
    neighbors: Neighbors
    overlap: Overlap
    near_match: Ints
    """The row of an unmatched product there that has a small chance of being the same; or -1."""
    link_probability: Floats
    """That of the best link to the other shop."""


@dataclass(frozen=True, eq=False)
class LinkedComparison(Comparison):
    our_side: Side
    their_side: Side
    links: pd.DataFrame
    """Each product's best few in the other shop, with `row` and `column` beside the ids."""
    verdicts: pd.DataFrame

    @classmethod
    def of(cls, comparison: Comparison, scored: ScoredPairs, verdicts: pd.DataFrame) -> Self:
        ours, theirs, matches = comparison.ours, comparison.theirs, comparison.matches

        def best_links() -> pd.DataFrame:
            best = Pairs.concatenate([scored.pairs.top_both_ways(_LINKS_KEPT), matches.same])
            return corrected(scored.describe(best.distinct()), verdicts)

        neighbors, links = concurrently(
            partial(Neighbors.of_both, scored.corpus, len(ours.shop)), best_links
        )
        our_neighbors, their_neighbors = neighbors
        rows, columns = _cells(links, ours.shop, theirs.shop)
        linked = Pairs(rows, columns, links["score"].to_numpy(float))
        rejected = _cells(verdicts[verdicts["verdict"] == REJECT], ours.shop, theirs.shop)
        our_overlap, their_overlap = comparison.our_overlap, comparison.their_overlap
        near = matches.questions[matches.questions.scores > CONFIG.near_match]
        near = near[~our_overlap.shared[near.rows] & ~their_overlap.shared[near.columns]]
        rightward = our_overlap, near, linked
        leftward = their_overlap, near.transposed(), linked.transposed()
        return cls(
            ours,
            theirs,
            matches,
            _side(ours, "we", our_neighbors.without(*rejected), *rightward),
            _side(theirs, "they", their_neighbors.without(*rejected[::-1]), *leftward),
            links.assign(row=rows, column=columns),
            verdicts,
        )


def _side(
    owner: Range, pronoun: str, neighbors: Neighbors, overlap: Overlap, near: Pairs, links: Pairs
) -> Side:
    near_match, best_link = np.full(len(owner.shop), -1), np.zeros(len(owner.shop))
    near, links = near.top_per_row(1), links.top_per_row(1)
    near_match[near.rows], best_link[links.rows] = near.columns, links.scores
    return Side(owner, pronoun, neighbors, overlap, near_match, best_link)


def _cells(pairs: pd.DataFrame, left: Catalogue, right: Catalogue) -> tuple[Ints, Ints]:
    return left.rows_of(pairs["left_id"]), right.rows_of(pairs["right_id"])
