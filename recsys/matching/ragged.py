"""Lists of unequal length, a list for each row, joined and reduced without a Python loop."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recsys.core.arrays import Floats, Ints


def offsets(lists: Sequence[Sized]) -> Ints:
    """Where each list starts when they are laid end to end, and where the last one ends."""
    return np.cumsum([0, *map(len, lists)])


def offsets_of(owners: Ints, count: int) -> Ints:
    """`offsets`, from the ascending row of each item."""
    return np.searchsorted(owners, np.arange(count + 1))


def explode(starts: NDArray[Any], rows: Ints) -> tuple[Ints, Ints]:
    """Every item of the lists of `rows`: which of `rows` it belongs to, and its position."""
    lengths = starts[rows + 1] - starts[rows]
    owners = np.repeat(np.arange(len(rows)), lengths)
    return owners, np.arange(len(owners)) + (starts[rows] + lengths - lengths.cumsum())[owners]


def group_sum(groups: NDArray[Any], values: NDArray[Any], count: int) -> Floats:
    return np.bincount(groups, values, count).astype(float, copy=False)


def group_max(groups: Ints, values: NDArray[Any], count: int, least: float = 0) -> Floats:
    highest = np.full(count, least, float)
    np.maximum.at(highest, groups, values.astype(float, copy=False))
    return highest


def best_competitor(groups: Ints, others: Ints, scores: Floats, least: float = 0) -> Floats:
    """For each pair, the highest score in its group among the pairs with another of `others`."""
    count = int(groups.max(initial=0)) + 1
    best = group_max(groups, scores, count, least)[groups]
    leader = np.full(count, -1)
    leader[groups[scores == best]] = others[scores == best]
    leads = others == leader[groups]
    runner_up = group_max(groups[~leads], scores[~leads], count, least)[groups]
    return np.where(leads, runner_up, best)
