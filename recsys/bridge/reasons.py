"""Why two products were linked, in a merchandiser's words."""

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.arrays import Floats, Ints
from recsys.bridge.corpus import Corpus
from recsys.pairs import Pairs
from recsys.vectors import rows_summing_to_one

_WORDS_NAMED = 3
_TITLE_WIDTH = 50
_RESEMBLANCE = 0.15
_POPULAR_QUANTILE, _POPULAR_DEGREE = 0.9, 5
_BLOCK_PAIRS = 20_000


class Reasons:
    """States evidence that the ranker had. It does not take the ranker's own sums apart."""

    def __init__(self, corpus: Corpus, left: Catalogue, right: Catalogue) -> None:
        self._corpus, self._left_size = corpus, len(left)
        self._titles = pd.concat([left.products["title"], right.products["title"]]).to_numpy()
        self._words, self._edges = corpus.words, corpus.edges
        self._words_around = self._words + rows_summing_to_one(self._edges) @ self._words
        bar = max(np.quantile(right.degrees, _POPULAR_QUANTILE), _POPULAR_DEGREE)
        self._popularity = np.where(right.degrees >= bar, right.degrees, 0)

    def of(self, pairs: Pairs) -> list[str]:
        starts = range(0, len(pairs.rows), _BLOCK_PAIRS)
        blocks = (slice(start, start + _BLOCK_PAIRS) for start in starts)
        return [r for b in blocks for r in self._explain(pairs.rows[b], pairs.columns[b])]

    def _explain(self, ours: Ints, columns: Ints) -> list[str]:
        theirs = columns + self._left_size
        shared = self._shared_words(self._words, ours, theirs)
        nearby = self._shared_words(self._words_around, ours, theirs)
        their_neighbours, their_likeness = self._neighbour_most_like(theirs, ours)
        our_neighbours, our_likeness = self._neighbour_most_like(ours, theirs)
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
            if not parts and nearby[pair]:
                parts.append(f"the products shown with them mention {nearby[pair]}")
            if popularity:
                parts.append(f"popular in their shop, with {popularity} links")
            reasons.append(
                "; ".join(parts) or "no word in common, but among the nearest in subject"
            )
        return reasons

    def _shared_words(self, vectors: sparse.csr_array, ours: Ints, theirs: Ints) -> list[str]:
        common = sparse.coo_array(vectors[ours].multiply(vectors[theirs]))
        rows, terms = (np.asarray(ends, np.int64) for ends in common.coords)
        best = Pairs(rows, terms, common.data).best_of_each_row(np.full(len(ours), _WORDS_NAMED))
        words = self._corpus.text.vocabulary.to_numpy()[best.columns]
        ends = np.searchsorted(best.rows, np.arange(1, len(ours)))
        return [", ".join(part) for part in np.split(words, ends)]

    def _neighbour_most_like(self, products: Ints, others: Ints) -> tuple[Ints, Floats]:
        """For each of `products`, its neighbour that is most like the other, and how like."""
        pairs, neighbours = (np.asarray(e, np.int64) for e in self._edges[products].nonzero())
        likeness = self._words[neighbours].multiply(self._words[others[pairs]]).sum(axis=1)
        best = Pairs(pairs, neighbours, likeness).best_of_each_row(np.ones(len(products), np.int64))
        found, scores = np.zeros(len(products), np.int64), np.zeros(len(products))
        found[best.rows], scores[best.rows] = best.columns, best.scores
        return found, scores

    def _named(self, row: int) -> str:
        title = " ".join(self._titles[row].split())
        return f"“{title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + '…'}”"
