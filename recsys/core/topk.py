"""The k highest scores of a list, of each row, or of each group. The lower index wins a tie."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from recsys.core.arrays import Floats, Ints, Singles

_HUGE = 1e300
"""Stands for infinity, which would make a complex number's real part NaN."""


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
    # Complex numbers sort by their real part first. `np.lexsort` takes four times as long.
    order = np.argsort(groups * (np.int64(labels.max(initial=0)) + 1) + labels, kind="stable")
    order = order[
        np.argsort(
            groups[order] - 1j * scores[order].astype(float).clip(-_HUGE, _HUGE), kind="stable"
        )
    ]
    return order, np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
