import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.core.decomposition import randomized_eigh
from recsys.purchases.kernels.matmul import propagate, top_k_product
from recsys.purchases.ranked_pairs import pairs_of
from recsys.purchases.scores.base import Score


class Regression(Score):
    """What buying X adds to the probability of buying Y, given everything else that was bought.

    These scores are made to be summed over a history. They are the ridge regression of each item
    on all, G(G + λ)⁻¹ for the Gram matrix G. With λ as large as one of G's first eigenvalues,
    that is G less a low-rank part, over λ, so no matrix is inverted.
    """

    trend: float = Field(0.7, ge=0, le=4, description="Boost what sells now, to this power")
    ridge_index: int = Field(1, ge=0, description="λ is the eigenvalue after this many")
    min_ridge: float = Field(0.02, gt=0, description="The least λ, as a share of the first")
    components: int = Field(16, ge=1, le=2048, description="Rank of the low-rank part")
    iterations: int = Field(4, ge=1, le=100, description="Rounds of subspace iteration")
    damping: float = Field(0.125, ge=0, le=1, description="Divide by history length, to this power")
    max_history: int = Field(2_000, ge=2, description="A customer's latest items that are used")

    def top_pairs(self, orders: Orders, top: int, boost: Floats | None) -> pd.DataFrame:
        bought, items = self._histories(orders), len(orders.items)
        buyers, rank = sparse.csr_array(bought.T), self.components
        values, vectors = randomized_eigh(
            lambda x: propagate(buyers, propagate(bought, x)), items, rank, self.iterations
        )
        ridge = max(values[: self.ridge_index + 1][-1], values[0] * self.min_ridge)
        scale = (np.ones(items) if boost is None else boost) / ridge
        bought.data *= scale[bought.indices]
        explained = vectors * (values**2 / (values + ridge))
        return pairs_of(top_k_product(buyers, bought, -explained, vectors * scale[:, None], top))

    def _histories(self, orders: Orders) -> sparse.csr_array:
        bought, last = orders.counts.astype(np.float32), orders.greatest(orders.moment)
        lengths = np.diff(bought.indptr)
        bought.data = np.repeat(lengths, lengths).astype(np.float32) ** -self.damping
        for customer in np.flatnonzero(lengths > self.max_history):
            own = slice(*bought.indptr[customer : customer + 2])
            bought.data[own][np.argsort(last[own], kind="stable")[: -self.max_history]] = 0
        bought.eliminate_zeros()
        return bought
