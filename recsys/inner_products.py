"""Inner products between the rows of two sparse matrices, a block at a time."""

import numpy as np
from scipy import sparse

from recsys.arrays import Floats

# BLAS does about this many multiplications in the time that a sparse product does one.
_DENSE_ADVANTAGE = 200
_MAX_DENSE_TERMS = 256


class InnerProducts:
    """`sources @ targets.T`. The few common terms, which are most of the work, go through BLAS."""

    def __init__(self, sources: sparse.csr_array, targets: sparse.csr_array) -> None:
        work = sources.count_nonzero(axis=0) * targets.count_nonzero(axis=0).astype(float)
        costliest = np.argsort(-work, kind="stable")[:_MAX_DENSE_TERMS]
        common = costliest[work[costliest] * _DENSE_ADVANTAGE > sources.shape[0] * targets.shape[0]]
        rare = np.setdiff1d(np.flatnonzero(work), common)
        self._common_sources, self._common_targets = (
            sources[:, common],
            targets[:, common].toarray(),
        )
        self._rare_sources, self._rare_targets = sources[:, rare], targets[:, rare].T.tocsr()

    def __call__(self, block: slice) -> Floats:
        products: Floats = (self._rare_sources[block] @ self._rare_targets).toarray()
        products += self._common_sources[block].toarray() @ self._common_targets.T
        return products
