"""Why two products were linked, in a merchandiser's words."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints
from recsys.core.pairs import Pairs
from recsys.core.vectors import paired_products, rows_summing_to_one
from recsys.methods.bridge.corpus import Corpus

_WORDS_NAMED = 3
_TITLE_WIDTH = 50
_RESEMBLANCE = 0.15
_POPULAR_QUANTILE, _POPULAR_DEGREE = 0.9, 5
_BLOCK_PAIRS = 20_000


class Reasons:
    """States evidence that the ranker had. It does not take the ranker's own sums apart."""

    def __init__(self, corpus: Corpus, left: Catalogue, right: Catalogue) -> None:
        self._left_size = len(left)
        self._titles = pd.concat([left.products["title"], right.products["title"]]).to_numpy()
        self._words, self._edges = corpus.words, corpus.edges
        itself = sparse.eye_array(self._edges.shape[0], dtype=np.float32)
        self._around = sparse.csr_array(itself + rows_summing_to_one(self._edges))
        self._is_number = np.asarray(corpus.text.vocabulary.str.isdigit(), bool)
        self._vocabulary = corpus.text.vocabulary.to_numpy()
        bar = max(np.quantile(right.degrees, _POPULAR_QUANTILE), _POPULAR_DEGREE)
        self._popularity = np.where(right.degrees >= bar, right.degrees, 0)

    def of(self, pairs: Pairs) -> list[str]:
        starts = range(0, len(pairs.rows), _BLOCK_PAIRS)
        blocks = (slice(start, start + _BLOCK_PAIRS) for start in starts)
        return [r for b in blocks for r in self._explain(pairs.rows[b], pairs.columns[b])]

    def _explain(self, ours: Ints, columns: Ints) -> list[str]:
        theirs = columns + self._left_size
        shared = self._shared_words(self._words[ours], self._words[theirs])
        their_neighbours, their_likeness = self._neighbour_most_like(theirs, ours)
        our_neighbours, our_likeness = self._neighbour_most_like(ours, theirs)
        nearby = np.full(len(ours), "", object)
        obscure = (shared == "") & (np.maximum(our_likeness, their_likeness) < _RESEMBLANCE)
        nearby[obscure] = self._shared_words(
            *(self._around[ends[obscure]] @ self._words for ends in (ours, theirs))
        )
        reasons = []
        for pair, popularity in enumerate(self._popularity[columns]):
            parts = [f"both mention {shared[pair]}"] if shared[pair] else []
            if their_likeness[pair] >= max(our_likeness[pair], _RESEMBLANCE):
                parts.append(
                    f"they show it with {self._named(their_neighbours[pair])}, which is like ours"
                )
            elif our_likeness[pair] >= _RESEMBLANCE:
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
        best = shared.best_of_each_row(np.full(count, _WORDS_NAMED))
        words = self._vocabulary[best.columns].tolist()
        starts = np.searchsorted(best.rows, np.arange(count + 1)).tolist()
        return np.array([", ".join(words[start:end]) for start, end in pairwise(starts)], object)

    def _neighbour_most_like(self, products: Ints, others: Ints) -> tuple[Ints, Floats]:
        """For each of `products`, its neighbour that is most like the other, and how like."""
        pairs, neighbours = (np.asarray(e, np.int64) for e in self._edges[products].nonzero())
        likeness = paired_products(self._words, self._words, neighbours, others[pairs])
        best = Pairs(pairs, neighbours, likeness).best_of_each_row(np.ones(len(products), np.int64))
        found, scores = np.zeros(len(products), np.int64), np.zeros(len(products))
        found[best.rows], scores[best.rows] = best.columns, best.scores
        return found, scores

    def _named(self, row: int) -> str:
        title = " ".join(self._titles[row].split())
        return f"“{title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + '…'}”"
