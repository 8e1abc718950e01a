"""Products of a sparse matrix: with dense vectors, and the top entries of one with another."""

import numpy as np
from scipy import sparse

from recsys.purchases.kernels.csr import Array, Csr, compiled, map_blocks, square_matrix, top_k_rows
from recsys.purchases.kernels.selection import select_top


def propagate(graph: sparse.csr_array, vectors: Array) -> Array:
    """graph @ vectors, in parallel."""
    given = Csr.of(graph), np.ascontiguousarray(vectors, np.float32)
    return np.concatenate(map_blocks(_propagate, graph.shape[0], *given))


@compiled
def _propagate(graph: Csr, vectors: Array, start: int, stop: int) -> Array:
    result = np.zeros((stop - start, vectors.shape[1]), np.float32)
    for row in range(stop - start):
        for at in range(graph.indptr[start + row], graph.indptr[start + row + 1]):
            column, weight = graph.indices[at], graph.data[at]
            for axis in range(vectors.shape[1]):
                result[row, axis] += weight * vectors[column, axis]
    return result


def top_k_product(
    first: sparse.csr_array, second: sparse.csr_array, left: Array, right: Array, top: int
) -> sparse.csr_array:
    """Each row's `top` positive entries of first·second + left·rightᵀ, off the diagonal.

    Only entries of the sparse product compete, so the work does not grow with items squared.
    """
    factors = [Csr.of(matrix.astype(np.float32, copy=False)) for matrix in (first, second)]
    vectors = [np.ascontiguousarray(side, np.float32) for side in (left, right)]
    shape = len(left), len(right)
    return square_matrix(*top_k_rows(_product, shape, top, [np.float32], *factors, *vectors))


@compiled
def _product(
    start: int, top: int, out: tuple[Array, ...], first: Csr, second: Csr, left: Array, right: Array
) -> None:
    (lengths, related, best), items, used = out, len(right), 0
    sums, scores = np.zeros(items, np.float32), np.empty(items, np.float32)
    seen, seen_by = np.empty(items + 1, np.uint32), np.full(items, -1, np.int32)
    for x in range(start, start + len(lengths)):
        found, seen_by[x] = np.uint32(0), x
        for via in range(first.indptr[x], first.indptr[x + 1]):
            middle, weight = first.indices[via], first.data[via]
            for at in range(second.indptr[middle], second.indptr[middle + 1]):
                seen[found] = y = second.indices[at]
                found += np.uint32(seen_by[y] != x)
                seen_by[y] = x
                sums[y] += weight * second.data[at]
        for at in range(found):
            y = seen[at]
            score, sums[y] = sums[y], 0
            for axis in range(left.shape[1]):
                score += left[x, axis] * right[y, axis]
            scores[at] = score
        sums[x] = 0
        lengths[x - start] = select_top(related[used:], best[used:], seen, scores[:found], top)
        used += lengths[x - start]
