import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.loops.products import best_of_product
from recsys.purchases.pairs import pairs_of
from recsys.purchases.scores.base import Score
from recsys.purchases.spectrum import leading_eigenvectors, spread

_RANK = 16
_LONGEST_HISTORY = 2_000


class Regression(Score):
    """What buying X adds to the chance of buying Y, given everything else that was bought.

    These scores are made to be summed over a history. They are the ridge regression of each item
    on all, G(G + λ)⁻¹ for the co-purchases G. With λ as large as one of G's first eigenvalues,
    that is G less a low-rank part, over λ, so no matrix is inverted.
    """

    trend: float = Field(0.7, ge=0, le=4, description="Favour what sells now, to this power")
    tastes: int = Field(1, ge=0, lt=_RANK, description="λ is the eigenvalue after this many")

    def best_pairs(self, orders: Orders, top: int, favour: Floats | None) -> pd.DataFrame:
        bought = _histories(orders)
        buyers = sparse.csr_array(bought.T)
        values, vectors = leading_eigenvectors(
            lambda basis: spread(buyers, spread(bought, basis)), buyers.shape[0], _RANK, rounds=4
        )
        ridge = max(values[: self.tastes + 1][-1], values[0] / 50)
        scale = (np.ones(len(vectors)) if favour is None else favour) / ridge
        bought.data *= scale[bought.indices]
        explained = vectors * (values**2 / (values + ridge))
        return pairs_of(best_of_product(buyers, bought, -explained, vectors * scale[:, None], top))


def _histories(orders: Orders) -> sparse.csr_array:
    """Customers by items. A long history counts less for each item, and only its end is used."""
    bought = orders.counts.astype(np.float32)
    lengths = np.diff(bought.indptr)
    bought.data = np.repeat(lengths, lengths).astype(np.float32) ** -0.125
    last = orders.greatest(orders.moment)
    for customer in np.flatnonzero(lengths > _LONGEST_HISTORY):
        own = slice(*bought.indptr[customer : customer + 2])
        bought.data[own][np.argsort(last[own], kind="stable")[:-_LONGEST_HISTORY]] = 0
    bought.eliminate_zeros()
    return bought
