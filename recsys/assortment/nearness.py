"""Each product's look-alikes, in its own shop and in the other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.corpus import Corpus
from recsys.core.embeddings import Smoothing
from recsys.core.neighbors import IVFIndex, bisecting_kmeans, exact_neighbors
from recsys.core.pairs import Pairs
from recsys.core.parallel import parallel_map
from recsys.core.similarity import InnerProducts, hybrid, normalize

_LOOK_ALIKES = 10
_GROUP, _SEARCHED = 1000, 5000
"""Each group of like products looks among so many of a shop."""


@dataclass(frozen=True)
class LookAlikes:
    """A row for each product: the rows of its nearest in some shop, best first, and how near."""

    rows: Ints
    likeness: Floats

    def matrix(self, width: int) -> sparse.csr_array:
        starts = np.arange(0, self.rows.size + 1, self.rows.shape[1])
        weights = self.likeness.clip(min=0).ravel()
        return sparse.csr_array((weights, self.rows.ravel(), starts), (len(self.rows), width))


@dataclass(frozen=True)
class Nearness:
    home: LookAlikes
    abroad: LookAlikes

    def nearest_abroad(self) -> tuple[Ints, int]:
        """How many of each product's nearest in both shops are abroad, and of how many."""
        home, abroad = self.home.likeness, self.abroad.likeness
        count = min(home.shape[1], abroad.shape[1])
        bar = np.sort(np.hstack([home, abroad]), axis=1)[:, [-count - 1]].clip(min=0)
        return (abroad > bar).sum(axis=1), count

    @classmethod
    def of_both(cls, corpus: Corpus, left_size: int) -> tuple[Self, Self]:
        words, by_words = corpus.words, Smoothing().topics(corpus)
        meaning = by_words if corpus.embeddings is None else corpus.embeddings
        meaning = normalize(meaning - meaning.mean(axis=0)) * (np.diff(words.indptr) > 0)[:, None]

        places = Smoothing().smoothed_embeddings(corpus, left_size, by_words)
        shops = np.split(np.arange(len(places)), [left_size])
        regions = [IVFIndex(places, members) for members in shops]
        groups = [bisecting_kmeans(places, members, _GROUP) for members in shops]

        def look_alikes(seeking: int, offering: int) -> LookAlikes:
            def among_closest(group: Ints) -> Pairs:
                return _nearest(words, meaning, group, regions[offering].search(group, _SEARCHED))

            best = Pairs.concatenate(
                parallel_map(among_closest, groups[seeking], label="Finding look-alikes")
            )
            best = best[np.argsort(best.rows, kind="stable")]
            rows, shape = best.columns - shops[offering][0], (len(shops[seeking]), -1)
            return LookAlikes(rows.reshape(shape), best.scores.reshape(shape))

        left, right = range(2)
        return (
            cls(look_alikes(left, left), look_alikes(left, right)),
            cls(look_alikes(right, right), look_alikes(right, left)),
        )


def _nearest(words: sparse.csr_array, meaning: Singles, seekers: Ints, offered: Ints) -> Pairs:
    wording, theirs = InnerProducts(words[seekers], words[offered]), meaning[offered]

    def likeness(block: slice) -> Floats:
        scores = hybrid(wording(block).astype(np.float32), meaning[seekers[block]] @ theirs.T)
        scores[seekers[block, None] == offered] = -1
        return scores.astype(float)

    best = exact_neighbors(likeness, len(offered), np.full(len(seekers), _LOOK_ALIKES))
    return Pairs(seekers[best.rows], offered[best.columns], best.scores)
