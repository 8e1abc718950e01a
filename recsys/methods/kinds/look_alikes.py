"""Look-alikes have the same add-ons, so what is known of one product is shared with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from recsys.core.arrays import Singles
from recsys.core.similarity import normalize, normalize_sparse
from recsys.methods.kinds.matrices import shrunk_means, top_products


@dataclass(frozen=True, eq=False)
class LookAlikes:
    """Both matrices are symmetric, with a row and a column for each product of either shop."""

    within: sparse.csr_array
    """The shops' own links between substitutes."""
    across: sparse.csr_array
    """The predicted ones between the shops."""

    def smoothed(self, embeddings: Singles, two_hops: float) -> Singles:
        means = shrunk_means(self.within + self.across).astype(np.float32)
        one_hop = means @ embeddings
        return normalize(embeddings + one_hop + np.float32(two_hops) * (means @ one_hop))

    def transferred(self, add_ons: sparse.csr_array, width: int) -> sparse.csr_array:
        """The share of a row's look-alikes in the other shop that have the column as an add-on."""
        itself = sparse.eye_array(self.within.shape[0], format="csr")
        nearby = normalize_sparse(self.within + itself)
        across = top_products(nearby, self.across, width)
        shares = top_products(shrunk_means((across + across.T) / 2), add_ons, width)
        return top_products(nearby, shares, width)


@dataclass(frozen=True, eq=False)
class GivenEmbeddings:
    """An encoder for the products of two shops, left first, whose vectors are known."""

    vectors: Singles
    name: str = "given"

    def __call__(self, texts: Sequence[str]) -> Singles:
        assert len(texts) == len(self.vectors)
        return self.vectors
