"""Compatibility: what a related item is to the item, inferred from purchases and types."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field

from recsys.core.arrays import Ints, Mask
from recsys.core.main_products import Ends, MainProducts
from recsys.core.similarity import paired_products
from recsys.core.titles import TitleRules, Titles, are_same
from recsys.purchases.kernels.csr import Array
from recsys.purchases.ranked_pairs import pairs_matrix

RELATIONS = ("accessory", "complement", "substitute", "unclear")


@dataclass(frozen=True, eq=False)
class ItemTypes:
    """What each item is."""

    categories: pd.Series
    """The type among the shop's own, or empty."""
    titles: Titles

    @property
    def codes(self) -> Ints:
        """A number for each category or else noun."""
        return pd.factorize(self.categories.mask(self.categories == "", self.titles.nouns))[0]

    @property
    def is_unknown(self) -> Mask:
        return ((self.categories == "") & (self.titles.nouns == "")).to_numpy()


class RelationRules(TitleRules, MainProducts):
    """A complement is bought with the item significantly more often than expected.

    An accessory is a complement that follows the item, or is seldom bought without it. A
    substitute is no complement, yet has the same complements and is bought as early among them.
    Where types are known they overrule that: the substitutes are the items of the same type.
    """

    min_z_score: float = Field(3, ge=0, description="At which a count is significant")
    min_observed: int = Field(3, ge=1, description="Customers who bought a pair of complements")
    min_add_on_buyers: int = Field(2, ge=1, description="Of a pair that a shop is to show")
    max_main_items: int = Field(2, ge=1, description="That an accessory is seldom bought without")
    min_buyers: int = Field(10, ge=1, description="Of each of two substitutes")
    min_cosine: float = Field(0.3, ge=0, le=1, description="Of two substitutes' complements")
    max_lead_gap: float = Field(0.3, ge=0, description="In how early two substitutes are bought")

    def classify(self, pairs: pd.DataFrame, buyers: Array, types: ItemTypes | None) -> Array:
        """One of `RELATIONS` for each pair."""
        columns = "item", "related_item", "observed", "expected", "after", "before"
        x, y, observed, expected, after, before = (pairs[name].to_numpy() for name in columns)
        excess, lead, items = observed - expected, after - before, len(buyers)
        complement = (observed >= self.min_observed) & (excess > self.min_z_score * expected**0.5)
        follows = lead > self.min_z_score * np.sqrt(after + before)
        depends = (2 * excess > buyers[y]) & (buyers[x] > 2 * buyers[y]) & (lead >= 0)
        # What sells only in bulk orders is seldom bought without any best seller.
        depends &= np.bincount(y, depends & complement, items)[y] <= self.max_main_items

        leads, totals = (np.bincount(x, complement * count, items) for count in (lead, observed))
        mean_lead = leads / (totals + 1)
        substitute = (
            (excess < np.sqrt(expected))
            & (np.minimum(buyers[x], buyers[y]) >= self.min_buyers)
            & (np.abs(mean_lead[x] - mean_lead[y]) < self.max_lead_gap)
        )
        vectors = pairs_matrix(pairs.assign(score=excess)[complement], items)
        norms, rows, others = np.sqrt(vectors.power(2).sum(axis=1)), x[substitute], y[substitute]
        products = paired_products(vectors, vectors, rows, others)
        substitute[substitute] = products > self.min_cosine * norms[rows] * norms[others]
        if types is not None:
            is_unknown, is_alike = types.is_unknown, self._alike(types, x, y)
            substitute = is_alike | (substitute & (is_unknown[x] | is_unknown[y]))
            complement &= ~is_alike
        accessory = complement & (follows | depends)
        return np.select([accessory, complement, substitute], RELATIONS[:3], RELATIONS[3])

    def are_add_ons(
        self, pairs: pd.DataFrame, ends: Ends, types: ItemTypes | None, prices: pd.Series
    ) -> Mask:
        """Which pairs that are no substitutes may stand on the item's page as its add-ons."""
        observed, expected = pairs["observed"].to_numpy(), pairs["expected"].to_numpy()
        together: Mask = (observed > expected) & (observed >= self.min_add_on_buyers)
        if types is None:
            return together
        links = ends[0][together], ends[1][together]
        return together & ~self.lead_to_main(ends, links, types.codes, prices)

    def _alike(self, types: ItemTypes, x: Array, y: Array) -> Mask:
        """Of one category if both have one, and else by their titles."""
        is_filed = (types.categories != "").to_numpy()
        by_title = self.are_alike(types.titles, x, y)
        return np.where(is_filed[x] & is_filed[y], are_same(types.categories, x, y), by_title)
