"""A shop's purchases: who bought what, and when."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

STRAY_SHARE, MIN_STRAYS = 0.001, 5
"""The share and least number of baskets at either end of time that may be wrongly dated."""
MAX_SLOWDOWN, MAX_PAUSE_DAYS = 10, 7
"""They are, if they lie further out than a slower pace of orders and a pause can explain."""


@dataclass(frozen=True, eq=False, repr=False)
class Orders:
    """One entry a purchase in `customer`, `item` and `moment`, sorted by customer and moment.

    `customer` and `item` are positions in `customers` and `items`, which are sorted by id. Each
    guest order is a customer of its own, numbered past the end of `customers`. A moment counts
    days if the orders are `timed`, and rows otherwise. What a customer bought at one moment is a
    basket, which has no inner order.
    """

    name: str
    customers: pd.Index
    items: pd.Index
    customer: NDArray[np.int32]
    item: NDArray[np.int32]
    moment: NDArray[np.float64]
    timed: bool
    titles: pd.Index | None = None
    """Each item's name, if the orders give names."""
    item_header: str = ""
    """The header that the items stood under, which may tell SKUs from ids."""

    @classmethod
    def from_purchases(
        cls,
        name: str,
        customers: pd.Index,
        items: pd.Index,
        purchases: tuple[NDArray[np.integer], NDArray[np.integer], NDArray[np.float64]],
        *,
        timed: bool,
        titles: pd.Index | None = None,
    ) -> Self:
        """From each purchase's customer, item and moment, in any order."""
        customer, item, moment = purchases
        customer, item = customer.astype(np.int32, copy=False), item.astype(np.int32, copy=False)
        table = pa.table({"customer": customer, "moment": moment, "item": item})
        order = pc.sort_indices(
            table, [(key, "ascending") for key in table.column_names]
        ).to_numpy()
        return cls(
            name, customers, items, customer[order], item[order], moment[order], timed, titles
        )

    def __len__(self) -> int:
        return len(self.item)

    def subset(self, keep: NDArray[np.bool_]) -> Self:
        """The chosen purchases. Customers and items keep their numbers."""
        return replace(
            self, customer=self.customer[keep], item=self.item[keep], moment=self.moment[keep]
        )

    @cached_property
    def has_clock(self) -> bool:
        """Whether moments compare across customers. Rows sorted by customer tell no such time."""
        if self.timed:
            return True
        starts = np.flatnonzero(np.diff(self.customer, prepend=-1))
        first, last = self.moment[starts], np.maximum.reduceat(self.moment, starts)
        in_turn = np.argsort(first)
        return bool((first[in_turn][1:] < last[in_turn][:-1]).any())

    @cached_property
    def period(self) -> tuple[float, float]:
        """The first moment and the present one, neither of which a few mistyped dates can move."""
        moments = np.sort(self.moment[np.flatnonzero(np.diff(self.basket, prepend=-1))])
        if not self.timed:
            return self.moment.min(), self.moment.max()
        return -_latest_plausible(-moments[::-1]), _latest_plausible(moments)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Customers by items: how often each bought each."""
        shape = max(len(self.customers), int(self.customer.max()) + 1), len(self.items)
        ones = np.ones(len(self), np.int32)
        return sparse.csr_array((ones, (self.customer, self.item)), shape=shape)

    @cached_property
    def buyers(self) -> NDArray[np.int64]:
        """How many customers bought each item."""
        return np.bincount(self.counts.indices, minlength=len(self.items))

    @cached_property
    def cell(self) -> NDArray[np.int32]:
        """Where each purchase is counted in `counts.data`."""
        places = self.counts.copy()
        places.data = np.arange(places.nnz, dtype=np.int32)
        return np.asarray(places[self.customer, self.item])

    def least(self, values: NDArray[np.number | np.bool_]) -> NDArray[np.float64]:
        """For each entry of `counts`, the least of its purchases' `values`."""
        least = np.full(self.counts.nnz, np.inf)
        np.minimum.at(least, self.cell, values.astype(np.float64, copy=False))
        return least

    def greatest(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each entry of `counts`, the greatest of its purchases' `values`."""
        return -self.least(-values)

    @cached_property
    def basket(self) -> NDArray[np.int32]:
        """The number of each purchase's basket, counted through all customers."""
        opens = (np.diff(self.customer) != 0) | (np.diff(self.moment) != 0)
        return np.cumsum(np.append(False, opens), dtype=np.int32)

    @cached_property
    def later_baskets(self) -> NDArray[np.int32]:
        """How many baskets each purchase's customer bought after it."""
        ends = np.cumsum(np.bincount(self.customer)) - 1
        return self.basket[ends][self.customer] - self.basket


def _latest_plausible(moments: NDArray[np.float64]) -> float:
    """Of sorted moments."""
    doubtful = min(max(MIN_STRAYS, int(STRAY_SHARE * len(moments))), len(moments) // 10)
    sure, earlier = moments[-1 - doubtful], moments[-1 - 2 * doubtful]
    limit = sure + MAX_SLOWDOWN * (sure - earlier) + MAX_PAUSE_DAYS
    return float(moments[moments <= limit][-1] if sure > moments[0] else moments[-1])
