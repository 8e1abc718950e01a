"""Ways to describe a product as a weighted mean of its shop's products."""

import numpy as np
from scipy import sparse

from recsys.core.arrays import Ints, Singles
from recsys.core.vectors import rows_summing_to_one


class Blend:
    """Row i of `weights` describes product i. Its `factors` are sparser, so quicker to apply."""

    def __init__(self, *factors: sparse.csr_array) -> None:
        self._factors = [factor.astype(np.float32) for factor in reversed(factors)]
        self.weights = sparse.eye_array(factors[-1].shape[1], dtype=np.float32, format="csr")
        for factor in self._factors:
            self.weights = factor @ self.weights

    def __call__(self, rows: Singles) -> Singles:
        for factor in self._factors:
            rows = factor @ rows
        return rows

    def shared_out(self, rows: Singles) -> Singles:
        """The transpose: each row is handed to the products that describe it."""
        for factor in reversed(self._factors):
            rows = factor.T.tocsr() @ rows
        return rows

    def squared_lengths(self, inner_products: Singles) -> Singles:
        """Of the blended vectors, from the inner products of the plain ones alone."""
        weights = self.weights
        rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
        terms = weights.data * self(inner_products)[rows, weights.indices]
        return np.bincount(rows, terms, weights.shape[0]).astype(np.float32)


def blends(
    edges: sparse.csr_array, brands: Ints, look_alikes: sparse.csr_array
) -> dict[str, Blend]:
    itself = sparse.eye_array(len(brands), dtype=np.float32, format="csr")
    hubs_count_less = sparse.diags_array((edges.sum(axis=1) + 1) ** -0.5)
    neighbours = rows_summing_to_one((edges + itself) @ hubs_count_less)
    members = sparse.csr_array((itself.data, brands, itself.indptr))
    brand_means = rows_summing_to_one(members.T.tocsr())
    return {
        "itself": Blend(itself),
        "neighbours": Blend(neighbours),
        "two hops": Blend(neighbours, neighbours),
        "brand": Blend(members, brand_means),
        # .45 neighbours + .25 two hops + .15 brand + .05 itself + .1 look-alikes
        "surroundings": Blend(
            sparse.hstack([neighbours, 0.15 * members, 0.05 * itself + 0.1 * look_alikes], "csr"),
            sparse.vstack([0.45 * itself + 0.25 * neighbours, brand_means, itself], "csr"),
        ),
    }
