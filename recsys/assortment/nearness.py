"""Each product's look-alikes, in its own shop and in the other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from recsys.arrays import Floats, Ints
from recsys.bridge.corpus import Corpus
from recsys.bridge.tile import mix
from recsys.inner_products import InnerProducts
from recsys.pairs import best_in_blocks
from recsys.vectors import topics, unit_rows

_LOOK_ALIKES = 10
_TOPICS = 128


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

    @classmethod
    def of_both(cls, corpus: Corpus, left_size: int) -> tuple[Self, Self]:
        words = corpus.words
        meaning = topics(words, _TOPICS) if corpus.embeddings is None else corpus.embeddings
        meaning = unit_rows(meaning - meaning.mean(axis=0)) * (np.diff(words.indptr) > 0)[:, None]

        def look_alikes(seekers: slice, offered: slice) -> LookAlikes:
            wording = InnerProducts(words[seekers], words[offered])
            ours, theirs = meaning[seekers], meaning[offered]

            def likeness(block: slice) -> Floats:
                scores = mix(wording(block).astype(np.float32), ours[block] @ theirs.T)
                if seekers == offered:
                    np.fill_diagonal(scores[:, block], -1)
                return scores.astype(float)

            best = best_in_blocks(likeness, len(theirs), np.full(len(ours), _LOOK_ALIKES))
            return LookAlikes(
                best.columns.reshape(len(ours), -1), best.scores.reshape(len(ours), -1)
            )

        left, right = slice(left_size), slice(left_size, None)
        return (
            cls(look_alikes(left, left), look_alikes(left, right)),
            cls(look_alikes(right, right), look_alikes(right, left)),
        )
