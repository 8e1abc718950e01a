"""Compatibility: what a related item is to the item, inferred from purchases alone."""

import numpy as np
import pandas as pd
from pydantic import Field

from recsys.core.parameters import Parameters
from recsys.core.similarity import paired_products
from recsys.purchases.kernels.csr import Array
from recsys.purchases.ranked_pairs import pairs_matrix

RELATIONS = ("accessory", "complement", "substitute", "unclear")


class RelationRules(Parameters):
    """A complement is bought with the item significantly more often than expected.

    An accessory is a complement that follows the item, or is seldom bought without it. A
    substitute is no complement, yet has the same complements and is bought as early among them.
    """

    min_z_score: float = Field(3, ge=0, description="At which a count is significant")
    min_observed: int = Field(3, ge=1, description="Customers who bought a pair of complements")
    min_buyers: int = Field(10, ge=1, description="Of each of two substitutes")
    min_cosine: float = Field(0.3, ge=0, le=1, description="Of two substitutes' complements")
    max_lead_gap: float = Field(0.3, ge=0, description="In how early two substitutes are bought")

    def classify(self, pairs: pd.DataFrame, buyers: Array) -> Array:
        """One of `RELATIONS` for each pair."""
        columns = "item", "related_item", "observed", "expected", "after", "before"
        x, y, observed, expected, after, before = (pairs[name].to_numpy() for name in columns)
        excess, lead, items = observed - expected, after - before, len(buyers)
        complement = (observed >= self.min_observed) & (excess > self.min_z_score * expected**0.5)
        follows = lead > self.min_z_score * np.sqrt(after + before)
        depends = (2 * observed > buyers[y]) & (buyers[x] > 2 * buyers[y]) & (lead >= 0)

        leads, totals = (np.bincount(x, complement * count, items) for count in (lead, observed))
        mean_lead = leads / (totals + 1)
        substitute = (
            (excess < np.sqrt(expected))
            & (np.minimum(buyers[x], buyers[y]) >= self.min_buyers)
            & (np.abs(mean_lead[x] - mean_lead[y]) < self.max_lead_gap)
        )
        vectors = pairs_matrix(pairs.assign(score=excess)[complement], items)
        norms, x, y = np.sqrt(vectors.power(2).sum(axis=1)), x[substitute], y[substitute]
        products = paired_products(vectors, vectors, x, y)
        substitute[substitute] = products > self.min_cosine * norms[x] * norms[y]
        accessory = complement & (follows | depends)
        return np.select([accessory, complement, substitute], RELATIONS[:3], RELATIONS[3])
