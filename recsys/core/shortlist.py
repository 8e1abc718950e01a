"""Texts that are probably alike, found through their rarest terms in linear time."""

from functools import partial

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from recsys.core.parallel import parallel_map


def shortlist(
    left: sparse.csr_array, right: sparse.csr_array, count: int, texts_read: int
) -> sparse.csr_array:
    """Left by right: each row's and each column's best `count`, by a partial inner product."""
    search = partial(_one_way, count=count, texts_read=texts_read)
    rightward, leftward = parallel_map(search, (left, right), (right, left))
    return sparse.csr_array(rightward + leftward.T)


def _one_way(
    seekers: sparse.csr_array, offered: sparse.csr_array, count: int, texts_read: int
) -> sparse.csr_array:
    if not seekers.nnz or not offered.nnz:
        return sparse.csr_array((seekers.shape[0], offered.shape[0]), dtype=seekers.dtype)
    uses = offered.count_nonzero(axis=0)
    rarest_first = np.argsort(uses, kind="stable")
    probes, index = seekers[:, rarest_first], offered[:, rarest_first].T
    probes.sort_indices()
    read_before = np.concatenate([[0], uses[rarest_first][probes.indices].cumsum()])
    row_starts = np.repeat(read_before[probes.indptr[:-1]], np.diff(probes.indptr))
    probes.data[read_before[:-1] - row_starts >= texts_read] = 0
    probes.eliminate_zeros()
    best = sp_matmul_topn(sparse.csr_matrix(probes), sparse.csr_matrix(index), count)
    return sparse.csr_array(best)
