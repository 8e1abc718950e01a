"""The article's chi-square score, and the three that it compares with it."""

from typing import ClassVar

import pandas as pd

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.expected_counts import corrected_expectation, naive_expectation
from recsys.purchases.kernels.residuals import top_residuals
from recsys.purchases.ranked_pairs import rerank
from recsys.purchases.scores.base import Score


class ChiSquare(Score):
    """(N_XY − E_XY) / √E_XY, the article's choice."""

    power: ClassVar[float] = 0.5
    corrected: ClassVar[bool] = True

    def top_pairs(self, orders: Orders, top: int, boost: Floats | None) -> pd.DataFrame:
        if boost is None:
            expectation = corrected_expectation if self.corrected else naive_expectation
            return top_residuals(orders.counts, expectation(orders.counts), self.power, top)
        pool = self.top_pairs(orders, self.pool_factor * top, None)
        return rerank(pool.assign(score=pool["score"] * boost[pool["related_item"]]), top)


class Difference(ChiSquare):
    """N_XY − E_XY, which is biased towards best sellers."""

    power = 0.0


class Lift(ChiSquare):
    """(N_XY − E_XY) / E_XY, which is biased towards items that hardly sell."""

    power = 1.0


class Naive(ChiSquare):
    """Chi-square with the expectation of 2003, which takes heavy buyers for relations."""

    corrected = False
