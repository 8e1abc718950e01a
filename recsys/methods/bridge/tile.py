"""A few thousand products as vectors, in each view of their text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from recsys.core.arrays import Ints, Singles
from recsys.core.inner_products import Cosines
from recsys.core.vectors import cosine_tf_idf, topics, unit_rows
from recsys.methods.bridge.corpus import Signals

_TOPICS = 96


@dataclass(frozen=True)
class Tile:
    """Term weights are the tile's own, so that "polish" says little among nail polishes."""

    signals: Signals
    terms: dict[str, Cosines]
    """By view: the `wording` of the whole text, and three of title and brand."""
    meaning: Singles

    @classmethod
    def of(cls, signals: Signals) -> Self:
        counts = signals.counts
        vectors = {view: cosine_tf_idf(matrix) for view, matrix in counts.items()}
        title_share = float(counts["title"].sum() / max(counts["words"].sum(), 1))
        weights = {"words": 2.0, "phrases": 0.5, "spelling": 2 * title_share}
        total = sum(weights.values())
        vectors["wording"] = sparse.hstack(
            [vectors[view] * (weight / total) ** 0.5 for view, weight in weights.items()], "csr"
        )
        terms = {v: Cosines(vectors[v]) for v in ("title", "spelling", "brand", "wording")}

        meaning = signals.embeddings
        if meaning is None:
            meaning = topics(vectors["wording"], _TOPICS)
        has_text = np.diff(counts["words"].indptr) > 0
        return cls(signals, terms, unit_rows(meaning - meaning.mean(axis=0)) * has_text[:, None])

    def between(self, rows: Ints, columns: Ints, *views: str) -> dict[str, Singles]:
        """Cosines in these `views`, in `wording` and `meaning`, and as `text`, the mix of those."""
        cosines = {view: self.terms[view](rows, columns) for view in (*views, "wording")}
        cosines["meaning"] = self.meaning[rows] @ self.meaning[columns].T
        return cosines | {"text": mix(cosines["wording"], cosines["meaning"])}


def mix(wording: Singles, meaning: Singles) -> Singles:
    return 0.6 * wording + 0.4 * meaning
