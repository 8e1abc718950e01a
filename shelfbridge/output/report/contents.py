"""What a report is made from, and the one numbering of all its products."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import positions
from recsys.assortment.comparison import LinkedComparison
from recsys.assortment.ranges import Range
from recsys.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class History:
    """A stored shop's recent past."""

    dates: list[date]
    """Those of its snapshots, from the last one before the period."""
    events: pd.DataFrame
    observations: pd.DataFrame
    dropped: Catalogue
    """The products of the events that are no longer in the range."""


@dataclass(frozen=True, eq=False)
class Contents:
    """A shop is known by its position, and ours is 0."""

    comparisons: Sequence[LinkedComparison]
    histories: Sequence[History | None]
    """For each shop; None for a file."""
    corrections: pd.DataFrame
    """Every row of the corrections file, also those on products that are absent now."""
    since: date | None
    history_start: date | None
    """The histories hold what came after this day."""
    categories: Sequence[str]
    note: str

    @cached_property
    def ranges(self) -> list[Range]:
        return [self.comparisons[0].ours, *(c.theirs for c in self.comparisons)]

    @cached_property
    def names(self) -> list[str]:
        return [owner.shop.name for owner in self.ranges]

    def numbers(self, shop: int, ids: pd.Series) -> Ints:
        """The page's number of each product: shop by shop, the range and then what was dropped."""
        start = sum(map(len, self._ids[:shop]))
        return np.asarray(start + positions(ids, self._ids[shop]), np.int64)

    @property
    def product_count(self) -> int:
        return sum(map(len, self._ids))

    @cached_property
    def _ids(self) -> list[pd.Series]:
        return [
            pd.concat([owner.shop.ids, history.dropped.ids]) if history else owner.shop.ids
            for owner, history in zip(self.ranges, self.histories, strict=True)
        ]
