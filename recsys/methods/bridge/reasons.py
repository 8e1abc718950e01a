"""Why two products were linked, in a merchandiser's words."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints
from recsys.core.corpus import Corpus
from recsys.core.pairs import Pairs
from recsys.core.parameters import Parameters
from recsys.core.similarity import normalize_sparse, paired_products

_TITLE_WIDTH = 50
_BLOCK_PAIRS = 20_000


class ReasonConfig(Parameters):
    words: int = Field(3, description="Shared words that a reason names")
    min_similarity: float = Field(0.15, description="Cosine from which a neighbour is named")
    popular_quantile: float = Field(0.9, description="Quantile of degree from which one is popular")
    popular_degree: int = Field(5, description="The least degree that is called popular")


_CONFIG = ReasonConfig()


class Explainer:
    """States evidence that the ranker had. It does not take the ranker's own sums apart."""

    def __init__(self, corpus: Corpus, left: Catalogue, right: Catalogue) -> None:
        self._left_size = len(left)
        self._titles = pd.concat([left.products["title"], right.products["title"]]).to_numpy()
        self._words, self._edges = corpus.words, corpus.edges
        itself = sparse.eye_array(self._edges.shape[0], dtype=np.float32)
        self._one_hop = sparse.csr_array(itself + normalize_sparse(self._edges))
        self._is_number = np.asarray(corpus.text.vocabulary.str.isdigit(), bool)
        self._vocabulary = corpus.text.vocabulary.to_numpy()
        threshold = max(
            np.quantile(right.degrees, _CONFIG.popular_quantile), _CONFIG.popular_degree
        )
        self._popularity = np.where(right.degrees >= threshold, right.degrees, 0)

    def reasons(self, pairs: Pairs) -> list[str]:
        starts = range(0, len(pairs.rows), _BLOCK_PAIRS)
        blocks = (slice(start, start + _BLOCK_PAIRS) for start in starts)
        return [r for b in blocks for r in self._explain(pairs.rows[b], pairs.columns[b])]

    def _explain(self, ours: Ints, columns: Ints) -> list[str]:
        theirs = columns + self._left_size
        shared = self._shared_words(self._words[ours], self._words[theirs])
        their_neighbours, their_similarity = self._nearest_neighbour(theirs, ours)
        our_neighbours, our_similarity = self._nearest_neighbour(ours, theirs)
        nearby = np.full(len(ours), "", object)
        unexplained = (shared == "") & (
            np.maximum(our_similarity, their_similarity) < _CONFIG.min_similarity
        )
        nearby[unexplained] = self._shared_words(
            *(self._one_hop[ends[unexplained]] @ self._words for ends in (ours, theirs))
        )
        reasons = []
        for pair, popularity in enumerate(self._popularity[columns]):
            parts = [f"both mention {shared[pair]}"] if shared[pair] else []
            if their_similarity[pair] >= max(our_similarity[pair], _CONFIG.min_similarity):
                parts.append(
                    f"they show it with {self._named(their_neighbours[pair])}, which is like ours"
                )
            elif our_similarity[pair] >= _CONFIG.min_similarity:
                parts.append(
                    f"we show ours with {self._named(our_neighbours[pair])}, which is like theirs"
                )
            if nearby[pair]:
                parts.append(f"the products shown with them mention {nearby[pair]}")
            if popularity:
                parts.append(f"popular in their shop, with {popularity} links")
            reasons.append(
                "; ".join(parts) or "no word in common, but among the nearest in subject"
            )
        return reasons

    def _shared_words(
        self, ours: sparse.csr_array, theirs: sparse.csr_array
    ) -> NDArray[np.object_]:
        common, count = sparse.coo_array(ours.multiply(theirs)), ours.shape[0]
        rows, terms = (np.asarray(ends, np.int64) for ends in common.coords)
        shared = Pairs(rows, terms, common.data)[~self._is_number[terms]]
        best = shared.top_per_row(_CONFIG.words)
        words = self._vocabulary[best.columns].tolist()
        starts = np.searchsorted(best.rows, np.arange(count + 1)).tolist()
        return np.array([", ".join(words[start:end]) for start, end in pairwise(starts)], object)

    def _nearest_neighbour(self, products: Ints, others: Ints) -> tuple[Ints, Floats]:
        """For each of `products`, its neighbour most similar to the other, and their cosine."""
        pairs, neighbours = (np.asarray(e, np.int64) for e in self._edges[products].nonzero())
        similarity = paired_products(self._words, self._words, neighbours, others[pairs])
        best = Pairs(pairs, neighbours, similarity).top_per_row(1)
        found, scores = np.zeros(len(products), np.int64), np.zeros(len(products))
        found[best.rows], scores[best.rows] = best.columns, best.scores
        return found, scores

    def _named(self, row: int) -> str:
        title = " ".join(self._titles[row].split())
        return f"“{title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + '…'}”"
