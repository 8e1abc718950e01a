"""Rows of a matrix as directions."""

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Singles

_TINY = 1e-9
_BLOCK_PAIRS = 50_000


def unit_rows(vectors: Singles) -> Singles:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), _TINY)


def rows_summing_to_one(matrix: sparse.csr_array) -> sparse.csr_array:
    return _scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), _TINY))


def cosine_tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Damped counts times a smoothed idf, at unit length."""
    frequency = counts.count_nonzero(axis=0)
    idf = np.log((1 + counts.shape[0]) / (1 + frequency)) + 1
    # A term that one product alone uses is as often a slip or a code as a meaning.
    idf[frequency == 1] /= 2
    weights = counts.astype(np.float32)
    weights.data = (1 + np.log(weights.data)) * idf.astype(np.float32)[weights.indices]
    return _scale_rows(weights, 1 / np.maximum(np.sqrt(weights.power(2).sum(axis=1)), _TINY))


def paired_products(
    ours: sparse.csr_array, theirs: sparse.csr_array, rows: Ints, columns: Ints
) -> Floats:
    """The inner product of `ours[rows[i]]` and `theirs[columns[i]]`, for each i."""
    for matrix in (ours, theirs):
        matrix.sort_indices()  # rows in order multiply several times as fast
    products = np.empty(len(rows))
    for start in range(0, len(rows), _BLOCK_PAIRS):
        block = slice(start, start + _BLOCK_PAIRS)
        products[block] = ours[rows[block]].multiply(theirs[columns[block]]).sum(axis=1)
    return products


def topics(vectors: sparse.csr_array, count: int) -> Singles:
    """Each row along the matrix's leading directions: latent semantic analysis, randomised."""
    sketch = np.random.default_rng(0).standard_normal((vectors.shape[0], count), np.float32)
    for _ in range(2):
        sketch = np.linalg.qr(vectors @ (vectors.T @ sketch))[0]
    terms = vectors.T @ sketch
    strengths, directions = np.linalg.eigh(terms.T @ terms)
    coordinates = sketch @ (directions * np.sqrt(strengths.clip(min=0)))
    # A row without terms would be left with rounding errors, which point somewhere.
    return coordinates * (np.diff(vectors.indptr) > 0)[:, None]


def _scale_rows(matrix: sparse.csr_array, factors: Floats | Singles) -> sparse.csr_array:
    scaled = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return sparse.csr_array((scaled, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
