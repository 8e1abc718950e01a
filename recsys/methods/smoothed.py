"""Smoothed: the strongest baseline that needs no training."""

import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.pairs import Pairs
from recsys.core.similarity import InnerProducts
from recsys.core.text import Tokens, cosine_tf_idf
from recsys.methods.best_overall import BestOverallRecommender, best, expected_links, leading_pairs


class Smoothed(BestOverallRecommender):
    """Inner products of unit tf-idf vectors that were propagated along each shop's own links."""

    needs_text = True

    neighbor_weight: float = Field(1, ge=0, description="Weight of a neighbour; its own text has 1")
    degree_power: float = Field(0.5, ge=0, description="Divide by the sum of weights to this power")

    def pairs(self, left: Catalogue, right: Catalogue, top: int) -> tuple[Pairs, Pairs]:
        tokens = Tokens.words(pd.concat([left.text, right.text]), stem=False, drop_stop_words=True)
        vectors = cosine_tf_idf(tokens.counts(), hapax_weight=1)
        score = InnerProducts(
            self._propagated(vectors[: len(left)], left),
            self._propagated(vectors[len(left) :], right),
        )
        count = expected_links(left, right)
        scored = leading_pairs(score, (len(left), len(right)), count, top)
        return best(scored[scored.scores > 0], count), scored

    def _propagated(self, vectors: sparse.csr_array, shop: Catalogue) -> sparse.csr_array:
        weights = sparse.eye_array(len(shop)) + self.neighbor_weight * shop.adjacency
        scale = sparse.diags_array(weights.sum(axis=1) ** -self.degree_power)
        return sparse.csr_array(scale @ weights @ vectors)
