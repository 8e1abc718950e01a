"""A truncated SVD that is repeatable, also on graphs with many equal singular values."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, eigsh

from recsys.core.arrays import Floats

_JITTER = 1e-11
_ZERO = 100 * _JITTER


def truncated_svd(matrix: LinearOperator, k: int) -> tuple[Floats, Floats]:
    """The leading left singular vectors and their values: k of them, or as many as there are."""
    size, rng = matrix.shape[0], np.random.default_rng(0)
    # Stars and small components repeat a singular value exactly, on which ARPACK can fail.
    gram = matrix @ matrix.H + aslinearoperator(sparse.diags_array(_JITTER * rng.random(size)))
    if size <= 3 * k:  # too small for ARPACK, and no larger than its workspace would be
        squares, vectors = np.linalg.eigh(gram @ np.eye(size))
    else:
        squares, vectors = eigsh(gram, k, tol=_ZERO, rng=rng)
    leading = np.argsort(-squares, kind="stable")[:k]
    leading = leading[squares[leading] > _ZERO]
    vectors = vectors[:, leading]
    # A singular vector's sign is arbitrary: make its largest entry positive.
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(leading))])
    return vectors * signs, np.sqrt(squares[leading])
