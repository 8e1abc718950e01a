"""Each product's nearest neighbours by text, within its own shop and across in the other."""

from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from typing import Self

import numpy as np
from pydantic import Field
from scipy import sparse

from recsys.assortment.config import CONFIG
from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.corpus import Corpus
from recsys.core.embeddings import Smoothing
from recsys.core.neighbors import IVFIndex, bisecting_kmeans, exact_neighbors, search_postings
from recsys.core.pairs import Pairs
from recsys.core.parallel import parallel_map
from recsys.core.parameters import Parameters
from recsys.core.similarity import InnerProducts, hybrid, normalize


class NeighborSearch(Parameters):
    """Batches of similar products are compared exactly with candidates from two indexes."""

    max_exact: int = Field(5000, description="A shop of this size is searched whole")
    batch_size: int = Field(400, description="The most products that share their candidates")
    cell_size: int = Field(32, description="Of the index of smoothed embeddings")
    probed: int = Field(1500, description="Candidates that a batch takes from that index")
    max_postings: int = Field(500, description="Read for a product's candidates by rare terms")


_SEARCH = NeighborSearch()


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

    def without(self, products: Ints, others: Ints) -> Neighbors:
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
        words, smoothing = corpus.words, Smoothing()
        semantic = smoothing.topics(corpus) if corpus.embeddings is None else corpus.embeddings
        has_text = np.diff(words.indptr) > 0
        semantic = normalize(semantic - semantic.mean(axis=0)) * has_text[:, None]
        shops = left, right = np.split(np.arange(len(semantic)), [left_size])
        if max(map(len, shops)) <= _SEARCH.max_exact:
            searches = list(product(shops, shops))
        else:
            vectors = smoothing.smoothed_embeddings(corpus, left_size)
            searches = _batches_and_candidates(words, vectors, shops)
        search = partial(_nearest, words, semantic)
        found = Pairs.concatenate(
            parallel_map(search, *zip(*searches, strict=True), label="Finding similar products")
        )
        lists = parallel_map(
            partial(_best_of, found), (left, left, right, right), (*shops, right, left)
        )
        return cls(*lists[:2]), cls(*lists[2:])


def _batches_and_candidates(
    words: sparse.csr_array, vectors: Singles, shops: list[Ints]
) -> list[tuple[Ints, Ints]]:
    batches = bisecting_kmeans(vectors, np.arange(len(vectors)), _SEARCH.batch_size)

    def candidates(shop: Ints) -> list[tuple[Ints, Ints]]:
        if len(shop) <= _SEARCH.probed:
            return [(batch, shop) for batch in batches]
        index = IVFIndex(vectors, shop, _SEARCH.cell_size)
        by_terms = search_postings(words, words[shop], CONFIG.neighbors, _SEARCH.max_postings)
        return [
            (batch, np.union1d(index.probe(batch, _SEARCH.probed), shop[by_terms[batch].indices]))
            for batch in batches
        ]

    return list(chain.from_iterable(parallel_map(candidates, shops)))


def _nearest(words: sparse.csr_array, semantic: Singles, queries: Ints, candidates: Ints) -> Pairs:
    lexical, targets = InnerProducts(words[queries], words[candidates]), semantic[candidates]

    def similarity(block: slice) -> Singles:
        scores = hybrid(lexical(block), semantic[queries[block]] @ targets.T)
        scores[queries[block, None] == candidates] = -1
        return scores

    best = exact_neighbors(similarity, len(candidates), np.full(len(queries), CONFIG.neighbors))
    return Pairs(queries[best.rows], candidates[best.columns], best.scores)


def _best_of(found: Pairs, sources: Ints, targets: Ints) -> NeighborList:
    """Similarity is symmetric, so a product also gains the neighbours whose search found it."""

    def between(pairs: Pairs) -> Pairs:
        rows, columns = pairs.rows - sources[0], pairs.columns - targets[0]
        inside = (rows >= 0) & (rows < len(sources)) & (columns >= 0) & (columns < len(targets))
        return Pairs(rows, columns, pairs.scores)[inside]

    own, reverse = between(found), between(found.transposed())
    own = own[np.argsort(own.rows, kind="stable")]
    shape = len(sources), -1
    listed, worst = own.columns.reshape(shape), own.scores.reshape(shape)[:, -1]
    reverse = reverse[reverse.scores > worst[reverse.rows]]
    reverse = reverse[(listed[reverse.rows] != reverse.columns[:, None]).all(axis=1)]
    best = Pairs.concatenate([own, reverse]).top_per_row(listed.shape[1])
    return NeighborList(best.columns.reshape(shape), best.scores.reshape(shape))
