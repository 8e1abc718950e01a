"""Products of a sparse matrix: with dense vectors, and the top entries of one with another."""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from recsys.core.parallel import parallel_map
from recsys.purchases.kernels.csr import Array, Csr, compiled, square_matrix, top_k_rows
from recsys.purchases.kernels.selection import select_top

_PANEL_COLUMNS = 64
_TASK_ENTRIES = 500_000


def propagate(graph: sparse.csr_array, vectors: Array) -> Array:
    """graph @ vectors, several times as fast as SciPy's: a panel of columns stays in the cache."""
    firsts = range(0, max(vectors.shape[1], 1), _PANEL_COLUMNS)
    panels = [np.ascontiguousarray(vectors[:, i : i + _PANEL_COLUMNS], np.float32) for i in firsts]
    bounds = np.linspace(0, graph.shape[0], graph.nnz // _TASK_ENTRIES + 2).astype(int)
    tasks = [(panel, *block) for panel in panels for block in pairwise(bounds)]
    parts = parallel_map(partial(_propagate, Csr.of(graph)), *zip(*tasks, strict=True))
    return np.block([parts[block :: len(bounds) - 1] for block in range(len(bounds) - 1)])


@compiled
def _propagate(graph: Csr, vectors: Array, start: int, stop: int) -> Array:
    (indptr, indices, data), v = graph, vectors
    result = np.zeros((stop - start, v.shape[1]), np.float32)
    for row in range(stop - start):
        first, end = np.int64(indptr[start + row]), np.int64(indptr[start + row + 1])
        rest = end - (end - first) % 4
        for at in range(first, rest, 4):  # unrolled, so that four rows are fetched at once
            a, b, c, d = indices[at], indices[at + 1], indices[at + 2], indices[at + 3]
            p, q, r, s = data[at], data[at + 1], data[at + 2], data[at + 3]
            for k in range(v.shape[1]):
                result[row, k] += p * v[a, k] + q * v[b, k] + r * v[c, k] + s * v[d, k]
        for at in range(rest, end):
            a, p = indices[at], data[at]
            for k in range(v.shape[1]):
                result[row, k] += p * v[a, k]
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
