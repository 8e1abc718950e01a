"""What sells now: each item's share of the first-time purchases to come."""

import numpy as np

from dataset.orders import Orders
from recsys.core.arrays import Floats

_HALF_LIVES = np.array([1 / 256, 1 / 64, 1 / 16, 1 / 4, 10])
"""As shares of the time that the orders span."""
_LATEST = 0.15
_ROUNDS = 50


def demand(orders: Orders) -> Floats:
    """A mixture of sales aged at several rates, in the mix that best foretold the latest sales.

    So a shop with seasons gets a short memory and a grocer a long one, with nothing to set.
    """
    cut = np.quantile(orders.moment, 1 - _LATEST)
    earlier = orders.moment < cut
    if not (orders.has_clock and earlier.any()):
        return popularity(orders)
    items, first = orders.counts.indices, orders.least(orders.moment)
    span, known = float(np.ptp(orders.moment)), first < cut
    last_known = orders.greatest(np.where(earlier, orders.moment, -np.inf))[known]
    forecasts = _aged_sales(items[known], (first[known], last_known), span, len(orders.items))
    came = np.bincount(items[~known], minlength=len(orders.items))
    now = _aged_sales(items, (first, orders.greatest(orders.moment)), span, len(orders.items))
    return _best_mix(forecasts, came) @ now


def popularity(orders: Orders) -> Floats:
    return orders.buyers / orders.buyers.sum()


def trend(orders: Orders, selling: Floats) -> Floats:
    """How many times its usual share each item sells now, by the `demand` given."""
    usual = popularity(orders)
    return np.divide(selling, usual, out=np.ones_like(usual), where=usual > 0)


def _aged_sales(items: np.ndarray, moments: tuple[Floats, ...], span: float, size: int) -> Floats:
    """A row of shares for each half-life, by each buyer's first purchase and by the last."""
    sales = np.array(
        [
            np.bincount(items, np.exp2((moment - moment.max()) / half_life), size)
            for moment in moments
            for half_life in span * _HALF_LIVES
        ]
    )
    return sales / sales.sum(axis=1, keepdims=True)


def _best_mix(forecasts: Floats, came: np.ndarray) -> Floats:
    """The most likely weights of the forecasts, by expectation-maximisation."""
    foreseeable = (came > 0) & (forecasts[-1] > 0)
    forecasts, came = forecasts[:, foreseeable], came[foreseeable]
    weights = np.full(len(forecasts), 1 / len(forecasts))
    for _ in range(_ROUNDS):
        # One made-up sale for each forecast keeps a small shop from trusting any alone.
        credit = weights * (forecasts @ (came / (weights @ forecasts))) + 1
        weights = credit / credit.sum()
    return weights
