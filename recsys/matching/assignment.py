"""Choosing among competing pairs, since a listing is at most one other."""

import numpy as np

from recsys.core.arrays import Mask
from recsys.core.pairs import Pairs


def one_to_one(pairs: Pairs, eligible: Mask) -> Mask:
    """Greedily, from the highest score down. Rows and columns are numbered in one series."""
    order = np.flatnonzero(eligible)[np.argsort(-pairs.scores[eligible], kind="stable")]
    chosen, taken = np.zeros(len(eligible), bool), set[int]()
    ends = zip(pairs.rows[order].tolist(), pairs.columns[order].tolist(), strict=True)
    for pair, both in zip(order.tolist(), ends, strict=True):
        if taken.isdisjoint(both):
            chosen[pair] = True
            taken.update(both)
    return chosen


def touches(pairs: Pairs, chosen: Mask) -> Mask:
    """Whether each pair has a listing of one of the `chosen`."""
    return np.isin(pairs.rows, pairs.rows[chosen]) | np.isin(pairs.columns, pairs.columns[chosen])
