"""The paper's tf-idf methods (equations 4 to 7)."""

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
from recsys.core.recommender import FixedQuota, PerProductRecommender, Picker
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


class ContentBased(TextParameters, FixedQuota, PerProductRecommender):
    """The paper's ContentBasedRecommender: the products with the most similar text."""

    needs_text = True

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


class Neighborhood(ContentBased):
    """The paper's NeighborhoodRecommender: similar text, and neighbours with similar text."""

    eta: float = Field(0.1, ge=0, description="Weight of the neighbours' similarity")

    def vectors(
        self, left: Catalogue, right: Catalogue
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        ours, theirs = self.content_vectors(left, right)
        return self._with_neighborhood(ours, left), self._with_neighborhood(theirs, right)

    def _with_neighborhood(self, content: sparse.csr_array, shop: Catalogue) -> sparse.csr_array:
        """Equations 6 and 7: a sum of inner products over two neighbourhoods is the inner
        product of their two sums."""
        return sparse.hstack([content, np.sqrt(self.eta) * shop.adjacency @ content], format="csr")
