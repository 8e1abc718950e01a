"""Truncated decompositions: an exact one for the paper's methods, and a randomised one.

scikit-learn's `randomized_svd` takes five times as long on these matrices, and no operator.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, eigsh

from recsys.core.arrays import Floats, Singles
from recsys.core.topk import top_indices

_JITTER = 1e-11
_ZERO = 100 * _JITTER
_FLOAT32_NOISE = 1e-6


def truncated_svd(matrix: LinearOperator, k: int) -> tuple[Floats, Floats]:
    """The leading left singular vectors and their values: k of them, or as many as there are."""
    size, rng = matrix.shape[0], np.random.default_rng(0)
    # Stars and small components repeat a singular value exactly, on which ARPACK can fail.
    gram = matrix @ matrix.H + aslinearoperator(sparse.diags_array(_JITTER * rng.random(size)))
    if size <= 3 * k:  # too small for ARPACK, and no larger than its workspace would be
        squares, vectors = np.linalg.eigh(gram @ np.eye(size))
    else:
        squares, vectors = eigsh(gram, k, tol=_ZERO, rng=rng)
    leading = top_indices(squares, k)
    leading = leading[squares[leading] > _ZERO]
    vectors = vectors[:, leading]
    # A singular vector's sign is arbitrary: make its largest entry positive.
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(leading))])
    return vectors * signs, np.sqrt(squares[leading])


def randomized_eigh(
    multiply: Callable[[Singles], Singles], size: int, rank: int, rounds: int, steps: int = 1
) -> tuple[Singles, Singles]:
    """A symmetric operator's leading eigenvalues, falling, and vectors, by subspace iteration.

    Each round takes `steps` products; more than one suits only values that are close together.
    """
    basis = np.random.default_rng(0).standard_normal((size, min(rank, size)), dtype=np.float32)
    for _ in range(rounds):
        for _ in range(steps):
            basis = multiply(basis)
        basis = _orthonormal(basis)
    values, rotation = np.linalg.eigh(basis.T @ multiply(basis))
    return values[::-1], basis @ np.ascontiguousarray(rotation[:, ::-1])


def lsa(vectors: sparse.csr_array, rank: int) -> Singles:
    """Latent semantic analysis: each row as UΣ. A row without terms stays exactly zero."""
    size = vectors.shape[0]
    squares, directions = randomized_eigh(lambda x: vectors @ (vectors.T @ x), size, rank, rounds=2)
    return directions * np.sqrt(squares.clip(min=0))


def pca(vectors: Singles, rank: int) -> Singles:
    """Each row along the leading principal components. scikit-learn takes longer to import."""
    centred = vectors - vectors.mean(axis=0)
    components = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, ::-1]
    return centred @ components[:, :rank].astype(np.float32)


def _orthonormal(vectors: Singles) -> Singles:
    """A basis of the same span, without the directions that are lost in rounding."""
    squares, rotation = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    real = squares > _FLOAT32_NOISE * squares.max(initial=0)
    return vectors @ (rotation[:, real] / np.sqrt(squares[real])).astype(np.float32)
