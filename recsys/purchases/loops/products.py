"""The best entries of a sparse product plus a low-rank one, neither of which is ever built."""

import numpy as np
from scipy import sparse

from recsys.purchases.loops.rows import Array, Rows, best_of_rows, compiled, square_matrix
from recsys.purchases.loops.selection import keep_best


def best_of_product(
    first: sparse.csr_array, second: sparse.csr_array, left: Array, right: Array, top: int
) -> sparse.csr_array:
    """Each row's `top` positive entries of first·second + left·rightᵀ, off the diagonal.

    Only entries of the sparse product compete, so the work does not grow with items squared.
    """
    factors = (Rows.of(matrix.astype(np.float32, copy=False)) for matrix in (first, second))
    vectors = (np.ascontiguousarray(side, np.float32) for side in (left, right))
    return square_matrix(
        *best_of_rows(_best, (len(left), len(right)), top, [np.float32], *factors, *vectors)
    )


@compiled
def _best(
    start: int,
    top: int,
    out: tuple[Array, ...],
    first: Rows,
    second: Rows,
    left: Array,
    right: Array,
) -> None:
    items = len(right)
    lengths, related, best = out
    sums, scores = np.zeros(items, np.float32), np.empty(items, np.float32)
    met, met_by = np.empty(items + 1, np.uint32), np.full(items, -1, np.int32)
    used = 0
    for x in range(start, start + len(lengths)):
        found, met_by[x] = np.uint32(0), x
        for via in range(first.starts[x], first.starts[x + 1]):
            middle, weight = first.columns[via], first.values[via]
            for at in range(second.starts[middle], second.starts[middle + 1]):
                y = second.columns[at]
                met[found] = y
                found += np.uint32(met_by[y] != x)
                met_by[y] = x
                sums[y] += weight * second.values[at]
        sums[x] = 0
        for at in range(found):
            y = met[at]
            score, sums[y] = sums[y], 0
            for axis in range(left.shape[1]):
                score += left[x, axis] * right[y, axis]
            scores[at] = score
        held = keep_best(related[used : used + top], best[used : used + top], met, scores[:found])
        lengths[x - start] = held
        used += held
