"""Products for a customer or a basket, as look-ups in a related-items table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dataset.errors import InputError
from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.core.parameters import Parameters
from recsys.core.topk import top_indices
from recsys.purchases.kernels.csr import Array, Csr
from recsys.purchases.kernels.history_sums import top_for_histories


class HistoryWeights(Parameters):
    """The weight of each item of a history."""

    ageing: float = Field(0.5, ge=0, le=4, description="Decay by baskets since, to this power")
    rarity: float = Field(0, ge=0, le=4, description="Divide by its buyers, to this power")

    def histories(self, orders: Orders) -> sparse.csr_array:
        """The named customers by items."""
        bought = orders.counts.astype(np.float32)
        bought.data[:] = (1 + orders.least(orders.later_baskets)) ** -self.ageing
        bought.data *= orders.buyers[bought.indices] ** -float(self.rarity)
        return bought[: len(orders.customers)]


@dataclass(frozen=True, eq=False)
class Suggester:
    """A related-items table, loaded for look-ups. Threads may share one."""

    items: pd.Index
    scores: sparse.csr_array
    demand: Floats
    titles: pd.Index | None = None

    def for_basket(
        self, basket: Iterable[str], top: int = 10, repeats: bool = False
    ) -> pd.DataFrame:
        """The best items to go with a basket. Without a known item, it gets what sells now.

        Args:
            basket: The ids of the items in it. Unknown ids are skipped.
            top: How many items to return.
            repeats: Whether the basket's own items may be among them.

        Returns:
            `item`, `score` and `because_you_bought`, best first.

        Example:
            >>> suggester.for_basket(["TENT", "STOVE"], top=5)
        """
        ids = [basket] if isinstance(basket, str) else map(str, basket)
        known = sorted({self._numbers[item] for item in ids if item in self._numbers})
        indptr, indices = np.array([0, len(known)], np.uint32), np.array(known, np.uint32)
        history = Csr(indptr, indices, np.ones(len(known), np.float32))
        return pd.DataFrame(self._look_up(history, top, repeats)[1], copy=False)

    def for_customers(
        self, orders: Orders, weights: HistoryWeights, top: int, repeats: bool = False
    ) -> pd.DataFrame:
        """The best items for every named customer. `items` must start with the orders' items."""
        lengths, columns = self._look_up(Csr.of(weights.histories(orders)), top, repeats)
        customer = orders.customers.array.take(np.repeat(np.arange(len(lengths)), lengths))
        return pd.DataFrame({"customer": customer, **columns}, copy=False)

    def _look_up(self, histories: Csr, top: int, repeats: bool) -> tuple[Array, dict[str, object]]:
        check_top(top)
        lengths, item, score, cause = top_for_histories(histories, *self._index, top, repeats)
        columns = {
            "item": self.items.array.take(item),
            "score": score,
            "because_you_bought": self.items.array.take(cause, allow_fill=True),
        }
        if self.titles is not None:
            columns["title"] = self.titles.array.take(item)
        return lengths, columns

    @cached_property
    def _index(self) -> tuple[Csr, tuple[Array, Array]]:
        sellers = top_indices(self.demand, int(np.count_nonzero(self.demand)))
        return Csr.of(self.scores), (sellers.astype(np.uint32), self.demand[sellers])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {item: number for number, item in enumerate(self.items.tolist())}


def check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
