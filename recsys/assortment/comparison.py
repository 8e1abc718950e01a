"""Our range beside a rival's: with their matches for `mix`, and with links too for `gaps`."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.assortment.knn import Neighbors
from recsys.assortment.ranges import Range
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs
from recsys.matching import REJECT, Matches, corrected
from recsys.methods.bridge import ScoredPairs

_LINKS_KEPT = 5


@dataclass(frozen=True, eq=False)
class Comparison:
    ours: Range
    theirs: Range
    matches: Matches

    @property
    def possible_matches(self) -> Pairs:
        """The pairs that are one product, or may be."""
        return Pairs.concatenate([self.matches.same, self.matches.unsure])


@dataclass(frozen=True, eq=False)
class Side:
    """One shop's products in relation to the other's range."""

    range: Range
    pronoun: str
    neighbors: Neighbors
    matched: Mask
    """Whether the other shop sells the same product, or may."""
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
        best = Pairs.concatenate([scored.pairs.top_both_ways(_LINKS_KEPT), matches.same])
        links = corrected(scored.describe(best.distinct()), verdicts)
        rows, columns = _cells(links, ours.shop, theirs.shop)
        linked = Pairs(rows, columns, links["score"].to_numpy(float))
        rejected = _cells(verdicts[verdicts["verdict"] == REJECT], ours.shop, theirs.shop)
        our_neighbors, their_neighbors = Neighbors.of_both(scored.corpus, len(ours.shop))
        matched = comparison.possible_matches
        return cls(
            ours,
            theirs,
            matches,
            _side(ours, "we", our_neighbors.without(*rejected), matched, linked),
            _side(
                theirs,
                "they",
                their_neighbors.without(*rejected[::-1]),
                matched.transposed(),
                linked.transposed(),
            ),
            links.assign(row=rows, column=columns),
            verdicts,
        )


def _side(owner: Range, pronoun: str, neighbors: Neighbors, matched: Pairs, links: Pairs) -> Side:
    best_link = np.zeros(len(owner.shop))
    np.maximum.at(best_link, links.rows, links.scores)
    return Side(owner, pronoun, neighbors, owner.mask(matched.rows), best_link)


def _cells(pairs: pd.DataFrame, left: Catalogue, right: Catalogue) -> tuple[Ints, Ints]:
    return left.rows_of(pairs["left_id"]), right.rows_of(pairs["right_id"])
