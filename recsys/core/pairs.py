"""Scored pairs of products, by row, and picking the best of them a block at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.parallel import parallel_map
from recsys.core.topk import rank_in_groups, top_cells

BLOCK_CELLS = 2**21
"""The most scores that are held at once."""
_BLOCKS_IN_A_TASK = 128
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

    def __getitem__(self, chosen: Ints | Mask) -> "Pairs":
        return Pairs(self.rows[chosen], self.columns[chosen], self.scores[chosen])

    def transposed(self) -> "Pairs":
        return Pairs(self.columns, self.rows, self.scores)

    def cells(self) -> tuple[Ints, Ints, Ints]:
        """The rows and columns of the different pairs, and which of them each pair is."""
        keys, cell = np.unique(pair_keys(self.rows, self.columns), return_inverse=True)
        return keys // _KEY_BASE, keys % _KEY_BASE, cell

    def distinct(self) -> "Pairs":
        """Each pair once, with its highest score, best first."""
        ordered = self[np.lexsort((self.columns, self.rows, -self.scores))]
        keys = pair_keys(ordered.rows, ordered.columns)
        return ordered[np.sort(np.unique(keys, return_index=True)[1])]

    def best_of_each_row(self, quotas: Ints) -> "Pairs":
        """Row by row, the best `quotas[row]` pairs in order. The lower column wins a tie."""
        order, ranks = rank_in_groups(self.rows, self.scores, self.columns)
        return self[order[ranks < quotas[self.rows[order]]]]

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


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    height = max(1, BLOCK_CELLS // max(columns, 1))
    return (slice(start, min(start + height, rows)) for start in range(0, rows, height))


def best_in_blocks(score: Callable[[slice], Floats], columns: int, quotas: Ints) -> Pairs:
    """The best `quotas[row]` pairs of each row of a matrix that `score` gives in blocks of rows."""
    k = int(np.clip(quotas.max(), 1, columns))
    blocks = list(row_blocks(len(quotas), columns))
    starts = range(0, len(blocks), _BLOCKS_IN_A_TASK)
    tasks = [blocks[at : at + _BLOCKS_IN_A_TASK] for at in starts]
    best = parallel_map(partial(_best, score, k=k), tasks, label="Scoring")
    return Pairs.concatenate(best).best_of_each_row(quotas)


def _best(score: Callable[[slice], Floats], blocks: list[slice], k: int) -> Pairs:
    found = []
    for block in blocks:
        scores = score(block)
        rows, best = top_cells(scores, k)
        found.append(Pairs(rows + block.start, best, scores[rows, best]))
    return Pairs.concatenate(found)
