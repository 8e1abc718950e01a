"""Ranked pairs of items as a frame: `item` and `related_item` by number, then `score`.

Rows are sorted by item, and each item's best comes first.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.purchases.loops.rows import Array, square_matrix


def pairs_frame(lengths: Array, related: Array, **columns: Array) -> pd.DataFrame:
    item = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return pd.DataFrame(
        {"item": item, "related_item": related.view(np.int32), **columns}, copy=False
    )


def pairs_of(matrix: sparse.csr_array) -> pd.DataFrame:
    return pairs_frame(np.diff(matrix.indptr), matrix.indices, score=matrix.data)


def pairs_matrix(pairs: pd.DataFrame, items: int, column: str = "score") -> sparse.csr_array:
    lengths = np.bincount(pairs["item"], minlength=items)
    related = pairs["related_item"].to_numpy(np.int32, copy=True)
    return square_matrix(lengths, related, pairs[column].to_numpy(np.float32, copy=True))


def best_first(pairs: pd.DataFrame, top: int) -> pd.DataFrame:
    """Rank again after the scores have changed, and keep each item's `top`."""
    item = pairs["item"].to_numpy()
    # Complex numbers sort by both parts in one pass, which gains from the order that is there.
    order = np.argsort(item - 1j * pairs["score"].to_numpy(), kind="stable")
    lengths = np.bincount(item)
    place = np.arange(len(item)) - (np.cumsum(lengths) - lengths)[item]
    return pairs.iloc[order[place < top]].reset_index(drop=True)
