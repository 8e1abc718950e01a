"""Scored pairs as sparse matrices."""

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from recsys.core.arrays import Floats, Ints
from recsys.core.pairs import Pairs


def as_matrix(pairs: Pairs, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((pairs.scores, (pairs.rows, pairs.columns)), shape)


def as_pairs(matrix: sparse.csr_array) -> Pairs:
    cells = sparse.coo_array(matrix)
    rows, columns = (np.asarray(ends, np.int64) for ends in cells.coords)
    return Pairs(rows, columns, cells.data.astype(float))


def values_at(matrix: sparse.csr_array | sparse.csc_array, rows: Ints, columns: Ints) -> Floats:
    if not len(rows):
        return np.zeros(0)  # SciPy would give a sparse array
    matrix = sparse.csr_array(matrix)
    matrix.sort_indices()  # for a binary search
    # Copies, as SciPy cannot index with an array that was unpickled.
    return np.asarray(matrix[rows.copy(), columns.copy()], float)


def top_products(left: sparse.csr_array, right: sparse.csr_array, k: int) -> sparse.csr_array:
    """The k largest positive values of each row of the matrix product."""
    factors = (sparse.csr_matrix(factor, dtype=np.float32) for factor in (left, right))
    # Without a threshold, a stored zero in a narrow matrix gives a result with invalid indices.
    return sparse.csr_array(sp_matmul_topn(*factors, k, threshold=0.0))


def shrunk_means(weights: sparse.csr_array) -> sparse.csr_array:
    """Each row over its sum plus one, so that a few weak neighbours count for little."""
    return sparse.csr_array(sparse.diags_array(1 / (weights.sum(axis=1) + 1)) @ weights)
