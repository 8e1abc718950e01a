"""The scores that the article weighs against each other."""

from typing import ClassVar

import pandas as pd

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.purchases.chance import Chance, corrected_chance, naive_chance
from recsys.purchases.loops.surprise import surprising_pairs
from recsys.purchases.pairs import best_first
from recsys.purchases.scores.base import POOL, Score


class ChiSquare(Score):
    """(N_XY − E_XY) / √E_XY, the article's choice."""

    power: ClassVar[float] = 0.5

    def chance(self, orders: Orders) -> Chance:
        return corrected_chance(orders.counts)

    def best_pairs(self, orders: Orders, top: int, favour: Floats | None) -> pd.DataFrame:
        if favour is None:
            return surprising_pairs(orders.counts, self.chance(orders), self.power, top)
        pool = self.best_pairs(orders, POOL * top, None)
        return best_first(pool.assign(score=pool["score"] * favour[pool["related_item"]]), top)


class Difference(ChiSquare):
    """N_XY − E_XY, which leans to best sellers."""

    power = 0.0


class Lift(ChiSquare):
    """(N_XY − E_XY) / E_XY, which leans to items that hardly sell."""

    power = 1.0


class Naive(ChiSquare):
    """Chi-square with the expectation of 2003, which takes heavy buyers for relations."""

    def chance(self, orders: Orders) -> Chance:
        return naive_chance(orders.counts)
