"""The k highest scores of a list, of each row, or of each group. The lower index wins a tie."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from recsys.core.arrays import Floats, Ints, Singles


def top_indices(scores: NDArray[Any], k: int) -> Ints:
    """Best first."""
    return np.argsort(-scores, kind="stable")[:k]


def top_cells(scores: Floats | Singles, k: int) -> tuple[Ints, Ints]:
    """The rows and columns of each row's k highest, or of all if it is shorter, in column order."""
    k = min(k, scores.shape[1])
    kth: Any = np.partition(scores, -k, axis=1)[:, [-k]]
    chosen = scores >= kth
    overfull = np.flatnonzero(np.count_nonzero(chosen, axis=1) > k)
    tied = scores[overfull] == kth[overfull]
    room = k - (chosen[overfull] & ~tied).sum(axis=1, keepdims=True)
    chosen[overfull] &= ~tied | (tied.cumsum(axis=1) <= room)
    return np.divmod(np.flatnonzero(chosen), scores.shape[1])


def rank_in_groups(groups: Ints, scores: Floats | Singles, labels: Ints) -> tuple[Ints, Ints]:
    """The order by group, falling score and label; and in that order, each rank from zero."""
    order = np.lexsort((labels, -scores, groups))
    return order, np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
