"""Compatibility: what a related item is to the item, inferred from purchases and types."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field

from recsys.core.arrays import Floats, Mask
from recsys.core.parameters import Parameters
from recsys.core.similarity import paired_products
from recsys.core.text import Tokens
from recsys.purchases.kernels.csr import Array
from recsys.purchases.ranked_pairs import pairs_matrix

RELATIONS = ("accessory", "complement", "substitute", "unclear")


@dataclass(frozen=True, eq=False)
class ItemTypes:
    """What each item is."""

    categories: pd.Series
    """The type among the shop's own, or empty."""
    nouns: pd.Series
    """The word of the title that seems to name the type, or empty."""
    shares: Floats
    """Of the titles with that word, how many it names the type of."""
    titles: pd.Series
    """Without colours and genders."""

    @property
    def is_unknown(self) -> Mask:
        return ((self.categories == "") & (self.nouns == "")).to_numpy()


class RelationRules(Parameters):
    """A complement is bought with the item significantly more often than expected.

    An accessory is a complement that follows the item, or is seldom bought without it. A
    substitute is no complement, yet has the same complements and is bought as early among them.
    Where types are known they overrule that: the substitutes are the items of the same type.
    """

    min_z_score: float = Field(3, ge=0, description="At which a count is significant")
    min_observed: int = Field(3, ge=1, description="Customers who bought a pair of complements")
    max_main_items: int = Field(2, ge=1, description="That an accessory is seldom bought without")
    min_buyers: int = Field(10, ge=1, description="Of each of two substitutes")
    min_cosine: float = Field(0.3, ge=0, le=1, description="Of two substitutes' complements")
    max_lead_gap: float = Field(0.3, ge=0, description="In how early two substitutes are bought")
    min_noun_share: float = Field(0.7, ge=0, le=1, description="At which a title's noun is sure")
    min_shared_words: int = Field(2, ge=1, description="Of look-alikes without sure nouns")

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

    def _alike(self, types: ItemTypes, x: Array, y: Array) -> Mask:
        """Of one category, if both have one. Else with one noun, or with much the same title.

        "Jumbo Bag Toys" may be taken for a toy. So two such titles are alike if the surer of their
        nouns is in both, or neither is sure.
        """
        items, texts = len(types.titles), pd.concat([types.titles, types.nouns])
        words = Tokens.words(texts, stem=True, drop_stop_words=True).counts().sign()
        titles, nouns = words[:items], words[items:]
        is_surer = types.shares[x] > types.shares[y]
        surer, other = np.where(is_surer, x, y), np.where(is_surer, y, x)
        is_alike = paired_products(nouns, titles, surer, other) > 0
        is_alike |= types.shares[surer] < self.min_noun_share
        is_alike &= paired_products(titles, titles, x, y) >= self.min_shared_words
        is_filed = (types.categories != "").to_numpy()
        by_title = is_alike | _are_same(types.nouns, x, y)
        return np.where(is_filed[x] & is_filed[y], _are_same(types.categories, x, y), by_title)


def _are_same(names: pd.Series, x: Array, y: Array) -> Mask:
    codes = pd.factorize(names.mask(names == ""))[0]
    are_same: Mask = (codes[x] == codes[y]) & (codes[x] >= 0)
    return are_same
