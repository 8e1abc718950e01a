"""The best few of many scores, in order. A heap would take most of a table's time."""

import numpy as np
from numpy.typing import NDArray

from recsys.purchases.loops.rows import Array, compiled

_DROPPED_BITS = 19
_BINS = 1 << (31 - _DROPPED_BITS)
_COLUMN_BITS = (1 << 26) - 1


@compiled
def cutoff(scores: NDArray[np.float32], top: int) -> np.float32:
    """A score a little below the `top`-th best, and not below zero.

    Positive floats sort as their bits do, so a tally of their leading bits finds it.
    """
    if len(scores) <= top:
        return np.float32(0)
    bits = scores.view(np.int32)
    # The best of every few scores stands for them all. That is fast, and can only lower the bar.
    parts = max(len(bits) // (4 * top), 1)
    size = len(bits) // parts
    leaders = np.zeros(size, np.int32)
    for part in range(parts):
        others = bits[part * size : (part + 1) * size]
        for at in range(size):
            leaders[at] = max(leaders[at], others[at])
    tally, highest = np.zeros(_BINS, np.int32), 0
    for at in range(size):
        leading = leaders[at] >> _DROPPED_BITS
        tally[np.uint32(leading)] += 1
        highest = max(highest, leading)
    while highest > 0 and tally[highest] < top:
        top -= tally[highest]
        highest -= 1
    return np.int32(highest << _DROPPED_BITS).view(np.float32)


@compiled
def key_of(score: float, column: int) -> np.int64:
    """One number that sorts as a positive score does, to eight digits, then by lower column.

    So ties are settled the same way whatever the order of the input.
    """
    return (np.float64(score).view(np.int64) | _COLUMN_BITS) - column


@compiled
def column_of(key: int) -> np.uint32:
    return np.uint32(_COLUMN_BITS - (key & _COLUMN_BITS))


@compiled
def rank_into(best: Array, keys: Array) -> int:
    """Fill `best` with the highest `keys`, in order, and return how many. Overwrites `keys`."""
    held, read, batch = 0, 0, 2 * len(best) + 32
    while read < len(keys):
        size, bar = held, best[held - 1] if held else 0
        for at in range(held):
            keys[at] = best[at]
        while read < len(keys) and size < batch:
            if keys[read] > bar:
                keys[size] = keys[read]
                size += 1
            read += 1
        # Counting who is ahead vectorises, and at these sizes beats any sort that branches.
        for at in range(size):
            key, ahead = keys[at], 0
            for other in range(size):
                ahead += keys[other] > key
            if ahead < len(best):
                best[ahead] = key
        held = min(size, len(best))
    return held


@compiled
def keep_best(columns: Array, best: Array, candidates: Array, scores: NDArray[np.float32]) -> int:
    """Fill `columns` and `best` with the best candidates above zero; return how many."""
    least, kept = cutoff(scores, len(best)), 0
    keys, ranked = np.empty(len(scores), np.int64), np.empty(len(best), np.int64)
    for at in range(len(scores)):
        if scores[at] >= least and scores[at] > 0:
            keys[kept] = key_of(scores[at], candidates[at])
            kept += 1
    held = rank_into(ranked, keys[:kept])
    for at in range(held):
        columns[at] = column_of(ranked[at])
        best[at] = np.int64(ranked[at] & ~_COLUMN_BITS).view(np.float64)
    return held
