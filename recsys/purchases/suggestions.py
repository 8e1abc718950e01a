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
from recsys.purchases.loops.lookups import look_up
from recsys.purchases.loops.rows import Array, Rows

TABLE_ROWS = 200
"""Related items for each item, in a table that is built to suggest from."""


class Weighting(Parameters):
    """How much each item of a history has to say."""

    ageing: float = Field(0.5, ge=0, le=4, description="Fade by baskets since, to this power")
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
        """The best items to go with these. A basket of nothing known gets what sells now."""
        ids = [basket] if isinstance(basket, str) else map(str, basket)
        known = sorted({self._numbers[item] for item in ids if item in self._numbers})
        starts, columns = np.array([0, len(known)], np.uint32), np.array(known, np.uint32)
        history = Rows(starts, columns, np.ones(len(known), np.float32))
        return pd.DataFrame(self._look_up(history, top, repeats)[1], copy=False)

    def for_customers(
        self, orders: Orders, weighting: Weighting, top: int, repeats: bool = False
    ) -> pd.DataFrame:
        """The best items for every named customer. `items` must start with the orders' items."""
        lengths, columns = self._look_up(Rows.of(weighting.histories(orders)), top, repeats)
        customer = orders.customers.array.take(np.repeat(np.arange(len(lengths)), lengths))
        return pd.DataFrame({"customer": customer, **columns}, copy=False)

    def _look_up(self, histories: Rows, top: int, repeats: bool) -> tuple[Array, dict[str, object]]:
        check_top(top)
        lengths, item, score, cause = look_up(histories, self._table, self._sellers, top, repeats)
        columns = {
            "item": self.items.array.take(item),
            "score": score,
            "because_you_bought": self.items.array.take(cause, allow_fill=True),
        }
        if self.titles is not None:
            columns["title"] = self.titles.array.take(item)
        return lengths, columns

    @cached_property
    def _table(self) -> Rows:
        return Rows.of(self.scores)

    @cached_property
    def _sellers(self) -> tuple[Array, Array]:
        selling = np.argsort(-self.demand, kind="stable")[: np.count_nonzero(self.demand)]
        return selling.astype(np.uint32), self.demand[selling]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {item: number for number, item in enumerate(self.items.tolist())}


def check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
