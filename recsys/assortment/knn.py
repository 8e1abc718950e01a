"""Each product's nearest neighbours by text, within its own shop and across in the other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from recsys.assortment.config import CONFIG
from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.corpus import Corpus
from recsys.core.embeddings import Smoothing
from recsys.core.neighbors import IVFIndex, bisecting_kmeans, exact_neighbors
from recsys.core.pairs import Pairs
from recsys.core.parallel import parallel_map
from recsys.core.similarity import InnerProducts, hybrid, normalize

_BATCH, _CANDIDATES = 1000, 5000
"""Each batch of similar queries is compared exactly with so many products of a shop."""


@dataclass(frozen=True)
class NeighborList:
    """A row for each product: the rows of its nearest in some shop, best first."""

    rows: Ints
    similarity: Floats

    def matrix(self, width: int) -> sparse.csr_array:
        starts = np.arange(0, self.rows.size + 1, self.rows.shape[1])
        weights = self.similarity.clip(min=0).ravel()
        return sparse.csr_array((weights, self.rows.ravel(), starts), (len(self.rows), width))


@dataclass(frozen=True)
class Neighbors:
    within: NeighborList
    across: NeighborList

    def without(self, products: Ints, others: Ints) -> "Neighbors":
        """These pairs across the shops get a similarity of zero."""
        rows, similarity = self.across.rows, self.across.similarity.copy()
        pair, place = np.nonzero(rows[products] == others[:, None])
        similarity[products[pair], place] = 0
        order = np.argsort(-similarity, axis=1, kind="stable")
        rows, similarity = (
            np.take_along_axis(rows, order, 1),
            np.take_along_axis(similarity, order, 1),
        )
        return Neighbors(self.within, NeighborList(rows, similarity))

    def count_across(self) -> tuple[Ints, int]:
        """How many of each product's k nearest in both shops are in the other shop, and k."""
        within, across = self.within.similarity, self.across.similarity
        k = min(within.shape[1], across.shape[1])
        threshold = np.sort(np.hstack([within, across]), axis=1)[:, [-k - 1]].clip(min=0)
        return (across > threshold).sum(axis=1), k

    @classmethod
    def of_both(cls, corpus: Corpus, left_size: int) -> tuple[Self, Self]:
        words, topics = corpus.words, Smoothing().topics(corpus)
        semantic = topics if corpus.embeddings is None else corpus.embeddings
        has_text = np.diff(words.indptr) > 0
        semantic = normalize(semantic - semantic.mean(axis=0)) * has_text[:, None]

        vectors = Smoothing().smoothed_embeddings(corpus, left_size, topics)
        shops = np.split(np.arange(len(vectors)), [left_size])
        indexes = [IVFIndex(vectors, members) for members in shops]
        batches = [bisecting_kmeans(vectors, members, _BATCH) for members in shops]

        def search(source: int, target: int) -> NeighborList:
            def nearest(batch: Ints) -> Pairs:
                return _nearest(words, semantic, batch, indexes[target].search(batch, _CANDIDATES))

            best = Pairs.concatenate(
                parallel_map(nearest, batches[source], label="Finding similar products")
            )
            best = best[np.argsort(best.rows, kind="stable")]
            rows, shape = best.columns - shops[target][0], (len(shops[source]), -1)
            return NeighborList(rows.reshape(shape), best.scores.reshape(shape))

        left, right = range(2)
        return (
            cls(search(left, left), search(left, right)),
            cls(search(right, right), search(right, left)),
        )


def _nearest(words: sparse.csr_array, semantic: Singles, queries: Ints, candidates: Ints) -> Pairs:
    lexical, targets = InnerProducts(words[queries], words[candidates]), semantic[candidates]

    def similarity(block: slice) -> Floats:
        scores = hybrid(lexical(block).astype(np.float32), semantic[queries[block]] @ targets.T)
        scores[queries[block, None] == candidates] = -1
        return scores.astype(float)

    best = exact_neighbors(similarity, len(candidates), np.full(len(queries), CONFIG.neighbors))
    return Pairs(queries[best.rows], candidates[best.columns], best.scores)
