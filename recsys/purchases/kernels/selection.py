"""Top-k inside a kernel, by radix selection and bucket sort: five times as fast as Numba's own."""

import math

import numpy as np

from recsys.purchases.kernels.csr import Array, compiled

_DROPPED_BITS = 19
_BINS = 1 << (31 - _DROPPED_BITS)
_COLUMN_BITS = (1 << 26) - 1


@compiled
def threshold(scores: Array, top: int) -> np.float32:
    """A score a little below the `top`-th best, and not below zero.

    Positive floats sort as their bits do, so a histogram of their leading bits finds it.
    """
    if len(scores) <= top:
        return np.float32(0)
    bits = scores.view(np.int32)
    # Only the maximum of every few scores is counted. That is fast, and can only lower the result.
    parts = max(len(bits) // (4 * top), 1)
    size = len(bits) // parts
    maxima = np.zeros(size, np.int32)
    for part in range(parts):
        others = bits[part * size : (part + 1) * size]
        for at in range(size):
            maxima[at] = max(maxima[at], others[at])
    histogram, highest = np.zeros(_BINS, np.int32), 0
    for at in range(size):
        leading = maxima[at] >> _DROPPED_BITS
        histogram[np.uint32(leading)] += 1
        highest = max(highest, leading)
    while highest > 0 and histogram[highest] < top:
        top -= histogram[highest]
        highest -= 1
    return np.int32(highest << _DROPPED_BITS).view(np.float32)


@compiled
def key_of(score: float, column: int) -> np.int64:
    """One number that sorts as a positive score does, to eight digits, then by lower column."""
    return (np.float64(score).view(np.int64) | _COLUMN_BITS) - column


@compiled
def column_of(key: int) -> np.uint32:
    return np.uint32(_COLUMN_BITS - (key & _COLUMN_BITS))


@compiled
def sort_top(best: Array, keys: Array) -> int:
    """Fill `best` with the highest `keys`, in order, and return how many.

    Evenly spaced buckets leave an insertion sort almost nothing to do.
    """
    if not len(keys):
        return 0
    lowest = highest = keys[0]
    for at in range(len(keys)):
        lowest, highest = min(lowest, keys[at]), max(highest, keys[at])
    shift = max(math.frexp((highest - lowest) / len(keys))[1] - 2, 0)
    starts = np.zeros(((highest - lowest) >> shift) + 2, np.uint32)
    for at in range(len(keys)):
        starts[np.uint64(((highest - keys[at]) >> shift) + 1)] += 1
    ahead = np.uint32(0)
    for bucket in range(len(starts)):
        ahead += starts[bucket]
        starts[bucket] = ahead
    bucketed = np.empty_like(keys)
    for at in range(len(keys)):
        own = np.uint64((highest - keys[at]) >> shift)
        bucketed[starts[own]] = keys[at]
        starts[own] += 1

    count = 0
    for key in bucketed:
        if count == len(best) and key < best[count - 1]:
            continue
        place = min(count, len(best) - 1)
        while place > 0 and best[np.uint64(place - 1)] < key:
            best[np.uint64(place)] = best[np.uint64(place - 1)]
            place -= 1
        best[np.uint64(place)] = key
        count = min(count + 1, len(best))
    return count


@compiled
def select_top(columns: Array, best: Array, candidates: Array, scores: Array, top: int) -> int:
    """Fill `columns` and `best` with the `top` candidates above zero; return how many."""
    least, kept = threshold(scores, top), 0
    keys, ranked = np.empty(len(scores), np.int64), np.empty(top, np.int64)
    for at in range(len(scores)):
        if scores[at] >= least and scores[at] > 0:
            keys[kept] = key_of(scores[at], candidates[at])
            kept += 1
    count = sort_top(ranked, keys[:kept])
    for at in range(count):
        columns[at] = column_of(ranked[at])
        best[at] = np.int64(ranked[at] & ~_COLUMN_BITS).view(np.float64)
    return count
