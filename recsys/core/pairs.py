"""Scored pairs of products, by their rows in two shops."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.topk import rank_in_groups, top_indices

_KEY_BASE = 2**32


@dataclass(frozen=True)
class Pairs:
    rows: Ints
    columns: Ints
    scores: Floats

    @classmethod
    def concatenate(cls, parts: Iterable[Self]) -> Self:
        rows, columns, scores = zip(*((p.rows, p.columns, p.scores) for p in parts), strict=True)
        return cls(np.concatenate(rows), np.concatenate(columns), np.concatenate(scores))

    def __getitem__(self, chosen: Ints | Mask) -> Pairs:
        return Pairs(self.rows[chosen], self.columns[chosen], self.scores[chosen])

    def transposed(self) -> Pairs:
        return Pairs(self.columns, self.rows, self.scores)

    def cells(self) -> tuple[Ints, Ints, Ints]:
        """The rows and columns of the different pairs, and which of them each pair is."""
        keys, cell = np.unique(pair_keys(self.rows, self.columns), return_inverse=True)
        return keys // _KEY_BASE, keys % _KEY_BASE, cell

    def distinct(self) -> Pairs:
        """Each pair once, with its highest score, best first."""
        by_cell = self[np.argsort(pair_keys(self.rows, self.columns))]
        ordered = by_cell[top_indices(by_cell.scores, len(by_cell.scores))]
        keys = pair_keys(ordered.rows, ordered.columns)
        return ordered[np.sort(np.unique(keys, return_index=True)[1])]

    def top_per_row(self, k: int | Ints) -> Pairs:
        """Row by row, the best k or `k[row]` pairs in order. The lower column wins a tie."""
        order, ranks = rank_in_groups(self.rows, self.scores, self.columns)
        return self[order[ranks < (k if isinstance(k, int) else k[self.rows[order]])]]

    def top_both_ways(self, k: int) -> Pairs:
        """The pairs that are among the best k of their row or of their column, best first."""
        by_column = self.transposed().top_per_row(k).transposed()
        return Pairs.concatenate([self.top_per_row(k), by_column]).distinct()

    def to_frame(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "left_id": left.ids.array.take(self.rows),
                "right_id": right.ids.array.take(self.columns),
                "score": self.scores,
            }
        )


def pair_keys(rows: Ints, columns: Ints) -> Ints:
    """One number for each pair, in the order of rows and then of columns."""
    return np.asarray(rows, np.int64) * _KEY_BASE + columns
