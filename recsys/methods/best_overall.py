"""Choosing the best-scored pairs of the two shops, whichever products they belong to."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.graph import brand_groups
from recsys.core.neighbors import exact_neighbors
from recsys.core.pairs import Pairs
from recsys.core.recommender import Recommender
from recsys.core.topk import top_indices

RowScores = Callable[[Ints], Floats | Singles]
"""Some rows of a left-by-right matrix of scores."""

_FIRST_WIDTH = 32


class BestOverallRecommender(Recommender):
    """One scoring gives both the links and the ranking."""

    @abstractmethod
    def pairs(self, left: Catalogue, right: Catalogue, top: int) -> tuple[Pairs, Pairs]:
        """The chosen pairs, and others that include every left product's `top` best."""

    def rank(self, left: Catalogue, right: Catalogue, top: int) -> pd.DataFrame:
        return self.choose_and_rank(left, right, top)[1]

    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        return self.choose_and_rank(left, right, 0)[0]

    def choose_and_rank(
        self, left: Catalogue, right: Catalogue, top: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        chosen, scored = self.pairs(left, right, top)
        ranked = scored.top_per_row(top)
        return chosen.distinct().to_frame(left, right), ranked.to_frame(left, right)


def expected_links(left: Catalogue, right: Catalogue) -> int:
    """A random cut by brand loses about as many edges between brands as it leaves in both shops.

    A shop that shows none is taken to be like the other. If neither does: two for each product.
    """
    counts = [count for count in map(_edges_between_brands, (left, right)) if count]
    return 2 * sum(counts) // len(counts) if counts else 2 * (len(left) + len(right))


def best(pairs: Pairs, count: int) -> Pairs:
    return pairs[top_indices(pairs.scores, count)]


def leading_pairs(score: RowScores, shape: tuple[int, int], count: int, top: int) -> Pairs:
    """Pairs that include the `count` best of a matrix and each row's `top` best.

    The matrix is never held. Only a row that may hide more of the best is scored again, wider.
    """
    rows, width = np.arange(shape[0]), max(top, _FIRST_WIDTH)
    settled: list[Pairs] = []
    while True:
        width = min(width, shape[1])
        part = exact_neighbors(partial(_block, score, rows), shape[1], np.full(len(rows), width))
        part = Pairs(rows[part.rows], part.columns, part.scores)
        found = Pairs.concatenate([*settled, part])
        threshold = best(found, count).scores[-1] if len(found.scores) >= count else -np.inf
        is_open = part.scores[width - 1 :: width] > threshold
        if width == shape[1] or not is_open.any():
            return found
        settled.append(part[np.repeat(~is_open, width)])
        rows, width = rows[is_open], 4 * width


def _block(score: RowScores, rows: Ints, block: slice) -> Floats | Singles:
    return score(rows[block])


def _edges_between_brands(shop: Catalogue) -> int:
    edges, brands = sparse.triu(shop.adjacency), brand_groups(shop.brand_keys)
    return int(np.count_nonzero(brands[edges.row] != brands[edges.col]))
