"""Demand: each item's share of the first-time purchases to come."""

import numpy as np
from pydantic import Field

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.core.parameters import Parameters

_LEAST_POWER = -80
"""Of e, above the subnormal numbers of single precision, which are slow."""


class SalesForecast(Parameters):
    """A mixture of exponentially decayed sales, with the weights that best predict the latest.

    So a shop with seasons gets a short memory and a grocer a long one, with nothing to set.
    """

    half_lives: tuple[float, ...] = Field(
        (1 / 256, 1 / 64, 1 / 16, 1 / 4, 10), description="Rising, as shares of the orders' span"
    )
    validation: float = Field(0.15, gt=0, lt=1, description="Share of purchases that fit the mix")
    iterations: int = Field(50, ge=0, description="Of expectation-maximisation")
    prior_sales: float = Field(1, gt=0, description="Pseudo-count of each component of the mix")

    def demand(self, orders: Orders) -> Floats:
        cut = np.quantile(orders.moment, 1 - self.validation)
        earlier = orders.moment < cut
        if not (orders.has_clock and earlier.any()):
            return orders.buyers / orders.buyers.sum()
        items, first = orders.counts.indices.astype(np.intp), orders.least(orders.moment)
        known = first < cut
        last_known = orders.greatest(np.where(earlier, orders.moment, -np.inf))[known]
        forecasts = self._decayed_sales(orders, items[known], cut, first[known], last_known)
        mixture = self._fit(forecasts, np.bincount(items[~known], minlength=len(orders.items)))
        last, now = orders.greatest(orders.moment), orders.period[1]
        return mixture @ self._decayed_sales(orders, items, now, first, last)

    def _decayed_sales(
        self, orders: Orders, items: np.ndarray, now: float, *moments: Floats
    ) -> Floats:
        """A row of shares for each half-life, by each buyer's first purchase and by the last."""
        span = np.ptp(orders.period) or np.ptp(orders.moment)
        # A date past the present is a mistake, and counts as little as one so long ago.
        ages = (np.abs(moment[moment <= now].max() - moment) for moment in moments)
        # In single precision, NumPy's exponential is vectorised.
        powers = ((age * (-np.log(2) / span)).astype(np.float32) for age in ages)
        decays = (
            np.exp(np.maximum(power / life, _LEAST_POWER))
            for power in powers
            for life in self.half_lives
        )
        sales = np.array([np.bincount(items, decay, len(orders.items)) for decay in decays])
        return sales / sales.sum(axis=1, keepdims=True)

    def _fit(self, forecasts: Floats, sales: np.ndarray) -> Floats:
        predictable = (sales > 0) & (forecasts[-1] > 0)
        forecasts, sales = forecasts[:, predictable], sales[predictable]
        weights = np.full(len(forecasts), 1 / len(forecasts))
        for _ in range(self.iterations):
            counts = weights * (forecasts @ (sales / (weights @ forecasts))) + self.prior_sales
            weights = counts / counts.sum()
        return weights
