from functools import partial

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints
from recsys.core.neighbors import exact_neighbors
from recsys.core.pairs import Pairs
from recsys.core.parameters import Parameters
from recsys.core.recommender import PerProductRecommender, Picker
from recsys.core.similarity import InnerProducts
from recsys.core.text import Tokens


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Equation 4: the raw count times log(N / df), neither smoothed nor normalised."""
    idf = np.log(counts.shape[0] / counts.count_nonzero(axis=0))
    return sparse.csr_array(counts * idf)


class TextParameters(Parameters):
    beta: float = Field(0.3, ge=0, description="Weight of bigrams beside single words")
    stem: bool = Field(True, description="Reduce words to their Porter2 stems")
    drop_stop_words: bool = Field(True, description="Leave out English function words")

    def content_vectors(
        self, left: Catalogue, right: Catalogue
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        """A row for each product, such that inner products are ContentSimilarity (equation 5)."""
        texts = pd.concat([left.text, right.text])
        tokens = Tokens.words(texts, stem=self.stem, drop_stop_words=self.drop_stop_words)
        unigrams, bigrams = tf_idf(tokens.counts()), tf_idf(tokens.bigram_counts())
        vectors = sparse.hstack([unigrams, np.sqrt(self.beta) * bigrams], format="csr")
        ours, theirs = vectors[: len(left)], vectors[len(left) :]
        # A term that only one shop uses adds nothing to any product between the shops.
        shared = (ours.count_nonzero(axis=0) > 0) & (theirs.count_nonzero(axis=0) > 0)
        return ours[:, shared], theirs[:, shared]


class ContentBased(TextParameters, PerProductRecommender):
    """The paper's ContentBasedRecommender: the products with the most similar text."""

    needs_text = True

    links_per_product: int = Field(2, ge=1, description="Links that each product picks")

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), self.links_per_product)

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        ours, theirs = self.vectors(left, right)
        return partial(_most_similar, ours, theirs), partial(_most_similar, theirs, ours)

    def vectors(
        self, left: Catalogue, right: Catalogue
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        """A row for each product, such that inner products are the method's scores."""
        return self.content_vectors(left, right)


def _most_similar(sources: sparse.csr_array, targets: sparse.csr_array, quotas: Ints) -> Pairs:
    return exact_neighbors(InnerProducts(sources, targets), targets.shape[0], quotas)
