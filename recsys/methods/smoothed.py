"""Smoothed: the strongest baseline that needs no training."""

from functools import partial

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints, Singles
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
        vectors = _tf_idf(pd.concat([left.text, right.text]))
        ours, theirs = self._propagation(left) @ vectors[: len(left)], vectors[len(left) :]
        # Propagated vectors are dense with terms, so the right shop propagates the products.
        score = partial(_propagated, InnerProducts(ours, theirs), self._propagation(right))
        count = expected_links(left, right)
        scored = leading_pairs(score, (len(left), len(right)), count, top)
        return best(scored[scored.scores > 0], count), scored

    def _propagation(self, shop: Catalogue) -> sparse.csr_array:
        weights = sparse.eye_array(len(shop)) + self.neighbor_weight * shop.adjacency
        scale = sparse.diags_array(weights.sum(axis=1) ** -self.degree_power)
        return sparse.csr_array(scale @ weights, dtype=np.float32)


def _tf_idf(texts: pd.Series) -> sparse.csr_array:
    """With scikit-learn's stop words: our shorter list makes a weaker baseline on long texts."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

    tokens = Tokens.words(texts, stem=False, drop_stop_words=False)
    counts = tokens.counts()[:, ~tokens.vocabulary.isin(ENGLISH_STOP_WORDS)]
    return cosine_tf_idf(counts, hapax_weight=1)


def _propagated(products: InnerProducts, propagation: sparse.csr_array, rows: Ints) -> Singles:
    return np.ascontiguousarray((propagation @ products(rows).T).T)
