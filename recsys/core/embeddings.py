"""Products as short dense vectors, for nearest-neighbour search in large shops."""

import numpy as np
from pydantic import Field
from scipy import sparse

from recsys.core.arrays import Singles
from recsys.core.corpus import Corpus
from recsys.core.decomposition import lsa, pca
from recsys.core.neighbors import sparse_neighbors
from recsys.core.parameters import Parameters
from recsys.core.similarity import normalize, normalize_sparse


class Smoothing(Parameters):
    """Feature propagation over the shops' links and over text neighbours across the shops."""

    lsa_rank: int = Field(128, description="Dimensions kept of the terms")
    pca_rank: int = Field(64, description="Dimensions kept of the sentence embeddings")
    link_weight: float = Field(1.5, description="Weight of linked products, beside 1 for itself")
    text_weight: float = Field(0.45, description="Weight of text neighbours in the other shop")
    text_neighbors: int = Field(5, description="How many of those each product has")
    max_postings: int = Field(1000, description="Postings read to find them")

    def topics(self, corpus: Corpus) -> Singles:
        return corpus.once(("topics", self.lsa_rank), lambda: lsa(corpus.words, self.lsa_rank))

    def smoothed_embeddings(self, corpus: Corpus, left_size: int) -> Singles:
        key = "smoothed", left_size, self.model_dump_json()
        return corpus.once(key, lambda: self._smoothed(corpus, left_size))

    def _smoothed(self, corpus: Corpus, left_size: int) -> Singles:
        """A larger shop has more kinds of product than dimensions, so it takes more steps."""
        topics = self.topics(corpus)
        views = [topics - topics.mean(axis=0)]
        if corpus.embeddings is not None:
            views.append(pca(corpus.embeddings, self.pca_rank))
        vectors = np.hstack([normalize(view) for view in views])
        ours, theirs = corpus.words[:left_size], corpus.words[left_size:]
        similar = sparse_neighbors(ours, theirs, self.text_neighbors, self.max_postings)
        across = sparse.block_array([[None, similar], [similar.T, None]], format="csr")
        by_link, by_text = normalize_sparse(corpus.edges), normalize_sparse(across)
        graph = self.link_weight * by_link + self.text_weight * by_text
        for _ in range(max(len(vectors) // 1000, 1).bit_length()):
            vectors = normalize(vectors + graph @ vectors)
        return vectors
