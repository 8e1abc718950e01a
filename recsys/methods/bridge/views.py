"""A tile's products as vectors, in each view of their text."""

import numpy as np
from scipy import sparse

from recsys.core.arrays import Ints, Singles
from recsys.core.corpus import Signals
from recsys.core.decomposition import lsa
from recsys.core.similarity import InnerProducts, hybrid, normalize
from recsys.core.text import cosine_tf_idf
from recsys.methods.bridge.config import FEATURES


class Views:
    """The idf is the tile's own, so that "polish" says little among nail polishes."""

    def __init__(self, signals: Signals) -> None:
        self.signals, counts = signals, signals.counts
        vectors = {view: cosine_tf_idf(matrix) for view, matrix in counts.items()}
        self.words = vectors["words"]
        title_share = float(counts["title"].sum() / max(counts["words"].sum(), 1))
        weights = {"words": 1.0, "bigrams": FEATURES.bigram_weight, "characters": title_share}
        total = sum(weights.values())
        vectors["lexical"] = sparse.hstack(
            [vectors[view] * (weight / total) ** 0.5 for view, weight in weights.items()], "csr"
        )
        self._cosines = {
            view: InnerProducts(vectors[view], vectors[view])
            for view in ("title", "characters", "brand", "lexical")
        }
        embeddings = signals.embeddings
        if embeddings is None:
            embeddings = lsa(vectors["lexical"], FEATURES.lsa_rank)
        has_text = np.diff(counts["words"].indptr) > 0
        self.semantic = normalize(embeddings - embeddings.mean(axis=0)) * has_text[:, None]

    def between(self, rows: Ints, columns: Ints, *views: str) -> dict[str, Singles]:
        """Cosines in these `views`, in `lexical` and `semantic`, and in `text`, their hybrid."""
        cosines = {view: self._cosines[view](rows, columns) for view in (*views, "lexical")}
        semantic = self.semantic[rows]
        # NumPy halves the work of an array times its own transpose.
        cosines["semantic"] = semantic @ (semantic if columns is rows else self.semantic[columns]).T
        return cosines | {"text": hybrid(cosines["lexical"], cosines["semantic"])}
