"""Rows as vectors: normalising them, and their inner products."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.topk import top_indices

_TINY = 1e-9
_BLOCK_PAIRS = 5000
"""Their rows stay in the processor's cache."""
_BLOCK_TERMS = 2**18
_DENSE_ADVANTAGE = 200
"""BLAS does about this many multiplications in the time that a sparse product does one."""
_MAX_DENSE_TERMS = 256


def normalize[Array: (Floats, Singles)](vectors: Array, tiny: float = _TINY) -> Array:
    """Rows at unit length; one that is shorter than `tiny` is rounding error, and becomes zero.

    Not scikit-learn's, whose import alone would make a small `link` a third slower.
    """
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > tiny)


def normalize_sparse(matrix: sparse.csr_array, p: int = 1) -> sparse.csr_array:
    """Non-negative rows that sum to one or, with `p=2`, have unit length."""
    counts = np.diff(matrix.indptr)
    norms = np.bincount(np.repeat(np.arange(len(counts)), counts), matrix.data**p, len(counts))
    scaled = matrix.data / np.repeat(np.maximum(norms ** (1 / p), _TINY), counts).astype(np.float32)
    return sparse.csr_array((scaled, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


class InnerProducts:
    """Parts of `sources @ targets.T`. The few common terms, most of the work, go to BLAS."""

    def __init__(self, sources: sparse.csr_array, targets: sparse.csr_array) -> None:
        is_gram = targets is sources
        uses = np.bincount(sources.indices, minlength=sources.shape[1]).astype(float)
        work = uses * (uses if is_gram else np.bincount(targets.indices, minlength=len(uses)))
        costly = np.flatnonzero(work * _DENSE_ADVANTAGE > sources.shape[0] * targets.shape[0])
        common = costly[top_indices(work[costly], _MAX_DENSE_TERMS)]
        work[common] = 0
        rare = np.flatnonzero(work)
        ours = sources[:, common].toarray(), sources[:, rare]
        theirs = ours if is_gram else (targets[:, common].toarray(), targets[:, rare])
        self._common, self._rare = (ours[0], theirs[0]), (ours[1], theirs[1].T.tocsr())

    def __call__(self, rows: Ints | slice, columns: Ints | None = None) -> Singles:
        (sources, targets), (rare_sources, rare_targets) = self._common, self._rare
        if columns is not None:
            targets, rare_targets = targets[columns], rare_targets[:, columns]
        products = sources[rows] @ targets.T
        _add_product(rare_sources[rows], rare_targets, products)
        return products


def _add_product(left: sparse.csr_array, right: sparse.csr_array, out: Singles) -> None:
    """`out += left @ right`, in under half the time: `toarray` sums the terms of each cell."""
    terms_before = np.concatenate([[0], np.diff(right.indptr)[left.indices].cumsum()])[left.indptr]
    firsts = np.unique(terms_before[:-1] // _BLOCK_TERMS, return_index=True)[1]
    for first, last in pairwise([*firsts, len(out)]):
        entries = slice(left.indptr[first], left.indptr[last])
        terms = right[left.indices[entries]]
        values = terms.data * np.repeat(left.data[entries], np.diff(terms.indptr))
        starts = terms.indptr[left.indptr[first : last + 1] - entries.start]
        block = out[first:last]
        block += sparse.csr_array((values, terms.indices, starts), block.shape).toarray()


def paired_products(
    ours: sparse.csr_array, theirs: sparse.csr_array, rows: Ints, columns: Ints
) -> Floats:
    """The inner product of `ours[rows[i]]` and `theirs[columns[i]]`, for each i."""
    for matrix in (ours, theirs):
        matrix.sort_indices()  # rows in order multiply several times as fast
    # Each distinct pair once, and in order, so that the rows stay in the cache.
    width = max(theirs.shape[0], 1)
    cells, cell = np.unique(np.asarray(rows, np.int64) * width + columns, return_inverse=True)
    rows, columns = np.divmod(cells, width)
    products = np.empty(len(rows))
    for start in range(0, len(rows), _BLOCK_PAIRS):
        block = slice(start, start + _BLOCK_PAIRS)
        products[block] = ours[rows[block]].multiply(theirs[columns[block]]).sum(axis=1)
    return products[cell]


def hybrid(lexical: Singles, semantic: Singles, semantic_weight: float = 0.4) -> Singles:
    """One similarity of two texts, from the cosines of their terms and of their embeddings."""
    return (1 - semantic_weight) * lexical + semantic_weight * semantic
