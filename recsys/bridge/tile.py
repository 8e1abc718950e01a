"""A few thousand products, and how alike every two of them are."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from recsys.arrays import Ints, Singles
from recsys.bridge.corpus import Corpus
from recsys.inner_products import InnerProducts
from recsys.vectors import cosine_tf_idf, topics, unit_rows

_TOPICS = 96


@dataclass(frozen=True)
class Tile:
    """Term weights are the tile's own, so that "polish" says little among nail polishes."""

    corpus: Corpus
    rows: Ints
    likeness: dict[str, Singles]
    """Cosines by view: `wording` and `meaning` of the whole text, and three of title and brand."""

    @classmethod
    def of(cls, corpus: Corpus, rows: Ints) -> Self:
        counts = {view: matrix[rows] for view, matrix in corpus.counts.items()}
        vectors = {view: cosine_tf_idf(matrix) for view, matrix in counts.items()}
        title_share = float(counts["title"].sum() / max(counts["words"].sum(), 1))
        likeness = {view: _cosines(vectors[view]) for view in ("title", "spelling", "brand")}

        weights = {"words": 2.0, "phrases": 0.5, "spelling": 2 * title_share}
        total = sum(weights.values())
        wording = sparse.hstack(
            [vectors[view] * (weight / total) ** 0.5 for view, weight in weights.items()], "csr"
        )
        likeness["wording"] = _cosines(wording)
        meaning = topics(wording, _TOPICS) if corpus.embeddings is None else corpus.embeddings[rows]
        has_text = np.diff(counts["words"].indptr) > 0
        meaning = unit_rows(meaning - meaning.mean(axis=0)) * has_text[:, None]
        likeness["meaning"] = meaning @ meaning.T
        return cls(corpus, rows, likeness)

    def between(self, rows: Ints, columns: Ints) -> dict[str, Singles]:
        """The likeness of some of the tile's products to others, and `text` as the views' mix."""
        views = {view: matrix[rows].take(columns, axis=1) for view, matrix in self.likeness.items()}
        return views | {"text": mix(views["wording"], views["meaning"])}


def mix(wording: Singles, meaning: Singles) -> Singles:
    return 0.6 * wording + 0.4 * meaning


def _cosines(vectors: sparse.csr_array) -> Singles:
    return InnerProducts(vectors, vectors)(slice(None)).astype(np.float32, copy=False)
