"""A kernel ridge classifier. scikit-learn's gives no leave-one-out scores for a kernel."""

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from recsys.assortment.types.vectors import distinct, one_hot
from recsys.core.arrays import Ints, Singles
from recsys.core.neighbors import BLOCK_CELLS
from recsys.core.similarity import InnerProducts


def type_scores(kernel: Singles, types: pd.Series, ridge: float) -> pd.DataFrame:
    """Products by types, from about 0 to about 1, learnt from the products that have a type."""
    typed = np.flatnonzero(types != "")
    weights = _dual_weights(kernel[np.ix_(typed, typed)], types.iloc[typed], ridge)
    return pd.DataFrame(kernel[:, typed] @ weights, columns=distinct(types))


def best_types(
    terms: sparse.csr_array, types: pd.Series, queries: Ints, ridge: float
) -> tuple[pd.Index, Singles]:
    """Each query's best type and its score, in time that is linear in their number.

    `types` is indexed by the rows of `terms` to learn from.
    """
    used = np.unique(terms[types.index].indices)
    known = terms[types.index][:, used]
    weights = known.T @ _dual_weights(InnerProducts(known, known)(slice(None)), types, ridge)
    best, scores = [], []
    for block in np.array_split(queries, 1 + len(queries) * weights.shape[1] // BLOCK_CELLS):
        predicted = terms[block][:, used] @ weights
        best.append(predicted.argmax(axis=1))
        scores.append(predicted.max(axis=1))
    return distinct(types)[np.concatenate(best)], np.concatenate(scores)


def _dual_weights(kernel: Singles, types: pd.Series, ridge: float) -> Singles:
    kernel[np.diag_indices_from(kernel)] += ridge
    factor = linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    return linalg.cho_solve(factor, one_hot(types).toarray(), check_finite=False)
