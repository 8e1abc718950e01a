"""A column of ids as numbers, which take a tenth of the memory and sort faster."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

Codes = NDArray[np.int32]


@dataclass(frozen=True)
class Labels:
    """`codes` are positions in the sorted `names`: -1 for an empty cell, more for one unnamed."""

    codes: Codes
    names: pd.Index

    @classmethod
    def of(cls, texts: pa.ChunkedArray) -> Self:
        codes, names = pd.factorize(pd.Series(texts, dtype="str"), sort=True)
        has_empty = int(names[0] == "")
        return cls(codes.astype(np.int32) - has_empty, pd.Index(names[has_empty:]))

    def where(self, chosen_names: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The rows that hold one of the chosen names."""
        return np.append(chosen_names, False)[self.codes]

    def matching(self, pattern: str) -> NDArray[np.bool_]:
        return self.where(np.asarray(self.names.str.match(pattern, case=False)))

    def subset(self, keep: NDArray[np.bool_]) -> Self:
        """The chosen rows, and only the names that they use."""
        codes = self.codes[keep]
        used = np.bincount(codes + 1, minlength=len(self.names) + 1)[1:] > 0
        renumbered = np.append(np.cumsum(used, dtype=np.int32) - 1, np.int32(-1))
        return type(self)(renumbered[codes], self.names[used[: len(self.names)]])


def from_order_above(order: Codes, empty: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The row to read each value from: its own or, if empty, the nearest above in its order."""
    continues = empty & (order >= 0) & (np.diff(order, prepend=-1) == 0)
    return np.maximum.accumulate(np.where(continues, 0, np.arange(len(order))))
