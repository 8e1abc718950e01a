"""Ranked pairs of items as a frame: `item` and `related_item` by number, then `score`.

Rows are sorted by item, and each item's best comes first.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.topk import rank_in_groups
from recsys.purchases.kernels.csr import Array, square_matrix


def pairs_frame(lengths: Array, related: Array, **columns: Array) -> pd.DataFrame:
    item = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return pd.DataFrame(
        {"item": item, "related_item": related.view(np.int32), **columns}, copy=False
    )


def pairs_of(matrix: sparse.csr_array) -> pd.DataFrame:
    return pairs_frame(np.diff(matrix.indptr), matrix.indices, score=matrix.data)


def pairs_matrix(pairs: pd.DataFrame, items: int) -> sparse.csr_array:
    lengths = np.bincount(pairs["item"], minlength=items)
    related = pairs["related_item"].to_numpy(np.int32, copy=True)
    return square_matrix(lengths, related, pairs["score"].to_numpy(np.float32, copy=True))


def rerank(pairs: pd.DataFrame, top: int) -> pd.DataFrame:
    """Rank again after the scores have changed, and keep each item's `top`."""
    order, rank = rank_in_groups(
        *(pairs[key].to_numpy() for key in ("item", "score", "related_item"))
    )
    return pairs.iloc[order[rank < top]].reset_index(drop=True)
