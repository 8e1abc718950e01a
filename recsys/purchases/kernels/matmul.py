"""Products of a sparse matrix: with dense vectors, and the top entries of one with another."""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from recsys.core.parallel import parallel_map
from recsys.purchases.kernels.csr import Array, Csr, compiled, square_matrix, top_k_rows
from recsys.purchases.kernels.memory import AHEAD, CACHE_LINE, aligned, prefetch
from recsys.purchases.kernels.selection import select_top

_PANEL_COLUMNS = 32
_TASK_ENTRIES = 500_000
_BATCH_ENTRIES = 2_000_000
_FLOATS_A_LINE = CACHE_LINE // 4


def propagate(graph: sparse.csr_array, vectors: Array) -> Array:
    """graph @ vectors, several times as fast as SciPy's: a panel of columns stays in the cache."""
    firsts = range(0, max(vectors.shape[1], 1), _PANEL_COLUMNS)
    panels = [aligned(vectors[:, i : i + _PANEL_COLUMNS]) for i in firsts]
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
            if v.shape[1] == _PANEL_COLUMNS:
                for step in range(4):
                    upcoming = indices[np.uint64(min(at + 6 * AHEAD + step, len(indices) - 1))]
                    for k in range(0, _PANEL_COLUMNS, _FLOATS_A_LINE):
                        prefetch(v, np.intp(upcoming) * _PANEL_COLUMNS + k)
            e, f, g, h = np.uint32(at), np.uint32(at + 1), np.uint32(at + 2), np.uint32(at + 3)
            a, b, c, d = indices[e], indices[f], indices[g], indices[h]
            p, q, r, s = data[e], data[f], data[g], data[h]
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


def _product(
    start: int, top: int, out: tuple[Array, ...], first: Csr, second: Csr, left: Array, right: Array
) -> None:
    lengths, related, best = out
    while len(lengths):
        stop = start + len(lengths)
        batch = Csr(*_sparse_product(first, second, len(right), start, stop, _BATCH_ENTRIES))
        rows = len(batch.indptr) - 1
        if left.shape[1]:
            _add_sampled_product(batch, aligned(left[start : start + rows]), right)
        used = _select_rows(batch, top, lengths, related, best)
        start, lengths, related, best = start + rows, lengths[rows:], related[used:], best[used:]


@compiled
def _sparse_product(
    first: Csr, second: Csr, items: int, start: int, stop: int, entries: int
) -> tuple[Array, Array, Array]:
    """The rows from `start` of first·second, off the diagonal, until they hold `entries`."""
    room = entries + items + 1
    indptr, seen = np.zeros(stop - start + 1, np.uint32), np.empty(room, np.uint32)
    sums, scores = np.zeros(items, np.float32), np.empty(room, np.float32)
    seen_by, found, x = np.full(items, -1, np.int32), np.uint32(0), start
    while x < stop and found < entries:
        seen_by[x] = x
        for via in range(first.indptr[x], first.indptr[x + 1]):
            middle, weight = first.indices[via], first.data[via]
            for at in range(second.indptr[middle], second.indptr[middle + 1]):
                seen[found] = y = second.indices[at]
                found += np.uint32(seen_by[y] != x)
                seen_by[y] = x
                sums[y] += weight * second.data[at]
        for at in range(indptr[x - start], found):
            scores[at], sums[seen[at]] = sums[seen[at]], 0
        sums[x] = 0
        x += 1
        indptr[x - start] = found
    return indptr[: x - start + 1], seen[:found], scores[:found]


@compiled
def _add_sampled_product(matrix: Csr, left: Array, right: Array) -> None:
    """Add left·rightᵀ to the entries that the matrix has.

    Column by column, so that `right` is read once and in order while `left` stays in the cache.
    """
    xs, ys, places = _by_column(matrix, len(right))
    products, last = np.empty(len(xs) + 3, np.float32), len(xs) - 1
    for at in range(0, len(xs), 4):  # unrolled, so that four rows are fetched at once
        i, j, k = min(at + 1, last), min(at + 2, last), min(at + 3, last)
        a, b, c, d, e, f, g, h = xs[at], xs[i], xs[j], xs[k], ys[at], ys[i], ys[j], ys[k]
        p = q = r = s = np.float32(0)
        for axis in range(left.shape[1]):
            p += left[a, axis] * right[e, axis]
            q += left[b, axis] * right[f, axis]
            r += left[c, axis] * right[g, axis]
            s += left[d, axis] * right[h, axis]
        products[at], products[at + 1], products[at + 2], products[at + 3] = p, q, r, s
    for at in range(len(places)):
        matrix.data[at] += products[places[at]]


@compiled
def _by_column(matrix: Csr, columns: int) -> tuple[Array, Array, Array]:
    """The entries' rows and columns, sorted by column; and each entry's place in that order."""
    indptr, indices, _ = matrix
    free = np.zeros(columns + 1, np.uint32)
    for y in indices:
        free[y + 1] += 1
    for y in range(columns):
        free[y + 1] += free[y]
    xs, ys, places = np.empty_like(indices), np.empty_like(indices), np.empty_like(indices)
    for x in range(len(indptr) - 1):
        for at in range(indptr[x], indptr[x + 1]):
            y = indices[at]
            places[at] = place = free[y]
            xs[place], ys[place], free[y] = x, y, place + 1
    return xs, ys, places


@compiled
def _select_rows(matrix: Csr, top: int, lengths: Array, related: Array, best: Array) -> int:
    """Fill the three arrays with each row's `top`, and return how many entries that takes."""
    (indptr, indices, data), used = matrix, 0
    for row in range(len(indptr) - 1):
        own = slice(indptr[row], indptr[row + 1])
        lengths[row] = select_top(related[used:], best[used:], indices[own], data[own], top)
        used += lengths[row]
    return used
