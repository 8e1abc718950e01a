"""Inner products of sparse rows. The few common terms, which are most of the work, go to BLAS."""

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Singles

# BLAS does about this many multiplications in the time that a sparse product does one.
_DENSE_ADVANTAGE = 200
_MAX_DENSE_TERMS = 256


class InnerProducts:
    """`sources @ targets.T`, a block of rows at a time."""

    def __init__(self, sources: sparse.csr_array, targets: sparse.csr_array) -> None:
        common, rare = _common_and_rare(sources, targets)
        self._common_sources = sources[:, common]
        self._common_targets = targets[:, common].toarray()
        self._rare_sources, self._rare_targets = sources[:, rare], targets[:, rare].T.tocsr()

    def __call__(self, block: slice) -> Floats:
        products: Floats = (self._rare_sources[block] @ self._rare_targets).toarray()
        products += self._common_sources[block].toarray() @ self._common_targets.T
        return products


class Cosines:
    """Of some of a few thousand unit vectors with others of them."""

    def __init__(self, vectors: sparse.csr_array) -> None:
        common, rare = _common_and_rare(vectors, vectors)
        self._common, self._rare = vectors[:, common].toarray(), vectors[:, rare]

    def __call__(self, rows: Ints, columns: Ints) -> Singles:
        products = self._common[rows] @ self._common[columns].T
        return (self._rare[rows] @ self._rare[columns].T).toarray() + products


def _common_and_rare(sources: sparse.csr_array, targets: sparse.csr_array) -> tuple[Ints, Ints]:
    work = sources.count_nonzero(axis=0) * targets.count_nonzero(axis=0).astype(float)
    costly = np.flatnonzero(work * _DENSE_ADVANTAGE > sources.shape[0] * targets.shape[0])
    common = costly[np.argsort(-work[costly], kind="stable")[:_MAX_DENSE_TERMS]]
    work[common] = 0
    return common, np.flatnonzero(work)
